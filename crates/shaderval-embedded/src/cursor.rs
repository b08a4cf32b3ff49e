//! Steps over what C, JavaScript and Rust have in common.

use memchr::{memchr2, memmem};

/// A place in a text. It works on bytes, as all that it looks for is ASCII.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a [u8],
    pub at: usize,
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        Self { text, at }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    pub fn eat(&mut self, wanted: &str) -> bool {
        let is_there = self.rest().starts_with(wanted.as_bytes());
        self.at += if is_there { wanted.len() } else { 0 };
        is_there
    }

    pub fn eat_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !is_wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn skip_spaces(&mut self) {
        self.eat_while(|byte| byte.is_ascii_whitespace());
    }

    /// Moves past `end`, or to the end of the text. Returns what came before it.
    pub fn skip_past(&mut self, end: &[u8]) -> &'a [u8] {
        let rest = self.rest();
        let length = memmem::find(rest, end).unwrap_or(rest.len());
        self.at += rest.len().min(length + end.len());
        &rest[..length]
    }

    /// Moves to the end of the line.
    pub fn skip_line(&mut self) {
        self.at += memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
    }

    /// Steps over a comment, if one begins here. Returns the text within a block comment, and none for a line's.
    pub fn comment(&mut self) -> Option<&'a [u8]> {
        match self.rest() {
            [b'/', b'/', ..] => {
                self.skip_line();
                Some(&[])
            }
            [b'/', b'*', ..] => {
                self.at += 2;
                Some(self.skip_past(b"*/"))
            }
            _ => None,
        }
    }

    pub fn skip_spaces_and_comments(&mut self) {
        self.skip_spaces();
        while self.comment().is_some() {
            self.skip_spaces();
        }
    }

    /// Skips from within a string to just past its `quote`. Returns whether it has one: a string that may not span lines
    /// also ends with its line, so that a stray apostrophe does little harm.
    pub fn skip_string(&mut self, quote: u8, spans_lines: bool) -> bool {
        loop {
            match self.rest() {
                [] => return false,
                [b'\n' | b'\r', ..] if !spans_lines => return false,
                [b'\\', b'\r', b'\n', ..] => self.at += 3,
                [b'\\', _, ..] => self.at += 2,
                [byte, ..] => {
                    self.at += 1;
                    if *byte == quote {
                        return true;
                    }
                }
            }
        }
    }
}
