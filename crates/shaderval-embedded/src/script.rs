//! Literals in JavaScript and TypeScript: those that are marked as WGSL or handed to WebGPU, and those of a table.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use oxc_parser::{Kind, Token};
use shaderval_diagnostics::Gap;

use crate::cursor::Cursor;
use crate::found::{Content, Embedded, MOST_SHADERS};
use crate::literal::{self, CREATE_MODULE, Escapes, is_mark};
use crate::script_tokens::tokens;

/// The property `code` is looked for among this many tokens of its object.
const MOST_DESCRIPTOR_TOKENS: usize = 256;

/// What stands before a template.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tag {
    None,
    Wgsl,
    StringRaw,
}

impl Tag {
    fn token_count(self) -> usize {
        match self {
            Self::None => 0,
            Self::Wgsl => 1,
            Self::StringRaw => 3,
        }
    }
}

struct Script<'a> {
    /// The whole file, of which the script may be a part.
    text: &'a str,
    start: usize,
    tokens: Vec<Token>,
}

impl<'a> Script<'a> {
    fn read(text: &'a str, script: Range<usize>) -> Option<Self> {
        Some(Self { text, start: script.start, tokens: tokens(&text[script])? })
    }

    fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::Eof, Token::kind)
    }

    fn kind_before(&self, at: usize) -> Kind {
        at.checked_sub(1).map_or(Kind::Eof, |before| self.kind(before))
    }

    fn span(&self, at: usize) -> Range<usize> {
        let token = self.tokens[at];
        self.start + token.start() as usize..self.start + token.end() as usize
    }

    fn spelling(&self, at: usize) -> &'a str {
        &self.text[self.span(at)]
    }

    /// What stands between the quotes, if the token is a whole string or template.
    fn body(&self, at: usize) -> Option<Range<usize>> {
        let is_whole = matches!(self.kind(at), Kind::Str | Kind::NoSubstitutionTemplate);
        is_whole.then(|| self.span(at)).map(|span| span.start + 1..span.end - 1)
    }

    /// Whether the mark is among the comments before a token.
    fn is_marked(&self, at: usize) -> bool {
        let start = at.checked_sub(1).map_or(self.start, |before| self.span(before).end);
        let mut cursor = Cursor::new(&self.text.as_bytes()[..self.span(at).start], start);
        while cursor.peek().is_some() {
            match cursor.comment() {
                Some(comment) if is_mark(comment) => return true,
                Some(_) => {}
                None => cursor.at += 1,
            }
        }
        false
    }

    /// The tag that begins with a token.
    fn tag(&self, at: usize) -> Tag {
        let is_before_template = |tag: Tag| {
            matches!(self.kind(at + tag.token_count()), Kind::NoSubstitutionTemplate | Kind::TemplateHead)
        };
        if is_before_template(Tag::Wgsl) && is_mark(self.spelling(at).as_bytes()) {
            Tag::Wgsl
        } else if is_before_template(Tag::StringRaw)
            && [at, at + 1, at + 2].map(|at| self.spelling(at)) == ["String", ".", "raw"]
        {
            Tag::StringRaw
        } else {
            Tag::None
        }
    }

    /// The content of the marked expression that begins with the token `first`.
    fn content(&self, first: usize, tag: Tag) -> Content {
        let at = first + tag.token_count();
        let is_joined =
            matches!(self.kind_before(first), Kind::Plus | Kind::PlusEq) || self.kind(at + 1) == Kind::Plus;
        let escapes = if tag == Tag::StringRaw { Escapes::None } else { Escapes::Script };
        match self.body(at) {
            Some(body) if !is_joined => literal::content(self.text, body, escapes),
            None if self.kind(at) != Kind::TemplateHead => Content::Skipped(Gap::NoLiteral),
            _ => Content::Skipped(Gap::Interpolated),
        }
    }
}

/// These find the literals that a script hands to WebGPU. Each is known by its first token.
impl<'a> Script<'a> {
    fn is_word(&self, at: usize, word: &str) -> bool {
        self.kind(at).is_identifier_name() && self.spelling(at) == word
    }

    /// The value of the property `code`, in the object whose brace is at `open`.
    fn code_in(&self, open: usize) -> Option<usize> {
        let mut depth = 0usize;
        // A bound keeps the time linear where calls are nested.
        for at in (open..self.tokens.len()).take(MOST_DESCRIPTOR_TOKENS) {
            match self.kind(at) {
                Kind::LCurly | Kind::LParen | Kind::LBrack => depth += 1,
                Kind::RCurly | Kind::RParen | Kind::RBrack if depth > 1 => depth -= 1,
                Kind::RCurly | Kind::RParen | Kind::RBrack => break,
                _ if depth == 1
                    && matches!(self.kind_before(at), Kind::LCurly | Kind::Comma)
                    && self.spelling(at).trim_matches(['"', '\'']) == "code" =>
                {
                    return Some(if self.kind(at + 1) == Kind::Colon { at + 2 } else { at });
                }
                _ => {}
            }
        }
        None
    }

