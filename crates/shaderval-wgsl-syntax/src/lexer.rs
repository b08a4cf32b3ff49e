//! Text to tokens, with template lists discovered on the way.

use rustc_hash::FxHashMap;
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::ast::{Module, Syntax};
use crate::error::{Problem, SyntaxError};
use crate::holes::{UNKNOWN_NUMBER, hole_at};
use crate::limits::{LONGEST_PATH, MOST_TOKENS};
use crate::token::TokenKind::{self, *};
use crate::token::{Name, Span, Token};

/// The directives that tell a text for a preprocessor.
const DIRECTIVES: [&str; 7] = ["import", "define_import_path", "include", "define", "if", "ifdef", "ifndef"];

/// Few real shaders are denser.
const BYTES_PER_TOKEN: usize = 3;

/// A word of at most this many bytes fits in a `u128`.
const SHORT: usize = 16;

/// The length of the word that fills part of a window, and the word as a number. `None` unless ASCII ends it.
#[inline(always)]
fn short_word(window: [u8; SHORT]) -> Option<(usize, u128)> {
    // Written so that all bytes are classed at once.
    let is_outside =
        |byte: u8| ((byte | 32).wrapping_sub(b'a') >= 26) & (byte.wrapping_sub(b'0') >= 10) & (byte != b'_');
    let outside = u128::from_le_bytes(window.map(|byte| if is_outside(byte) { 0xFF } else { 0 }));
    let length = outside.trailing_zeros() as usize / 8;
    window
        .get(length)?
        .is_ascii()
        .then(|| (length, u128::from_le_bytes(window) & outside.wrapping_sub(1) & !outside))
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// WGSL's "blankspace".
pub fn is_blank(c: char) -> bool {
    is_line_break(c) || matches!(c, ' ' | '\t' | '\u{200E}' | '\u{200F}')
}

/// The length of the comment that a text begins with. `None` if it begins with none, or that never ends.
pub fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(text.find(is_line_break).unwrap_or(text.len())),
        [b'/', b'*', ..] => block_comment_length(text.as_bytes()),
        _ => None,
    }
}

fn block_comment_length(bytes: &[u8]) -> Option<usize> {
    let mut rest = &bytes["/*".len()..];
    let mut depth = 1;
    while depth > 0 {
        (rest, depth) = match rest {
            [] => return None,
            [b'/', b'*', after @ ..] => (after, depth + 1),
            [b'*', b'/', after @ ..] => (after, depth - 1),
            [_, after @ ..] => (after, depth),
        };
    }
    Some(bytes.len() - rest.len())
}

struct Lexer<'a> {
    text: &'a str,
    syntax: Syntax,
    module: &'a mut Module,
    /// Those of at most [`SHORT`] bytes, as numbers, which are quicker to hash and compare.
    short_words: FxHashMap<u128, (TokenKind, Name)>,
    long_words: FxHashMap<&'a str, (TokenKind, Name)>,
    /// Each `<` that may open a template list, with the bracket depth there.
    candidates: Vec<(usize, u32)>,
    depth: u32,
}

pub(crate) fn lex(text: &str, syntax: Syntax, module: &mut Module) {
    module.tokens.reserve((text.len() / BYTES_PER_TOKEN).min(MOST_TOKENS));
    let short_words =
        FxHashMap::with_capacity_and_hasher((text.len() / 32).min(1024), std::default::Default::default());
    let mut lexer = Lexer {
        text,
        syntax,
        module,
        short_words,
        long_words: FxHashMap::default(),
        candidates: Vec::new(),
        depth: 0,
    };
    let mut at = 0;
    while at < text.len() && lexer.module.tokens.len() <= MOST_TOKENS {
        // No token is shorter than a byte, so the limit need not be tested for each.
        let stretch = &text.as_bytes()[..text.len().min(at + 1 + MOST_TOKENS - lexer.module.tokens.len())];
        while let Some(&byte) = stretch.get(at) {
            at = if matches!(byte, b' ' | b'\t'..=b'\r') {
                after_indent(stretch, at + 1)
            } else {
                lexer.step(at)
            };
            at += usize::from(stretch.get(at) == Some(&b' '));
        }
    }
    if let Some(&Token { start, end, .. }) = lexer.module.tokens.get(MOST_TOKENS) {
        lexer.module.tokens = Vec::new();
        lexer.module.errors.clear();
        lexer.invalid(start as usize, end as usize, Problem::TooManyTokens);
    }
    let end = text.trim_end().len();
    lexer.push(End, end, end);
}

