//! Modules in C and C++: lists of bytes or words, and strings, that begin with a magic number.

use std::sync::LazyLock;

use memchr::memchr2_iter;
use memchr::memmem::Finder;
use shaderval_diagnostics::Gap;
use shaderval_options::Format;

use crate::bgfx;
use crate::cursor::{Cursor, is_in_word};
use crate::found::{Content, Embedded, MOST_SHADERS};
use crate::magic::{MAGIC_BYTES, is_shader_binary};
use crate::numbers::{List, read_strings, skip_blanks};

const WORD: usize = size_of::<u32>();
/// The size of SPIR-V's header, the shortest. Code that makes or recognises modules has shorter lists that start alike.
const SHORTEST_MODULE: usize = 5 * WORD;
/// This much of a list that cannot be read is enough to tell whether it is longer than a header.
const SAMPLE_BYTES: usize = 1024;
/// OpFunctionEnd, with which a whole SPIR-V shader ends.
const FUNCTION_END: [u8; WORD] = 0x0001_0038u32.to_le_bytes();
/// Where a DXIL container states its size.
const CONTAINER_SIZE_AT: usize = 24;

/// How a list is bounded.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bounds {
    /// It fills its braces or its file.
    Whole,
    /// It stands in a macro, among arguments or within a longer list, so it may be only a piece of a module.
    Open,
}

fn list_begins_as_shader(list: &mut List, cursor: &mut Cursor<'_>) -> bool {
    list.bytes.clear();
    list.read(cursor, MAGIC_BYTES);
    is_shader_binary(&list.bytes)
}

fn string_begins_as_shader(bytes: &mut Vec<u8>, cursor: &mut Cursor<'_>) -> bool {
    bytes.clear();
    read_strings(cursor, bytes, MAGIC_BYTES);
    is_shader_binary(bytes)
}

/// Where a list that has no braces would begin: after the comments and directives at the top.
fn top(text: &[u8]) -> Cursor<'_> {
    let mut cursor = Cursor::new(text, 0);
    cursor.skip_spaces_and_comments();
    while cursor.eat("#") {
        cursor.skip_line();
        cursor.skip_spaces_and_comments();
    }
    cursor
}

pub fn may_hold_shaders(text: &[u8]) -> bool {
    // A list that no brace opens is found by the usual spellings of SPIR-V's and DXIL's magic numbers.
    static SPELLINGS: LazyLock<[Finder<'_>; 6]> = LazyLock::new(|| {
        ["7230203", "0x23, 0x07", "0x23,0x07", "43425844", "0x58, 0x42", "0x58,0x42"].map(Finder::new)
    });
    let mut list = List::default();
    // Braces within comments could make it read the same text again and again. The full reading does not.
    let mut bytes_read = 0;
    list_begins_as_shader(&mut list, &mut top(text))
        || memchr2_iter(b'{', b'"', text).any(|at| {
            let mut cursor = Cursor::new(text, at);
            let is_shader = if cursor.eat("{") {
                list_begins_as_shader(&mut list, &mut cursor)
            } else {
                string_begins_as_shader(&mut list.bytes, &mut cursor)
            };
            bytes_read += cursor.at - at;
            is_shader || bytes_read > 2 * text.len()
        })
        || SPELLINGS.iter().any(|spelling| spelling.find(text).is_some())
}

pub fn find(text: &str) -> Vec<Embedded> {
    let mut cursor = top(text.as_bytes());
    let mut found = Vec::from_iter(list(&mut cursor, None, Bounds::Whole));
    if found.is_empty() {
        cursor.at = 0;
    }
    // The last word outside brackets, which before a list is the name of its array or macro.
    let mut name = None;
    let mut is_in_brackets = false;
    while let Some(byte) = cursor.peek().filter(|_| found.len() <= MOST_SHADERS) {
        if cursor.comment().is_some() {
            continue;
        }
        let start = cursor.at;
        let mut ahead = cursor;
        let shader = match byte {
            b'{' if ahead.eat("{") => list(&mut ahead, name, Bounds::Whole),
            b'"' => string(&mut ahead, name),
            b'0'..=b'9' => list(&mut ahead, name, Bounds::Open),
            _ => None,
        };
        if shader.is_some() {
            found.extend(shader);
            cursor = ahead;
            continue;
        }
        cursor.at += 1;
        match byte {
            b'"' | b'\'' => _ = cursor.skip_string(byte, false),
            b'[' | b']' => is_in_brackets = byte == b'[',
            b';' => name = None,
            b'#' => skip_disabled(&mut cursor),
            b'0'..=b'9' => _ = cursor.eat_while(|byte| is_in_word(byte) || byte == b'\''),
            _ if is_in_word(byte) => {
                cursor.eat_while(is_in_word);
                let word = &text[start..cursor.at];
                if matches!(word, "R" | "LR" | "uR" | "UR" | "u8R") && cursor.eat("\"") {
                    skip_raw_string(&mut cursor);
                } else if !is_in_brackets {
                    name = Some(word);
                }
            }
            _ => {}
        }
    }
    found
}