    /// The literal that begins at a token, unless a method or the like makes another text of it.
    fn literal_at(&self, first: usize) -> Option<usize> {
        let at = first + self.tag(first).token_count();
        let is_changed = matches!(self.kind(at + 1), Kind::Dot | Kind::QuestionDot | Kind::LBrack);
        (self.body(at).is_some() && !is_changed || self.kind(at) == Kind::TemplateHead).then_some(first)
    }

    /// For each name, the first token of each value that it is declared with, in order. `None` stands for an assignment.
    fn bindings(&self) -> BTreeMap<&'a str, Vec<Option<usize>>> {
        let mut bindings = BTreeMap::<_, Vec<_>>::new();
        for at in (1..self.tokens.len()).filter(|&at| self.kind(at).is_identifier_name()) {
            let has_type = self.kind(at + 1) == Kind::Colon && self.kind(at + 3) == Kind::Eq;
            let equals = if has_type { at + 3 } else { at + 1 };
            let is_assigned = matches!(self.kind(equals), Kind::Eq | Kind::PlusEq);
            let before = self.kind(at - 1);
            if is_assigned && before != Kind::Dot && before != Kind::Colon {
                let is_declared = matches!(before, Kind::Const | Kind::Let | Kind::Var);
                bindings.entry(self.spelling(at)).or_default().push(is_declared.then_some(equals + 1));
            }
        }
        bindings
    }

    fn handed_to_webgpu(&self) -> BTreeSet<usize> {
        let is_call = |&at: &usize| self.kind(at + 1) == Kind::LParen && self.is_word(at, CREATE_MODULE);
        let bindings = LazyCell::new(|| self.bindings());
        // A name stands for its nearest declaration before it, or else its first, unless something assigns to it.
        let value_of = |at: usize| {
            if !self.kind(at).is_identifier_name() || self.tag(at) != Tag::None {
                return Some(at);
            }
            if !matches!(self.kind(at + 1), Kind::Comma | Kind::RCurly | Kind::RParen) {
                return None;
            }
            let values: Vec<_> = bindings.get(self.spelling(at))?.iter().copied().collect::<Option<_>>()?;
            values.iter().rfind(|&&value| value < at).or(values.first()).copied()
        };
        let literal_of = |call: usize| {
            let descriptor = value_of(call + 2).filter(|&open| self.kind(open) == Kind::LCurly)?;
            self.literal_at(value_of(self.code_in(descriptor)?)?)
        };
        (0..self.tokens.len()).filter(is_call).take(MOST_SHADERS + 1).filter_map(literal_of).collect()
    }
}

/// Follows what the present expression is assigned to.
#[derive(Default)]
struct Target<'a> {
    name: Option<&'a str>,
    /// It is what a `const` or the like declares, so the words of its type do not replace it.
    is_declared: bool,
}

impl<'a> Target<'a> {
    fn pass(&mut self, script: &Script<'a>, at: usize) {
        let before = script.kind_before(at);
        match script.kind(at) {
            kind if kind.is_identifier_name() && matches!(before, Kind::Const | Kind::Let | Kind::Var) => {
                *self = Self { name: Some(script.spelling(at)), is_declared: true }
            }
            Kind::Eq | Kind::Colon if before.is_identifier_name() && !self.is_declared => {
                self.name = Some(script.spelling(at - 1))
            }
            Kind::Eq => self.is_declared = false,
            Kind::Semicolon | Kind::Comma | Kind::LCurly | Kind::RCurly => *self = Self::default(),
            _ => {}
        }
    }
}

pub fn find(text: &str) -> Vec<Embedded> {
    find_within(text, 0..text.len())
}

pub fn find_within(text: &str, range: Range<usize>) -> Vec<Embedded> {
    let Some(script) = Script::read(text, range.clone()) else {
        let span = Some(range.start..range.start);
        return vec![Embedded { name: None, span, content: Content::Skipped(Gap::UnreadScript) }];
    };
    let mut found = Vec::new();
    let mut target = Target::default();
    let handed = script.handed_to_webgpu();
    let mut first = 0;
    while first < script.tokens.len() && found.len() <= MOST_SHADERS {
        let tag = script.tag(first);
        let last = first + tag.token_count();
        if tag == Tag::Wgsl || handed.contains(&first) || (first..=last).any(|at| script.is_marked(at)) {
            let start = script.span(last).start;
            found.push(Embedded {
                name: target.name.map(str::to_owned),
                span: Some(start..text.ceil_char_boundary(start + 1)),
                content: script.content(first, tag),
            });
        }
        target.pass(&script, first);
        first = last + 1;
    }
    found
}

/// The key and the value of each property that has a string for both. A script that does not parse has none.
pub fn string_properties(text: &str) -> Vec<(String, String)> {
    let Some(script) = Script::read(text, 0..text.len()) else { return Vec::new() };
    let string = |at| Some(literal::value(text, script.body(at)?, Escapes::Script).0);
    let keys = (0..script.tokens.len()).filter(|&at| script.kind(at + 1) == Kind::Colon);
    keys.filter_map(|key| Some((string(key)?, string(key + 2)?))).collect()
}