/// Passes up to eight spaces at once.
#[inline(always)]
fn after_indent(text: &[u8], at: usize) -> usize {
    let spaces = |&window: &[u8; 8]| {
        (u64::from_le_bytes(window) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() / u8::BITS
    };
    at + text[at..].first_chunk().map_or(0, spaces) as usize
}

impl<'a> Lexer<'a> {
    #[inline]
    fn push(&mut self, kind: TokenKind, start: usize, end: usize) -> usize {
        self.module.tokens.push(Token { kind, start: start as u32, end: end as u32, name: Name(0) });
        end
    }

    #[cold]
    fn invalid(&mut self, start: usize, end: usize, problem: Problem) -> usize {
        let span = Span::of(self.module.tokens.len() as u32);
        // A run of foreign text is one fault.
        if self.module.tokens.last().is_none_or(|last| last.kind != Invalid) {
            self.module.errors.push(SyntaxError { span, problem });
        }
        self.push(Invalid, start, end)
    }

    /// Takes the template's hole that begins at `at`, if one does, and returns where it ends.
    #[cold]
    fn hole(&mut self, at: usize) -> Option<usize> {
        let (length, problem) = hole_at(&self.text[at..])?;
        self.module.errors.push(SyntaxError { span: Span::of(self.module.tokens.len() as u32), problem });
        Some(self.push(Invalid, at, at + length))
    }

    /// Takes what begins at `at`, and returns where that ends.
    #[inline]
    fn step(&mut self, at: usize) -> usize {
        let rest = &self.text.as_bytes()[at..];
        let (kind, length) = match *rest {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                return self.known_word(at).unwrap_or_else(|| self.word(at));
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                return self.push(Number, at, at + crate::number::length(rest));
            }
            [b'/', b'/', ..] => return self.line_comment(at),
            [b'/', b'*', ..] => return self.block_comment(at),
            [b'(', ..] => (ParenLeft, 1),
            [b')', ..] => (ParenRight, 1),
            [b'[', ..] => (BracketLeft, 1),
            [b']', ..] => (BracketRight, 1),
            [b'{', b'{' | b'%' | b'$' | b'#', ..] if let Some(end) = self.hole(at) => return end,
            [b'{', ..] => (BraceLeft, 1),
            [b'}', ..] => (BraceRight, 1),
            [b',', ..] => (Comma, 1),
            [b';', ..] => (Semicolon, 1),
            [b':', b':', ..] if self.syntax != Syntax::Wgsl => (ColonColon, 2),
            [b':', ..] => (Colon, 1),
            [b'.', ..] => (Period, 1),
            [b'@', ..] => (At, 1),
            [b'~', ..] => (Tilde, 1),
            [b'>', ..] if self.candidates.last().is_some_and(|&(_, depth)| depth == self.depth) => {
                (TemplateEnd, 1)
            }
            [b'>', b'>', b'=', ..] => (ShiftRightEqual, 3),
            [b'<', b'<', b'=', ..] => (ShiftLeftEqual, 3),
            [b'>', b'>', ..] => (ShiftRight, 2),
            [b'<', b'<', ..] => (ShiftLeft, 2),
            [b'&', b'&', ..] => (AndAnd, 2),
            [b'|', b'|', ..] => (OrOr, 2),
            [b'+', b'+', ..] => (PlusPlus, 2),
            [b'-', b'-', ..] => (MinusMinus, 2),
            [b'-', b'>', ..] => (Arrow, 2),
            _ => match with_or_without_equal(rest[0]) {
                Some((_, with)) if rest.get(1) == Some(&b'=') => (with, 2),
                Some((without, _)) => (without, 1),
                None => return self.unusual(at),
            },
        };
        self.discover(kind);
        self.push(kind, at, at + length)
    }

    /// The specification's "Template Lists", one token at a time.
    #[inline]
    fn discover(&mut self, kind: TokenKind) {
        let tokens = &mut self.module.tokens;
        match kind {
            Less if tokens
                .last()
                .is_some_and(|last| matches!(last.kind, Identifier | Reserved | Qualified | Var)) =>
            {
                self.candidates.push((tokens.len(), self.depth))
            }
            TemplateEnd => {
                self.candidates.pop().into_iter().for_each(|(start, _)| tokens[start].kind = TemplateStart)
            }
            ParenLeft | BracketLeft => self.depth += 1,
            ParenRight | BracketRight | AndAnd | OrOr => {
                while self.candidates.pop_if(|&mut (_, depth)| depth >= self.depth).is_some() {}
                self.depth = self.depth.saturating_sub(u32::from(matches!(kind, ParenRight | BracketRight)));
            }
            Semicolon | BraceLeft | Colon | Equal => {
                self.candidates.clear();
                self.depth = 0;
            }
            _ => {}
        }
    }

    /// The fast path, for a short word that has been met before and continues no path.
    #[inline(always)]
    fn known_word(&mut self, start: usize) -> Option<usize> {
        let (length, number) = short_word(*self.text.as_bytes()[start..].first_chunk()?)?;
        let &(kind, name) = self.short_words.get(&number)?;
        let tokens = &mut self.module.tokens;
        if tokens.last()?.kind == ColonColon {
            return None;
        }
        tokens.push(Token { kind, start: start as u32, end: (start + length) as u32, name });
        Some(start + length)
    }

    #[inline(never)]
    fn word(&mut self, start: usize) -> usize {
        let text = self.text;
        let bytes = self.text.as_bytes();
        let mut end = start;
        while bytes.get(end).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            end += 1;
        }
        if bytes.get(end).is_some_and(|byte| !byte.is_ascii()) {
            end += text[end..].find(|c| !is_xid_continue(c)).unwrap_or(text.len() - end);
        }
        if let [b'_'] = bytes[start..end] {
            return self.push(Underscore, start, end);
        }
        if let [b'_', b'_', ..] = bytes[start..end] {
            return self.invalid(start, end, Problem::DoubleUnderscore);
        }
        if let [
            ..,
            Token { kind: Identifier | Reserved | Qualified, start: first, .. },
            Token { kind: ColonColon, .. },
        ] = self.module.tokens[..]
            && (TokenKind::of_word(&text[start..end]) <= Reserved || self.syntax == Syntax::NagaOil)
        {
            return self.path(first as usize, end);
        }
        self.intern(start, end, TokenKind::of_word)
    }

    /// Joins a name to the path and the `::` before it.
    fn path(&mut self, start: usize, end: usize) -> usize {
        self.module.tokens.truncate(self.module.tokens.len() - 2);
        if end - start > LONGEST_PATH {
            return self.invalid(start, end, Problem::LongPath);
        }
        self.intern(start, end, |_| Qualified)
    }

    #[inline(always)]
    fn intern(&mut self, start: usize, end: usize, kind_of: impl FnOnce(&str) -> TokenKind) -> usize {
        let text = self.text;
        let names = &mut self.module.names;
        let add = || {
            names.push(start as u32..end as u32);
            (kind_of(&text[start..end]), Name(names.len() as u32 - 1))
        };
        let word = &text[start..end];
        let mut window = [0; SHORT];
        let &mut (kind, name) = match window.get_mut(..word.len()) {
            Some(bytes) => {
                bytes.copy_from_slice(word.as_bytes());
                self.short_words.entry(u128::from_le_bytes(window)).or_insert_with(add)
            }
            None => self.long_words.entry(word).or_insert_with(add),
        };
        self.module.tokens.push(Token { kind, start: start as u32, end: end as u32, name });
        end
    }

    fn line_comment(&mut self, start: usize) -> usize {
        let rest = &self.text[start..];
        let is_plain =
            |chunk: &&[u8; 16]| chunk.iter().fold(true, |all, byte| all & (b' '..0x80).contains(byte));
        let plain = 16 * rest.as_bytes().as_chunks().0.iter().take_while(is_plain).count();
        let length = rest[plain..].find(is_line_break).unwrap_or(rest.len() - plain);
        self.comment_end(start + plain, start + plain + length)
    }

    fn block_comment(&mut self, start: usize) -> usize {
        let Some(length) = block_comment_length(&self.text.as_bytes()[start..]) else {
            self.invalid(start, start + "/*".len(), Problem::UnendedComment);
            return self.text.len();
        };
        self.comment_end(start, start + length)
    }

    fn comment_end(&mut self, start: usize, end: usize) -> usize {
        if let Some(at) = self.text[start..end].find('\0') {
            self.unusual(start + at);
        }
        end
    }

    #[cold]
    fn unusual(&mut self, at: usize) -> usize {
        let rest = &self.text[at..];
        let c = rest.chars().next().unwrap_or_default();
        let end = at + c.len_utf8();
        match c {
            _ if is_blank(c) => end,
            _ if is_xid_start(c) => self.word(at),
            '?' => self.push(Question, at, end),
            '#' if self.syntax == Syntax::NagaOil
                && self.text[end..].trim_start_matches([' ', '\t']).starts_with("import") =>
            {
                end
            }
            '"' if self.syntax == Syntax::NagaOil
                && let Some(length) = quoted_length(rest) =>
            {
                self.intern(at, at + length, |_| Identifier)
            }
            '#' | '$' if let Some(end) = self.hole(at) => end,
            UNKNOWN_NUMBER if self.module.origins.is_some() => {
                let suffix = rest[c.len_utf8()..].bytes().take_while(u8::is_ascii_alphabetic).count();
                self.push(Number, at, end + suffix)
            }
            '#' if begins_with_directive(&self.text[end..]) => {
                self.invalid(at, end, Problem::PreprocessorDirective)
            }
            _ => self.invalid(at, end, Problem::StrayCharacter),
        }
    }
}

