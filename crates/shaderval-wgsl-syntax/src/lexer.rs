//! Text to tokens, with template lists discovered on the way.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::ast::{Module, Syntax};
use crate::error::{Problem, SyntaxError};
use crate::holes::{UNKNOWN_NUMBER, hole_at};
use crate::limits::{LONGEST_PATH, MOST_TOKENS};
use crate::masks::{BLOCK, Masks};
use crate::source::is_line_break;
use crate::token::TokenKind::{self, *};
use crate::token::{Name, Span, Token};

/// The directives that tell a text for a preprocessor.
const DIRECTIVES: [&str; 7] = ["import", "define_import_path", "include", "define", "if", "ifdef", "ifndef"];

/// Few real shaders are denser.
const BYTES_PER_TOKEN: usize = 3;

/// A word of at most this many bytes fits in a `u128`.
const SHORT: usize = 16;

/// Such a word as a number, which is quicker to hash and compare than a text.
#[derive(PartialEq, Eq)]
struct ShortWord(u128);

impl ShortWord {
    /// The word is the first `length` bytes of the window, and not empty.
    #[inline(always)]
    fn new(window: [u8; SHORT], length: usize) -> Self {
        static KEPT_BITS: [u128; SHORT + 1] = {
            let mut kept = [0; _];
            let mut length = 1;
            while length <= SHORT {
                kept[length] = u128::MAX >> (8 * (SHORT - length));
                length += 1;
            }
            kept
        };
        Self(u128::from_le_bytes(window) & KEPT_BITS[length])
    }
}

/// Generated names such as `x_1234` differ only in their later bytes, which the hasher alone would hardly mix in.
impl Hash for ShortWord {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [low, high] =
            [self.0 as u64 ^ 0x9E37_79B9_7F4A_7C15, (self.0 >> 64) as u64 ^ 0xD1B5_4A32_D192_ED03];
        let product = u128::from(low) * u128::from(high);
        state.write_u64(product as u64 ^ (product >> 64) as u64);
    }
}

/// The sign that a byte is by itself.
const fn sign_of(byte: u8) -> Option<TokenKind> {
    Some(match byte {
        b'(' => ParenLeft,
        b')' => ParenRight,
        b'[' => BracketLeft,
        b']' => BracketRight,
        b'{' => BraceLeft,
        b'}' => BraceRight,
        b',' => Comma,
        b';' => Semicolon,
        b':' => Colon,
        b'.' => Period,
        b'@' => At,
        b'~' => Tilde,
        b'=' => Equal,
        b'+' => Plus,
        b'-' => Minus,
        b'*' => Star,
        b'/' => Slash,
        b'%' => Percent,
        b'&' => And,
        b'|' => Or,
        b'^' => Caret,
        b'!' => Bang,
        b'<' => Less,
        b'>' => Greater,
        _ => return None,
    })
}

/// What a byte may be in a sign.
#[derive(Clone, Copy)]
struct SignByte {
    alone: Option<TokenKind>,
    /// Two bytes can be part of one token only if these bits of the first meet `follows` of the second.
    leads: u8,
    follows: u8,
}

static SIGN_BYTES: [SignByte; 256] = {
    const OPERATOR: u8 = 1;
    const FRACTION: u8 = 2;
    let mut table = [SignByte { alone: None, leads: 0, follows: 0 }; _];
    let mut byte = 0u8;
    while byte.is_ascii() {
        let (leads, follows) = match byte {
            b'(' | b')' | b'[' | b']' | b'}' | b',' | b';' | b'@' | b'~' => (0, 0),
            b'.' => (FRACTION, 0),
            b'0'..=b'9' => (0, FRACTION),
            _ if byte.is_ascii_punctuation() && byte != b'_' => (OPERATOR, OPERATOR),
            _ => (0, 0),
        };
        table[byte as usize] = SignByte { alone: sign_of(byte), leads, follows };
        byte += 1;
    }
    table
};

