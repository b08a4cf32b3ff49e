//! Marked literals in JavaScript and TypeScript.
//!
//! This is only as much of a lexer as tells comments, strings, templates and regular expressions apart. The
//! published ones come with a whole parser, as only that can tell a regular expression from a division for sure.

use std::ops::Range;

use shaderval_diagnostics::Gap;

use crate::cursor::{Cursor, is_in_word};
use crate::found::{Content, Embedded, MOST_SHADERS};
use crate::literal::{self, Escapes, is_continued, is_mark};

/// JavaScript takes it as a space, and text that is pasted from a page has it.
const NO_BREAK_SPACE: &str = "\u{A0}";
/// After one of these, a slash begins a regular expression.
const BEFORE_EXPRESSION: [&str; 13] = [
    "return", "typeof", "case", "in", "of", "delete", "void", "throw", "new", "else", "do", "yield", "await",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    Sign(u8),
    Literal,
}

struct Scanner<'a> {
    text: &'a str,
    cursor: Cursor<'a>,
    last: Token<'a>,
    /// A comment since the last token marks the next one.
    is_marked: bool,
    /// What the present expression is assigned to.
    name: Option<&'a str>,
    /// It is what a `const` or the like declares, so the words of its type do not replace it.
    is_declared: bool,
    /// The last `=` was that of `+=`.
    is_appended: bool,
    /// For each `${` that is open, the braces that are open within it.
    substitutions: Vec<usize>,
    found: Vec<Embedded>,
}

pub fn find(text: &str) -> Vec<Embedded> {
    find_within(text, 0..text.len())
}

pub fn find_within(text: &str, script: Range<usize>) -> Vec<Embedded> {
    let mut scanner = Scanner {
        text,
        cursor: Cursor::new(&text.as_bytes()[..script.end], script.start),
        last: Token::Sign(b';'),
        is_marked: false,
        name: None,
        is_declared: false,
        is_appended: false,
        substitutions: Vec::new(),
        found: Vec::new(),
    };
    while scanner.found.len() <= MOST_SHADERS && scanner.step().is_some() {}
    scanner.found
}

impl<'a> Scanner<'a> {
    /// Reads a comment or a token. `None` at the end.
    fn step(&mut self) -> Option<()> {
        self.cursor.skip_spaces();
        if self.cursor.eat(NO_BREAK_SPACE) {
            return Some(());
        }
        if let Some(comment) = self.cursor.comment() {
            self.is_marked |= is_mark(comment);
            return Some(());
        }
        let start = self.cursor.at;
        let byte = self.cursor.peek()?;
        self.cursor.at += 1;
        let token = match byte {
            b'`' | b'"' | b'\'' => self.literal(byte),
            b'}' if self.substitutions.pop_if(|braces| *braces == 0).is_some() => self.template(),
            b'/' if self.expects_expression() => self.regular_expression(),
            _ if is_in_word(byte) => {
                self.cursor.eat_while(is_in_word);
                self.word(&self.text[start..self.cursor.at])
            }
            _ => self.sign(byte),
        };
        self.last = token;
        self.is_marked = false;
        Some(())
    }

    fn word(&mut self, word: &'a str) -> Token<'a> {
        if matches!(self.last, Token::Word("const" | "let" | "var")) {
            self.name = Some(word);
            self.is_declared = true;
        }
        Token::Word(word)
    }

    fn sign(&mut self, sign: u8) -> Token<'a> {
        match (sign, self.last) {
            (b'=' | b':', Token::Word(word)) if !self.is_declared => self.name = Some(word),
            (b';' | b',' | b'{' | b'}', _) => self.name = None,
            _ => {}
        }
        self.is_declared &= !matches!(sign, b'=' | b';' | b',' | b'{');
        self.is_appended = sign == b'=' && self.last == Token::Sign(b'+');
        match (sign, self.substitutions.last_mut()) {
            (b'{', Some(braces)) => *braces += 1,
            (b'}', Some(braces)) => *braces -= 1,
            _ => {}
        }
        Token::Sign(sign)
    }

    fn expects_expression(&self) -> bool {
        match self.last {
            Token::Word(word) => BEFORE_EXPRESSION.contains(&word),
            // A `<` before a slash closes an element of JSX.
            Token::Sign(sign) => !matches!(sign, b')' | b']' | b'}' | b'<'),
            Token::Literal => false,
        }
    }

    fn regular_expression(&mut self) -> Token<'a> {
        let mut is_in_class = false;
        while let Some(byte) = self.cursor.peek() {
            self.cursor.at += 1;
            match byte {
                b'\\' => {
                    self.cursor.at += usize::from(self.cursor.peek().is_some_and(|next| next.is_ascii()))
                }
                b'[' | b']' => is_in_class = byte == b'[',
                b'/' if !is_in_class => break,
                b'\n' | b'\r' => break,
                _ => {}
            }
        }
        Token::Literal
    }

    /// From within a template, to its end or its next `${`.
    fn template(&mut self) -> Token<'a> {
        loop {
            self.cursor.eat_while(|byte| !matches!(byte, b'`' | b'\\' | b'$'));
            if self.cursor.eat("${") {
                self.substitutions.push(0);
                return Token::Sign(b'{');
            }
            match self.cursor.rest() {
                [] => return Token::Sign(b'`'),
                [b'`', ..] => {
                    self.cursor.at += 1;
                    return Token::Literal;
                }
                [b'\\', _, ..] => self.cursor.at += 2,
                _ => self.cursor.at += 1,
            }
        }
    }

    /// The cursor is just past the opening quote.
    fn literal(&mut self, quote: u8) -> Token<'a> {
        let start = self.cursor.at;
        let is_tagged = quote == b'`' && matches!(self.last, Token::Word(tag) if is_mark(tag.as_bytes()));
        let token = match quote {
            b'`' => self.template(),
            _ if self.cursor.skip_string(quote, false) => Token::Literal,
            _ => Token::Sign(quote),
        };
        if self.is_marked || is_tagged {
            let is_joined = self.last == Token::Sign(b'+') || self.is_appended || is_continued(self.cursor);
            let content = match token {
                Token::Literal if !is_joined => {
                    literal::content(self.text, start..self.cursor.at - 1, Escapes::Script)
                }
                Token::Literal | Token::Sign(b'{') => Content::Skipped(Gap::Interpolated),
                _ => Content::Damaged("the literal has no closing quote".into()),
            };
            self.found.push(Embedded {
                name: self.name.map(str::to_owned),
                span: Some(start - 1..start),
                content,
            });
        }
        token
    }
}