/// Of the path in quotes that a text begins with. For naga_oil it is the name of a module.
pub(crate) fn quoted_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('"')?;
    let length = inside.bytes().take(LONGEST_PATH).position(|byte| matches!(byte, b'"' | b'\n'))?;
    inside[length..].starts_with('"').then_some(length + "\"\"".len())
}

fn begins_with_directive(text: &str) -> bool {
    let mut words = text.trim_start_matches(' ').split(|c: char| !c.is_ascii_alphabetic() && c != '_');
    words.next().is_some_and(|word| DIRECTIVES.contains(&word))
}

#[inline]
fn with_or_without_equal(byte: u8) -> Option<(TokenKind, TokenKind)> {
    Some(match byte {
        b'=' => (Equal, EqualEqual),
        b'+' => (Plus, PlusEqual),
        b'-' => (Minus, MinusEqual),
        b'*' => (Star, StarEqual),
        b'/' => (Slash, SlashEqual),
        b'%' => (Percent, PercentEqual),
        b'&' => (And, AndEqual),
        b'|' => (Or, OrEqual),
        b'^' => (Caret, CaretEqual),
        b'!' => (Bang, BangEqual),
        b'<' => (Less, LessEqual),
        b'>' => (Greater, GreaterEqual),
        _ => return None,
    })
}