/// The number of ASCII's letters, digits and underscores that some bytes begin with.
#[inline(always)]
fn ascii_word_length(bytes: &[u8]) -> usize {
    static IS_WORD_PART: [bool; 256] = {
        let mut table = [false; _];
        let mut byte = 0u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    bytes.iter().position(|&byte| !IS_WORD_PART[usize::from(byte)]).unwrap_or(bytes.len())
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

/// The first bytes, with spaces after them if there are too few.
#[inline(always)]
fn padded<const LENGTH: usize>(bytes: &[u8]) -> [u8; LENGTH] {
    bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [b' '; LENGTH];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    })
}

struct Lexer<'a> {
    text: &'a str,
    syntax: Syntax,
    module: &'a mut Module,
    short_words: FxHashMap<ShortWord, (TokenKind, Name)>,
    long_words: FxHashMap<&'a str, (TokenKind, Name)>,
    /// Each `<` that may open a template list, with the bracket depth there.
    candidates: Vec<(usize, u32)>,
    depth: u32,
    /// The position of the token after the last `::`. A word there may go on with a path.
    after_colons: usize,
}

pub(crate) fn lex(text: &str, syntax: Syntax, module: &mut Module) {
    let likely_names = (text.len() / 32).min(1024);
    module.names.reserve(likely_names);
    module.tokens.reserve((text.len() / BYTES_PER_TOKEN).min(MOST_TOKENS));
    let short_words = FxHashMap::with_capacity_and_hasher(likely_names, std::default::Default::default());
    let mut lexer = Lexer {
        text,
        syntax,
        module,
        short_words,
        long_words: FxHashMap::default(),
        candidates: Vec::new(),
        depth: 0,
        after_colons: 0,
    };
    let mut at = 0;
    while at < text.len() && lexer.module.tokens.len() <= MOST_TOKENS {
        let rest = &text.as_bytes()[at..];
        at = match rest.first_chunk() {
            Some(block) => lexer.block(at, block),
            None => lexer.block(at, &padded(rest)),
        };
    }
    if let Some(&Token { start, end, .. }) = lexer.module.tokens.get(MOST_TOKENS) {
        lexer.module.tokens = Vec::new();
        lexer.module.errors.clear();
        lexer.invalid(start as usize, end as usize, Problem::TooManyTokens);
    }
    let end = text.trim_end().len();
    lexer.push(End, end, end);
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

    /// Takes the tokens that begin early enough in a block for a short word to end within it. `start` is the offset
    /// of the block, which is between tokens. Returns where to go on.
    #[inline(always)]
    fn block(&mut self, start: usize, block: &[u8; BLOCK]) -> usize {
        const LAST_START: usize = BLOCK - SHORT - 1;
        let masks = Masks::of(block);
        let mut position = 0;
        while position <= LAST_START {
            position = masks.filled_from(position).trailing_zeros() as usize;
            let Some(&window) = block[..BLOCK - 1].get(position..).and_then(<[u8]>::first_chunk::<SHORT>)
            else {
                break;
            };
            let (at, length) = (start + position, masks.word_at(position));
            let [first, second] = [0, 1].map(|byte| SIGN_BYTES[usize::from(window[byte])]);
            let end = match first.alone {
                Some(kind) if first.leads & second.follows == 0 => self.sign(kind, at, 1),
                None if (1..=SHORT).contains(&length)
                    && let Some(&(kind, name)) = self.short_words.get(&ShortWord::new(window, length))
                    && self.module.tokens.len() != self.after_colons =>
                {
                    self.module.tokens.push(Token {
                        kind,
                        start: at as u32,
                        end: (at + length) as u32,
                        name,
                    });
                    at + length
                }
                _ => self.step(at),
            };
            position = end - start;
        }
        start + position
    }

    /// Takes the token or the comment that begins at `at`, and returns where that ends.
    #[inline(never)]
    fn step(&mut self, at: usize) -> usize {
        let rest = &self.text.as_bytes()[at..];
        let (kind, length) = match *rest {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => return self.word(at),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                return self.push(Number, at, at + crate::number::length(rest));
            }
            [b'/', b'/', ..] => return self.line_comment(at),
            [b'/', b'*', ..] => return self.block_comment(at),
            [b'{', b'{' | b'%' | b'$' | b'#', ..] if let Some(end) = self.hole(at) => return end,
            [b':', b':', ..] if self.syntax != Syntax::Wgsl => {
                self.after_colons = self.module.tokens.len() + 1;
                (ColonColon, 2)
            }
            [b'>', ..] if self.closes_template() => (Greater, 1),
            [b'>', b'>', b'=', ..] => (ShiftRightEqual, 3),
            [b'<', b'<', b'=', ..] => (ShiftLeftEqual, 3),
            [b'>', b'>', ..] => (ShiftRight, 2),
            [b'<', b'<', ..] => (ShiftLeft, 2),
            [b'&', b'&', ..] => (AndAnd, 2),
            [b'|', b'|', ..] => (OrOr, 2),
            [b'+', b'+', ..] => (PlusPlus, 2),
            [b'-', b'-', ..] => (MinusMinus, 2),
            [b'-', b'>', ..] => (Arrow, 2),
            [first, b'=', ..] if let Some(kind) = with_equal(first) => (kind, 2),
            [first, ..] if let Some(kind) = sign_of(first) => (kind, 1),
            _ => return self.unusual(at),
        };
        self.sign(kind, at, length)
    }

    #[inline(always)]
    fn sign(&mut self, kind: TokenKind, at: usize, length: usize) -> usize {
        // Brackets count only while some `<` may open a template list.
        let kind = if kind == Less || !self.candidates.is_empty() { self.discover(kind) } else { kind };
        self.push(kind, at, at + length)
    }

    fn closes_template(&self) -> bool {
        self.candidates.last().is_some_and(|&(_, depth)| depth == self.depth)
    }

    /// The specification's "Template Lists", one token at a time. Returns what the sign turns out to be.
    #[inline(never)]
    fn discover(&mut self, kind: TokenKind) -> TokenKind {
        let kind = if kind == Greater && self.closes_template() { TemplateEnd } else { kind };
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
        kind
    }

    #[inline(never)]
    fn word(&mut self, start: usize) -> usize {
        let text = self.text;
        let bytes = self.text.as_bytes();
        let mut end = start + ascii_word_length(&bytes[start..]);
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
        let &mut (kind, name) = if word.len() <= SHORT {
            let window = padded(&text.as_bytes()[start..]);
            self.short_words.entry(ShortWord::new(window, word.len())).or_insert_with(add)
        } else {
            self.long_words.entry(word).or_insert_with(add)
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
            '"' if self.follows_print()
                && let Some(length) = format_length(rest) =>
            {
                self.push(Format, at, at + length)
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

    /// Whether the last tokens are `debugPrintf(`.
    fn follows_print(&self) -> bool {
        matches!(self.module.tokens[..], [.., name, open]
            if open.kind == ParenLeft && &self.text[name.start as usize..name.end as usize] == "debugPrintf")
    }
}

/// The length of the string that a text begins with. A backslash escapes the character after it.
fn format_length(text: &str) -> Option<usize> {
    let mut is_escaped = true;
    let last = text.bytes().position(|byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    })?;
    Some(last + 1)
}

/// The length of the path in quotes that a text begins with. For naga_oil it is the name of a module.
pub(crate) fn quoted_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('"')?;
    let length = inside.bytes().take(LONGEST_PATH).position(|byte| matches!(byte, b'"' | b'\n'))?;
    inside[length..].starts_with('"').then_some(length + "\"\"".len())
}

fn begins_with_directive(text: &str) -> bool {
    let mut words = text.trim_start_matches(' ').split(|c: char| !c.is_ascii_alphabetic() && c != '_');
    words.next().is_some_and(|word| DIRECTIVES.contains(&word))
}

/// The sign that a byte and `=` make.
fn with_equal(byte: u8) -> Option<TokenKind> {
    Some(match byte {
        b'=' => EqualEqual,
        b'+' => PlusEqual,
        b'-' => MinusEqual,
        b'*' => StarEqual,
        b'/' => SlashEqual,
        b'%' => PercentEqual,
        b'&' => AndEqual,
        b'|' => OrEqual,
        b'^' => CaretEqual,
        b'!' => BangEqual,
        b'<' => LessEqual,
        b'>' => GreaterEqual,
        _ => return None,
    })
}
