//! The bytes that C's lists of numbers and its string literals stand for.

use crate::cursor::{Cursor, is_in_word};

/// The most casts, macros and parentheses around one number.
const MOST_WRAPPERS: usize = 4;
/// The headers of SPIR-V give its magic number these names.
const MAGIC_NAMES: [&str; 2] = ["SpvMagicNumber", "spv::MagicNumber"];
const SPIRV_MAGIC: u64 = 0x0723_0203;

/// Steps over spaces, comments, and the backslashes that continue a macro's line.
pub fn skip_blanks(cursor: &mut Cursor<'_>) {
    cursor.skip_spaces_and_comments();
    while cursor.eat("\\\n") || cursor.eat("\\\r") {
        cursor.skip_spaces_and_comments();
    }
}

/// The numbers at the start of a list, as they lie in the memory of a little-endian machine.
#[derive(Default)]
pub struct List {
    pub bytes: Vec<u8>,
    /// The size of an element. Every magic number fills its type, so the first element tells.
    pub width: usize,
    /// Whether the magic number is given by its name, as in code that writes a module.
    pub has_named_magic: bool,
}

impl List {
    /// Reads numbers and commas, until something else comes or it has `most` bytes.
    pub fn read(&mut self, cursor: &mut Cursor<'_>, most: usize) {
        while self.bytes.len() < most {
            skip_blanks(cursor);
            let is_first = self.bytes.is_empty();
            if is_first {
                self.has_named_magic = MAGIC_NAMES.iter().any(|name| cursor.eat(name));
            }
            let value = if is_first && self.has_named_magic { Some(SPIRV_MAGIC) } else { element(cursor) };
            let Some(value) = value else { return };
            if is_first {
                self.width =
                    ((u64::BITS - value.leading_zeros()).div_ceil(u8::BITS) as usize).next_power_of_two();
            }
            self.bytes.extend_from_slice(&value.to_le_bytes()[..self.width]);
            skip_blanks(cursor);
            if !cursor.eat(",") {
                return;
            }
        }
    }
}

/// A number or a character, perhaps within casts, parentheses, or macros such as `UINT32_C`.
fn element(cursor: &mut Cursor<'_>) -> Option<u64> {
    if cursor.peek()?.is_ascii_digit() {
        return number(cursor);
    }
    let mut ahead = *cursor;
    let mut open = 0;
    for _ in 0..MOST_WRAPPERS {
        if let Some(value) = signed_literal(&mut ahead) {
            for _ in 0..open {
                ahead.skip_spaces();
                (ahead.eat(")") || ahead.eat("}")).then_some(())?;
            }
            *cursor = ahead;
            return Some(value);
        }
        if !eat_c_cast(&mut ahead) {
            // A brace with no type before it opens a list of its own.
            let is_named = eat_type(&mut ahead);
            (ahead.eat("(") || is_named && ahead.eat("{")).then_some(())?;
            open += 1;
        }
        ahead.skip_spaces();
    }
    None
}

/// Steps over a name such as `unsigned char`, `std::byte` or `static_cast<uint8_t>`.
fn eat_type(cursor: &mut Cursor<'_>) -> bool {
    let is_name = cursor.peek().is_some_and(|byte| !byte.is_ascii_digit());
    is_name && !cursor.eat_while(|byte| is_in_word(byte) || b" :<>".contains(&byte)).is_empty()
}

fn eat_c_cast(cursor: &mut Cursor<'_>) -> bool {
    let mut ahead = *cursor;
    let is_cast = ahead.eat("(") && {
        ahead.skip_spaces();
        eat_type(&mut ahead) && ahead.eat(")")
    };
    if is_cast {
        *cursor = ahead;
    }
    is_cast
}

fn signed_literal(cursor: &mut Cursor<'_>) -> Option<u64> {
    let mut ahead = *cursor;
    let value = if ahead.eat("'") {
        character(&mut ahead).filter(|_| ahead.eat("'"))?.into()
    } else if ahead.eat("-") {
        number(&mut ahead)?.wrapping_neg()
    } else {
        number(&mut ahead)?
    };
    *cursor = ahead;
    Some(value)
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
    let value = value_of(&rest[..=rest.iter().rposition(|byte| !b"uUlLzZ".contains(byte))?], radix)?;
    *cursor = ahead;
    Some(value)
}

fn value_of(digits: &[u8], radix: u32) -> Option<u64> {
    digits.iter().filter(|&&byte| byte != b'\'').try_fold(0u64, |value, &byte| {
        value.checked_mul(radix.into())?.checked_add(char::from(byte).to_digit(radix)?.into())
    })
}

/// One byte of a string or a character literal, plain or escaped.
fn character(cursor: &mut Cursor<'_>) -> Option<u8> {
    let is_escaped = cursor.eat("\\");
    let first = cursor.peek().filter(|byte| !matches!(byte, b'\n' | b'\r'))?;
    cursor.at += 1;
    match first {
        _ if !is_escaped => Some(first),
        b'x' => value_of(cursor.eat_while(|byte| byte.is_ascii_hexdigit()), 16)?.try_into().ok(),
        b'0'..=b'7' => {
            cursor.at -= 1;
            let rest = cursor.rest();
            let length = rest.iter().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
            cursor.at += length;
            value_of(&rest[..length], 8)?.try_into().ok()
        }
        // The bytes 7 to 13 have letters, in this order.
        _ => Some(
            b"abtnvfr".iter().zip(7..).find(|(letter, _)| **letter == first).map_or(first, |(_, byte)| byte),
        ),
    }
}

/// Appends the string literals that begin at the cursor and stand side by side, until `bytes` has `most`.
pub fn read_strings(cursor: &mut Cursor<'_>, bytes: &mut Vec<u8>, most: usize) {
    while cursor.eat("\"") {
        while !cursor.eat("\"") {
            if cursor.eat("\\\r\n") || cursor.eat("\\\n") {
                continue;
            }
            let Some(byte) = character(cursor).filter(|_| bytes.len() < most) else { return };
            bytes.push(byte);
        }
        skip_blanks(cursor);
    }
}
