//! Splits LLVM's text into tokens.

use crate::error::{Read, Unreadable};

/// A token is its text: a word with its sigil, a string with its quotes, or one sign. It is empty at the end.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    pub token: &'a str,
    pub at: usize,
    pub begins_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Self { text, token: "", at: 0, begins_line: true };
        lexer.bump();
        lexer
    }

    /// Returns the token that it passes.
    pub fn bump(&mut self) -> &'a str {
        let (bytes, passed) = (self.text.as_bytes(), self.token);
        let end_of = |from: usize, ends: fn(u8) -> bool| {
            bytes[from..].iter().position(|&byte| ends(byte)).map_or(bytes.len(), |length| from + length)
        };
        (self.at, self.begins_line) = (self.at + passed.len(), passed.is_empty());
        while let Some(&byte) = bytes.get(self.at).filter(|byte| byte.is_ascii_whitespace() || **byte == b';')
        {
            self.begins_line |= matches!(byte, b'\n' | b'\r');
            self.at = if byte == b';' {
                end_of(self.at, |byte| matches!(byte, b'\n' | b'\r'))
            } else {
                self.at + 1
            };
        }
        self.begins_line |= self.at == bytes.len();
        let start = self.at + usize::from(matches!(bytes.get(self.at), Some(b'@' | b'%' | b'!' | b'#')));
        let mut end = end_of(start, |byte| {
            !byte.is_ascii_alphanumeric()
                && !matches!(byte, b'.' | b'_' | b'$' | b'-' | b'+' | b'\\' | 0x80..)
        });
        if bytes.get(end) == Some(&b'"') {
            end = bytes.len().min(end_of(end + 1, |byte| byte == b'"') + 1);
        }
        end += usize::from(end < bytes.len() && (end == self.at || bytes[end] == b':'));
        self.token = &self.text[self.at..end];
        passed
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.token == token && !self.bump().is_empty()
    }

    pub fn expect(&mut self, token: &str) -> Read<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Read<T> {
        self.token.parse().map_err(|_| self.expected("a number")).inspect(|_| _ = self.bump())
    }

    pub fn skip_line(&mut self) {
        self.skip_line_of(self.at);
    }

    /// Goes to the first line that begins after `start`.
    pub fn skip_line_of(&mut self, start: usize) {
        while !self.token.is_empty() && (self.at == start || !self.begins_line) {
            self.bump();
        }
    }

    pub fn error(&self, cause: String) -> Unreadable {
        Unreadable { at: Some(self.at), ..cause.into() }
    }

    pub fn expected(&self, what: &str) -> Unreadable {
        self.error(if self.token.is_empty() {
            format!("expected {what}, but the file ends")
        } else {
            format!("expected {what}, but found `{:.40}`", self.token)
        })
    }
}
