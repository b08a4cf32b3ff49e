//! Literals in Rust: those after `/* wgsl */`, first in `wgsl!(…)`, or handed to an API that takes WGSL.

use std::collections::{BTreeMap, BTreeSet};

use shaderval_diagnostics::Gap;

use crate::cursor::{Cursor, is_in_word};
use crate::found::{Content, Embedded, MOST_SHADERS};
use crate::literal::{self, Escapes, is_continued, is_mark};

/// Within these macros a literal is a template, or a piece.
const JOINING_MACROS: [&str; 6] = ["concat", "format", "formatdoc", "formatcp", "write", "writeln"];

/// The functions of wgpu, Bevy and naga whose first argument is WGSL, each with the name before its `::`.
const TAKING_WGSL: [(&str, &str); 3] =
    [("ShaderSource", "Wgsl"), ("Shader", "from_wgsl"), ("wgsl", "parse_str")];
/// These tokens before an argument leave its text as it is, as in `Cow::Borrowed(&…)`.
const WRAPPERS: [&str; 11] =
    ["std", "alloc", "borrow", "Cow", "Borrowed", "Owned", "String", "from", ":", "(", "&"];
/// So do these methods after it.
const CONVERSIONS: [&str; 3] = ["into", "to_owned", "to_string"];
/// The `=` of a declaration is looked for among this many tokens.
const LONGEST_TYPE: usize = 10;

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
    let handed = handed_to_api(text);
    while found.len() <= MOST_SHADERS {
        cursor.skip_spaces();
        if let Some(is_marking) = comment(&mut cursor) {
            context.is_marked |= is_marking;
            continue;
        }
        let start = cursor.at;
        let Some(byte) = cursor.peek() else { break };
        let is_marked = std::mem::take(&mut context.is_marked) || handed.contains(&start);
        let Some(literal) = string(&mut cursor) else {
            context.token(text, &mut cursor, byte);
            continue;
        };
        let is_joined =
            context.is_after_plus || JOINING_MACROS.contains(&context.called) || is_continued(cursor);
        if is_marked {
            found.push(Embedded {
                name: context.name.map(str::to_owned),
                span: Some(start..start + 1),
                content: if is_joined { Content::Skipped(Gap::Interpolated) } else { literal.content(text) },
            });
        }
    }
    found
}

/// Each token but the comments, with its first byte. A string is one token, and so is a word.
fn tokens(text: &str) -> Vec<(usize, &str)> {
    let mut tokens = Vec::new();
    let mut cursor = Cursor::new(text.as_bytes(), 0);
    loop {
        cursor.skip_spaces();
        let start = cursor.at;
        let Some(byte) = cursor.peek() else { return tokens };
        if comment(&mut cursor).is_some() {
            continue;
        }
        if string(&mut cursor).is_none() {
            cursor.at += 1;
            match byte {
                b'\'' => skip_character(text, &mut cursor),
                _ if is_in_word(byte) => _ = cursor.eat_while(is_in_word),
                _ => {}
            }
        }
        tokens.push((start, text.get(start..cursor.at).unwrap_or_default()));
    }
}

/// The first bytes of the literals that are arguments of [`TAKING_WGSL`], directly or through a name.
fn handed_to_api(text: &str) -> BTreeSet<usize> {
    let tokens = tokens(text);
    let word = |at: usize| tokens.get(at).map_or("", |&(_, word)| word);
    let is_literal = |at: usize| word(at).trim_end_matches('#').ends_with('"');
    // For each name, the token after each of its declarations' `=`.
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for at in (0..tokens.len()).filter(|&at| matches!(word(at), "const" | "static" | "let")) {
        let equals = (at + 2..at + LONGEST_TYPE).find(|&at| matches!(word(at), "=" | ";"));
        values.entry(word(at + 1)).or_default().extend(equals.map(|equals| equals + 1));
    }
    let mut handed = BTreeSet::new();
    for call in (3..tokens.len()).filter(|&at| word(at + 1) == "(") {
        if !TAKING_WGSL.contains(&(word(call - 3), word(call))) {
            continue;
        }
        let Some(argument) = (call + 2..tokens.len()).find(|&at| !WRAPPERS.contains(&word(at))) else {
            continue;
        };
        let is_converted = word(argument + 1) == "." && CONVERSIONS.contains(&word(argument + 2));
        if !is_converted && !matches!(word(argument + 1), ")" | ",") {
            continue;
        }
        let declared = values.get(word(argument)).and_then(|values| {
            let nearest = values.partition_point(|&value| value < argument).saturating_sub(1);
            values.get(nearest).copied().filter(|&value| word(value + 1) == ";")
        });
        let literal = declared.unwrap_or(argument);
        if is_literal(literal) {
            handed.insert(tokens[literal].0);
        }
    }
    handed
}

/// For each `concat!`, the paths that its `include_str!`s name, in order.
pub fn concatenated_files(text: &str) -> Vec<Vec<String>> {
    let tokens: Vec<_> = tokens(text).into_iter().map(|(_, word)| word).collect();
    let mut lists = Vec::<Vec<_>>::new();
    // The brackets that are open since the present `concat!` began.
    let mut depth = 0usize;
    for at in 0..tokens.len() {
        match tokens[at..] {
            ["(" | "[" | "{", ..] if depth > 0 => depth += 1,
            ["(" | "[" | "{", ..] if tokens[..at].ends_with(&["concat", "!"]) => {
                depth = 1;
                lists.push(Vec::new());
            }
            [")" | "]" | "}", ..] => depth = depth.saturating_sub(1),
            ["include_str", "!", "(", path, ..]
                if depth > 0
                    && let Some(list) = lists.last_mut() =>
            {
                list.push(path.trim_matches('"').to_owned());
            }
            _ => {}
        }
    }
    lists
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

/// A string literal.
struct Literal {
    start: usize,
    /// `None` if it has no closing quote.
    end: Option<usize>,
    escapes: Escapes,
}

impl Literal {
    fn content(self, text: &str) -> Content {
        match self.end {
            Some(end) => literal::content(text, self.start..end, self.escapes),
            None => Content::Damaged("the literal has no closing quote".into()),
        }
    }
}

/// Steps over a string, if one begins here.
fn string(cursor: &mut Cursor<'_>) -> Option<Literal> {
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
    Some(Literal { start, end, escapes })
}
