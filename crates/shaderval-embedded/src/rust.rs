//! Marked literals in Rust: after `/* wgsl */`, or first in `wgsl!(…)`.

use shaderval_diagnostics::Gap;

use crate::cursor::{Cursor, is_in_word};
use crate::found::{Content, Embedded, MOST_SHADERS};
use crate::literal::{self, Escapes, is_continued, is_mark};

/// Within these macros a literal is a template, or a piece.
const JOINING_MACROS: [&str; 6] = ["concat", "format", "formatdoc", "formatcp", "write", "writeln"];

#[derive(Default)]
struct Context<'a> {
    last_word: &'a str,
    /// What the present statement declares.
    name: Option<&'a str>,
    /// The macro whose arguments these are.
    called: &'a str,
    /// The next token is marked.
    is_marked: bool,
    is_after_plus: bool,
}

pub fn find(text: &str) -> Vec<Embedded> {
    let mut found = Vec::new();
    let mut cursor = Cursor::new(text.as_bytes(), 0);
    let mut context = Context::default();
    while found.len() <= MOST_SHADERS {
        cursor.skip_spaces();
        if let Some(is_marking) = comment(&mut cursor) {
            context.is_marked |= is_marking;
            continue;
        }
        let start = cursor.at;
        let Some(byte) = cursor.peek() else { break };
        let is_marked = std::mem::take(&mut context.is_marked);
        let Some(content) = string(text, &mut cursor, is_marked) else {
            context.token(text, &mut cursor, byte);
            continue;
        };
        let is_joined =
            context.is_after_plus || JOINING_MACROS.contains(&context.called) || is_continued(cursor);
        found.extend(content.map(|content| Embedded {
            name: context.name.map(str::to_owned),
            span: Some(start..start + 1),
            content: if is_joined { Content::Skipped(Gap::Interpolated) } else { content },
        }));
    }
    found
}

impl<'a> Context<'a> {
    /// Reads one that is no string, and begins with `first`.
    fn token(&mut self, text: &'a str, cursor: &mut Cursor<'_>, first: u8) {
        let start = cursor.at;
        cursor.at += 1;
        self.is_after_plus = first == b'+';
        match first {
            b';' => *self = Self::default(),
            b')' => self.called = "",
            b'!' => {
                self.called = self.last_word;
                cursor.skip_spaces();
                self.is_marked = is_mark(self.called.as_bytes())
                    && ["(", "{", "["].into_iter().any(|open| cursor.eat(open));
            }
            b'\'' => skip_character(text, cursor),
            _ if is_in_word(first) => {
                cursor.eat_while(is_in_word);
                let word = &text[start..cursor.at];
                if matches!(self.last_word, "const" | "static" | "let" | "mut") {
                    self.name = Some(word);
                }
                self.last_word = word;
            }
            _ => {}
        }
    }
}

/// After an apostrophe. One that begins a lifetime has no partner, and then this takes the lifetime's name.
fn skip_character(text: &str, cursor: &mut Cursor<'_>) {
    let width = text[cursor.at..].chars().next().map_or(0, char::len_utf8);
    if cursor.peek() == Some(b'\\') || cursor.rest().get(width) == Some(&b'\'') {
        cursor.skip_string(b'\'', false);
    } else {
        cursor.eat_while(is_in_word);
    }
}

/// Steps over a comment, which may hold others. Returns whether it is the mark.
fn comment(cursor: &mut Cursor<'_>) -> Option<bool> {
    if !cursor.eat("/*") {
        return cursor.comment().map(|_| false);
    }
    let within = cursor.rest();
    let start = cursor.at;
    let mut depth = 1usize;
    while depth > 0 && cursor.peek().is_some() {
        if cursor.eat("/*") {
            depth += 1;
        } else if cursor.eat("*/") {
            depth -= 1;
        } else {
            cursor.at += 1;
        }
    }
    Some(within[..cursor.at - start].strip_suffix(b"*/").is_some_and(is_mark))
}

/// Steps over a string, if one begins here. It has a content if it is marked.
fn string(text: &str, cursor: &mut Cursor<'_>, is_marked: bool) -> Option<Option<Content>> {
    let mut ahead = *cursor;
    let is_raw = ahead.eat("r") || ahead.eat("br") || ahead.eat("cr");
    let hashes = ahead.eat_while(|byte| is_raw && byte == b'#');
    if !ahead.eat("\"") {
        return None;
    }
    let start = ahead.at;
    let (end, escapes) = if is_raw {
        let end = start + ahead.skip_past(&[b"\"", hashes].concat()).len();
        ((end < ahead.at).then_some(end), Escapes::None)
    } else {
        (ahead.skip_string(b'"', true).then(|| ahead.at - 1), Escapes::Rust)
    };
    *cursor = ahead;
    Some(is_marked.then(|| match end {
        Some(end) => literal::content(text, start..end, escapes),
        None => Content::Damaged("the literal has no closing quote".into()),
    }))
}
