//! Modules in C and C++: lists of bytes or words that begin with a magic number, in braces or bare.

use memchr::memchr_iter;
use shaderval_diagnostics::Gap;
use shaderval_options::Format;

use crate::bgfx;
use crate::cursor::{Cursor, is_in_word};
use crate::found::{Content, Embedded, MOST_SHADERS};
use crate::magic::{MAGIC_BYTES, is_shader_binary};

/// That of SPIR-V's header, the shortest. Code that makes or recognises modules has shorter lists that start alike.
const SHORTEST_MODULE: usize = 20;

/// The numbers at the start of a list, as they lie in the memory of a little-endian machine.
#[derive(Default)]
struct List {
    bytes: Vec<u8>,
    /// Of an element. Every magic number fills its type, so the first element tells.
    width: usize,
}

impl List {
    /// Reads numbers and commas, until something else comes or it has `most` bytes.
    fn read(&mut self, cursor: &mut Cursor<'_>, most: usize) {
        while self.bytes.len() < most {
            cursor.skip_spaces_and_comments();
            let Some(value) = element(cursor) else { return };
            if self.bytes.is_empty() {
                self.width =
                    ((u64::BITS - value.leading_zeros()).div_ceil(u8::BITS) as usize).next_power_of_two();
            }
            self.bytes.extend_from_slice(&value.to_le_bytes()[..self.width]);
            cursor.skip_spaces_and_comments();
            if !cursor.eat(",") {
                return;
            }
        }
    }

    fn begins_as_shader(&mut self, cursor: &mut Cursor<'_>) -> bool {
        self.bytes.clear();
        self.read(cursor, MAGIC_BYTES);
        is_shader_binary(&self.bytes)
    }
}

/// An integer literal, perhaps negated, cast, or made a `std::byte`.
fn element(cursor: &mut Cursor<'_>) -> Option<u64> {
    if cursor.peek()?.is_ascii_digit() {
        return number(cursor);
    }
    let mut ahead = *cursor;
    let is_wrapped = ahead.eat("std::byte{") || ahead.eat("std::byte(");
    if ahead.eat("(") {
        ahead.eat_while(|byte| is_in_word(byte) || byte == b' ');
        ahead.eat(")").then(|| ahead.skip_spaces())?;
    }
    let is_negated = ahead.eat("-");
    let value = number(&mut ahead)?;
    if is_wrapped && !ahead.eat("}") && !ahead.eat(")") {
        return None;
    }
    *cursor = ahead;
    Some(if is_negated { value.wrapping_neg() } else { value })
}

fn number(cursor: &mut Cursor<'_>) -> Option<u64> {
    let mut ahead = *cursor;
    let (radix, rest) = match ahead.eat_while(|byte| is_in_word(byte) || matches!(byte, b'\'' | b'.')) {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'b' | b'B', rest @ ..] => (2, rest),
        whole @ [b'0', ..] => (8, whole),
        whole @ [b'1'..=b'9', ..] => (10, whole),
        _ => return None,
    };
    let digits = &rest[..=rest.iter().rposition(|byte| !b"uUlLzZ".contains(byte))?];
    let value = digits.iter().filter(|&&byte| byte != b'\'').try_fold(0u64, |value, &byte| {
        value.checked_mul(radix.into())?.checked_add(char::from(byte).to_digit(radix)?.into())
    })?;
    *cursor = ahead;
    Some(value)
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
    let mut list = List::default();
    // Braces within comments could make it read the same text again and again. The full reading does not.
    let mut bytes_read = 0;
    list.begins_as_shader(&mut top(text))
        || memchr_iter(b'{', text).any(|brace| {
            let mut cursor = Cursor::new(text, brace + 1);
            let is_shader = list.begins_as_shader(&mut cursor);
            bytes_read += cursor.at - brace;
            is_shader || bytes_read > 2 * text.len()
        })
}

pub fn find(text: &str) -> Vec<Embedded> {
    let mut found = Vec::from_iter(shader(&mut top(text.as_bytes()), None));
    let mut cursor = Cursor::new(text.as_bytes(), 0);
    // The last word outside brackets, which before a list is the array's name.
    let mut name = None;
    let mut is_in_brackets = false;
    while let Some(byte) = cursor.peek().filter(|_| found.len() <= MOST_SHADERS) {
        if cursor.comment().is_some() {
            continue;
        }
        let start = cursor.at;
        cursor.at += 1;
        match byte {
            b'{' => found.extend(shader(&mut cursor, name)),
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

/// Reads the list at the cursor, if it is a shader.
fn shader(cursor: &mut Cursor<'_>, name: Option<&str>) -> Option<Embedded> {
    cursor.skip_spaces_and_comments();
    let span = cursor.at..cursor.at + Cursor::clone(cursor).eat_while(is_in_word).len();
    let mut list = List::default();
    if !list.begins_as_shader(cursor) {
        return None;
    }
    list.read(cursor, usize::MAX);
    let mut bytes = Some(list.bytes).filter(|bytes| bytes.len() >= SHORTEST_MODULE)?;
    let content = match Format::from_magic(&bytes) {
        _ if !matches!(cursor.peek(), None | Some(b'}')) => Content::Skipped(Gap::NotOnlyNumbers),
        Some(format) => {
            // Some converters end every array with a zero, as if it were a string.
            if bytes.len() % size_of::<u32>() == 1 {
                bytes.pop_if(|last| *last == 0);
            }
            Content::Whole(format, bytes)
        }
        None => bgfx::unwrap(&bytes),
    };
    Some(Embedded { name: name.map(str::to_owned), span: Some(span), content })
}

/// After a `#`: steps over an `#if 0` to the end of its branch. DXC puts a listing there, which is not C.
fn skip_disabled(cursor: &mut Cursor<'_>) {
    let word = |cursor: &mut Cursor<'_>| {
        cursor.eat_while(|byte| matches!(byte, b' ' | b'\t'));
        cursor.eat_while(is_in_word).to_owned()
    };
    let mut depth = usize::from(word(cursor) == b"if" && word(cursor) == b"0");
    while depth > 0 && cursor.peek().is_some() {
        cursor.skip_line();
        cursor.skip_spaces();
        if cursor.eat("#") {
            match &word(cursor)[..] {
                b"if" | b"ifdef" | b"ifndef" => depth += 1,
                b"else" | b"elif" if depth == 1 => return,
                b"endif" => depth -= 1,
                _ => {}
            }
        }
    }
}

fn skip_raw_string(cursor: &mut Cursor<'_>) {
    let delimiter = cursor.skip_past(b"(");
    cursor.skip_past(&[b")", delimiter, b"\""].concat());
}
