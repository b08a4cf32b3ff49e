//! Marked literals in the scripts of a page.

use memchr::memchr_iter;

use crate::cursor::Cursor;
use crate::found::{Embedded, MOST_SHADERS};
use crate::script;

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
            cursor.skip_past(b">");
            // A browser too ends the script here, even within a string.
            let rest = cursor.rest();
            let length = memchr_iter(b'<', rest).find(|&at| begins_with(&rest[at..], "</script"));
            let script = cursor.at..cursor.at + length.unwrap_or(rest.len());
            cursor.at = script.end;
            found.extend(script::find_within(text, script));
        }
    }
    found
}
