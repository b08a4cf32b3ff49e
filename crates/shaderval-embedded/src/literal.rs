//! What JavaScript's and Rust's literals of WGSL share: their mark, their escapes, and what makes one a fragment.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use shaderval_diagnostics::Gap;

use crate::cursor::{Cursor, is_in_word};
use crate::found::{Content, SourceMap};

const MARK: &str = "wgsl";
/// The method of WebGPU that takes WGSL, as the property `code` of its argument.
pub const CREATE_MODULE: &str = "createShaderModule";
/// Engines give WGSL these declarations of GLSL's, and rewrite them before they compile it.
const ENGINE_KEYWORDS: [&[u8]; 3] = [b"uniform", b"varying", b"attribute"];

/// Whether a comment's text, or a tag, marks a literal as WGSL.
pub fn is_mark(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|text| text.trim().eq_ignore_ascii_case(MARK))
}

/// Whether the text names an API that takes WGSL, or has the mark before the end of a comment, a template, or the `!` of a macro.
pub fn may_hold_shaders(text: &[u8]) -> bool {
    // The mark's first letter may have either case, so the search is for the rest.
    static SEARCHES: LazyLock<[Finder<'_>; 2]> = LazyLock::new(|| [Finder::new("gsl"), Finder::new("GSL")]);
    static SCRIPT_API: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(CREATE_MODULE));
    let is_marking = |at: usize| {
        let mut cursor = Cursor::new(text, at + MARK.len() - 1);
        cursor.skip_spaces();
        matches!(cursor.peek(), Some(b'*' | b'`' | b'!' | b'(' | 0x80..)) || cursor.rest().starts_with(b"::")
    };
    SEARCHES.iter().flat_map(|search| search.find_iter(text)).any(is_marking)
        || SCRIPT_API.find(text).is_some()
}

/// The escapes that a literal may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    None,
    Script,
    Rust,
}

/// `body` is what stands between the quotes.
pub fn content(text: &str, body: Range<usize>, escapes: Escapes) -> Content {
    let (value, map) = value(text, body, escapes);
    if has_directive(value.as_bytes()) {
        Content::Skipped(Gap::Directives)
    } else {
        Content::Literal(value, map)
    }
}

/// The text that a literal's `body` stands for.
pub fn value(text: &str, body: Range<usize>, escapes: Escapes) -> (String, SourceMap) {
    let mut value = String::with_capacity(body.len());
    let mut map = SourceMap::default();
    let mut at = body.start;
    loop {
        map.start_run(value.len(), at);
        let rest = &text[at..body.end];
        let run = rest.find('\\').filter(|_| escapes != Escapes::None).unwrap_or(rest.len());
        value.push_str(&rest[..run]);
        let Some(escape) = rest.get(run + 1..) else { break };
        let (character, after) = unescape(escape, escapes);
        value.extend(character);
        at = body.end - after.len();
    }
    (value, map)
}

/// `text` follows a backslash. Returns the character that the escape stands for, and the text after it.
fn unescape(text: &str, escapes: Escapes) -> (Option<char>, &str) {
    let mut characters = text.chars();
    let first = characters.next();
    let after = characters.as_str();
    let digits = match first {
        Some('\n' | '\r') if escapes == Escapes::Rust => return (None, after.trim_ascii_start()),
        Some('\r') => return (None, after.strip_prefix('\n').unwrap_or(after)),
        Some('\n') | None => return (None, after),
        Some('x') => after.split_at_checked(2),
        Some('u') if let Some((character, rest)) = surrogate_pair(after) => return (Some(character), rest),
        Some('u') => match after.strip_prefix('{') {
            Some(braced) => braced.split_at_checked(braced.bytes().take_while(u8::is_ascii_hexdigit).count()),
            None => after.split_at_checked(4),
        },
        Some(letter) => {
            const LETTERS: [(char, char); 7] = [
                ('n', '\n'),
                ('r', '\r'),
                ('t', '\t'),
                ('0', '\0'),
                ('b', '\x08'),
                ('v', '\x0B'),
                ('f', '\x0C'),
            ];
            let meant =
                LETTERS.into_iter().find(|&(known, _)| known == letter).map_or(letter, |(_, meant)| meant);
            return (Some(meant), after);
        }
    };
    let coded = digits.and_then(|(digits, rest)| {
        let character =
            char::from_u32(u32::from_str_radix(digits, 16).ok()?).unwrap_or(char::REPLACEMENT_CHARACTER);
        Some((Some(character), if after.starts_with('{') { rest.strip_prefix('}')? } else { rest }))
    });
    coded.unwrap_or((first, after))
}

/// `text` follows a `\u`. JavaScript spells a character beyond U+FFFF as two such escapes.
fn surrogate_pair(text: &str) -> Option<(char, &str)> {
    let (high, rest) = text.split_at_checked(4)?;
    let (low, rest) = rest.strip_prefix("\\u")?.split_at_checked(4)?;
    let units = [u16::from_str_radix(high, 16).ok()?, u16::from_str_radix(low, 16).ok()?];
    let character = char::decode_utf16(units).next()?.ok()?;
    (character.len_utf16() == units.len()).then_some((character, rest))
}

/// Whether, outside comments, it has what only an engine's preprocessor can read. No WGSL has `#` or `$`.
fn has_directive(wgsl: &[u8]) -> bool {
    let mut cursor = Cursor::new(wgsl, 0);
    let mut starts_declaration = true;
    loop {
        cursor.skip_spaces_and_comments();
        let word = cursor.eat_while(|byte| is_in_word(byte) && byte != b'$');
        if word.is_empty() {
            let Some(byte) = cursor.peek() else { return false };
            cursor.at += 1;
            if matches!(byte, b'#' | b'$') || byte == b'{' && is_placeholder(cursor) {
                return true;
            }
            starts_declaration = matches!(byte, b';' | b'}' | b')');
        } else {
            cursor.skip_spaces();
            let is_before_name = cursor.peek().is_some_and(|byte| is_in_word(byte) || byte == b'@');
            if starts_declaration && is_before_name && ENGINE_KEYWORDS.contains(&word) {
                return true;
            }
            starts_declaration = false;
        }
    }
}

/// After a brace: whether it holds only a name, as `{SIZE}` does. A statement that lacks its `;` is no such thing.
fn is_placeholder(mut cursor: Cursor<'_>) -> bool {
    let word = cursor.eat_while(is_in_word);
    !matches!(word, b"" | b"return" | b"break" | b"continue" | b"discard") && cursor.eat("}")
}

/// Whether a `+` follows, which joins the literal to more text.
pub fn is_continued(mut cursor: Cursor<'_>) -> bool {
    cursor.skip_spaces_and_comments();
    cursor.peek() == Some(b'+')
}