/// Reads the list at the cursor, if it looks like a shader.
fn list(cursor: &mut Cursor<'_>, name: Option<&str>, bounds: Bounds) -> Option<Embedded> {
    skip_blanks(cursor);
    let span = cursor.at..cursor.at + Cursor::clone(cursor).eat_while(is_in_word).len();
    let mut list = List::default();
    if !list_begins_as_shader(&mut list, cursor) {
        return None;
    }
    list.read(cursor, usize::MAX);
    let is_long = list.bytes.len() > SHORTEST_MODULE;
    let is_closed = bounds == Bounds::Whole && matches!(cursor.peek(), None | Some(b'}'));
    let bytes = without_padding(list.bytes, list.width);
    let content = if is_closed && !list.has_named_magic {
        content(bytes)?
    } else if is_long && (is_closed || bounds == Bounds::Open) {
        if is_complete(&bytes) { content(bytes)? } else { Content::Skipped(Gap::PieceOfModule) }
    } else if bounds == Bounds::Whole && bytes.len() + elements_ahead(cursor) * list.width > SHORTEST_MODULE {
        Content::Skipped(Gap::NotOnlyNumbers)
    } else {
        return None;
    };
    Some(Embedded { name: name.map(str::to_owned), span: Some(span), content })
}

/// Counts the next elements of a list, whatever they are.
fn elements_ahead(cursor: &Cursor<'_>) -> usize {
    let rest = cursor.rest();
    let sample =
        rest[..rest.len().min(SAMPLE_BYTES)].split(|byte| b"};".contains(byte)).next().unwrap_or_default();
    sample.split(|&byte| byte == b',').filter(|element| !element.trim_ascii().is_empty()).count()
}

/// Reads the string literals at the cursor, if they look like a shader.
fn string(cursor: &mut Cursor<'_>, name: Option<&str>) -> Option<Embedded> {
    let span = cursor.at..cursor.at + 1;
    let mut bytes = Vec::new();
    if !string_begins_as_shader(&mut bytes, &mut Cursor::clone(cursor)) {
        return None;
    }
    bytes.clear();
    read_strings(cursor, &mut bytes, usize::MAX);
    // A message may begin with `DXBC` too, but it has no zero.
    if bytes.len() <= SHORTEST_MODULE || !bytes.contains(&0) {
        return None;
    }
    let is_closed = matches!(cursor.peek(), None | Some(b';' | b'}'));
    let bytes = without_padding(bytes, 1);
    let content =
        if is_closed || is_complete(&bytes) { content(bytes)? } else { Content::Skipped(Gap::PieceOfModule) };
    Some(Embedded { name: name.map(str::to_owned), span: Some(span), content })
}

fn content(bytes: Vec<u8>) -> Option<Content> {
    (bytes.len() >= SHORTEST_MODULE).then(|| match Format::from_magic(&bytes) {
        Some(format) => Content::Whole(format, bytes),
        None => bgfx::unwrap(&bytes),
    })
}

fn word_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// Where a module ends by its own account: at a container's stated size, or after SPIR-V's last instruction.
fn stated_length(bytes: &[u8]) -> Option<usize> {
    if Format::from_magic(bytes)? == Format::DxilContainer {
        return word_at(bytes, CONTAINER_SIZE_AT);
    }
    let mut end = SHORTEST_MODULE;
    while let Some(word_count @ 1..) = word_at(bytes, end).map(|first_word| first_word >> u16::BITS) {
        end += word_count * WORD;
    }
    Some(end)
}

fn is_complete(bytes: &[u8]) -> bool {
    match Format::from_magic(bytes) {
        Some(Format::SpirvBinary) => bytes.ends_with(&FUNCTION_END),
        _ => stated_length(bytes) == Some(bytes.len()),
    }
}

/// Drops the zeros that fill the last element, and the zero with which some converters end every array.
fn without_padding(mut bytes: Vec<u8>, width: usize) -> Vec<u8> {
    if Format::from_magic(&bytes).is_some() && bytes.len() % WORD == 1 {
        bytes.pop_if(|last| *last == 0);
    } else if width > WORD
        && let Some(length) = stated_length(&bytes)
        && bytes.get(length..).is_some_and(|rest| rest.len() < width && rest.iter().all(|&byte| byte == 0))
    {
        bytes.truncate(length);
    }
    bytes
}

/// After a `#`: steps over an `#if 0` to the end of its branch. DXC puts a listing there, which is not C.
fn skip_disabled(cursor: &mut Cursor<'_>) {
    let word = |cursor: &mut Cursor<'_>| {
        cursor.eat_while(|byte| matches!(byte, b' ' | b'\t'));
        cursor.eat_while(is_in_word).to_owned()
    };
    let mut depth = usize::from(word(cursor) == b"if" && is_never_true(*cursor));
    while depth > 0 && cursor.peek().is_some() {
        cursor.skip_line();
        cursor.skip_spaces();
        if cursor.eat("#") {
            match &word(cursor)[..] {
                b"if" | b"ifdef" | b"ifndef" => depth += 1,
                b"else" | b"elif" | b"elifdef" | b"elifndef" if depth == 1 => return,
                b"endif" => depth -= 1,
                _ => {}
            }
        }
    }
}

/// Whether the condition at the cursor is `0`, or `0 && …` with nothing that could make it true again.
fn is_never_true(mut cursor: Cursor<'_>) -> bool {
    let mut condition = Vec::new();
    while let Some(byte) = cursor.peek().filter(|byte| !matches!(byte, b'\n' | b'\r' | b'#')) {
        if cursor.comment().is_none() {
            cursor.at += 1;
            if !byte.is_ascii_whitespace() {
                condition.push(byte);
            }
        }
    }
    condition == b"0" || condition.starts_with(b"0&&") && !condition.iter().any(|byte| b"|?\\".contains(byte))
}

fn skip_raw_string(cursor: &mut Cursor<'_>) {
    let delimiter = cursor.skip_past(b"(");
    cursor.skip_past(&[b")", delimiter, b"\""].concat());
}
