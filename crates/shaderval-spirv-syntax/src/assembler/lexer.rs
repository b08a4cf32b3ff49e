//! Assembly text to tokens: quoted strings, and runs of anything else between white space.

use std::ops::Range;

/// A word, a number or a string of the assembly.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// A string keeps its quotes and escapes.
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_opcode(self) -> bool {
        matches!(self.text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
    }

    /// The bytes of a string that is closed.
    pub fn string(self) -> Option<Vec<u8>> {
        // A line break inside a string is the same however the file was saved.
        let text = self.text.strip_prefix('"')?.replace("\r\n", "\n");
        let mut bytes = Vec::new();
        let mut rest = text.bytes();
        loop {
            match rest.next()? {
                b'"' => return rest.next().is_none().then_some(bytes),
                b'\\' => bytes.push(rest.next()?),
                byte => bytes.push(byte),
            }
        }
    }
}

/// Whether an instruction begins with the first of these tokens.
pub fn begins_instruction(tokens: &[Token<'_>]) -> bool {
    match tokens {
        [first, ..] if first.is_opcode() => true,
        [first, second, ..] => first.text.starts_with('%') && second.text == "=",
        _ => false,
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        if byte == b';' {
            at += bytes[at..].iter().take_while(|&&byte| byte != b'\n' && byte != b'\r').count();
        } else if byte.is_ascii_whitespace() {
            at += 1;
        } else {
            let start = at;
            at = end_of_token(bytes, start);
            tokens.push(Token { text: &text[start..at], start });
        }
    }
    tokens
}

fn end_of_token(bytes: &[u8], start: usize) -> usize {
    let mut at = start;
    let mut is_quoted = false;
    // `OpUnknown(21, 4)` is one token.
    let mut in_parentheses = bytes[start..].starts_with(b"OpUnknown(");
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' if is_quoted => at += 1,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b')' => in_parentheses = false,
            b' ' if in_parentheses => {}
            _ if byte == b';' || byte.is_ascii_whitespace() => break,
            _ => {}
        }
        at += 1;
    }
    at.min(bytes.len())
}
