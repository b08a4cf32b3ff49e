//! Marked literals in the scripts of a page.

use memchr::memchr_iter;

use crate::cursor::Cursor;
use crate::found::{Embedded, MOST_SHADERS};
use crate::{literal, script};

fn begins_with(text: &[u8], tag: &str) -> bool {
    text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
}

pub fn find(text: &str) -> Vec<Embedded> {
    let mut found = Vec::new();
    let mut cursor = Cursor::new(text.as_bytes(), 0);
    while cursor.peek().is_some() && found.len() <= MOST_SHADERS {
        cursor.skip_past(b"<");
        if cursor.eat("!--") {
            cursor.skip_past(b"-->");
        } else if begins_with(cursor.rest(), "script") {
            skip_attributes(&mut cursor);
            // A browser too ends the script here, even within a string.
            let rest = cursor.rest();
            let length = memchr_iter(b'<', rest).find(|&at| begins_with(&rest[at..], "</script"));
            let script = cursor.at..cursor.at + length.unwrap_or(rest.len());
            cursor.at = script.end;
            if literal::may_hold_shaders(&text.as_bytes()[script.clone()]) {
                found.extend(script::find_within(text, script));
            }
        }
    }
    found
}

/// Moves past the end of a tag. The value of an attribute may have a `>`.
fn skip_attributes(cursor: &mut Cursor<'_>) {
    while let Some(byte) = cursor.peek() {
        cursor.at += 1;
        match byte {
            b'>' => return,
            b'"' | b'\'' => _ = cursor.skip_past(&[byte]),
            _ => {}
        }
    }
}
