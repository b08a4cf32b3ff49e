//! A document's text, and the protocol's positions in it.

use std::ops::Range;

use lsp_types::{Position, TextDocumentContentChangeEvent};
use serde_json::Value;
use shaderval_diagnostics::text::LineIndex;

/// What a position's `character` counts.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The first of those that the editor offers.
    pub fn negotiate(offered: &Value) -> Self {
        let known =
            |name: &Value| [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|own| name == own.name());
        offered.as_array().into_iter().flatten().find_map(known).unwrap_or_default()
    }

    pub fn name(self) -> &'static str {
        ["utf-8", "utf-16", "utf-32"][self as usize]
    }

    pub fn length(self, text: &str) -> usize {
        match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
            Self::Utf32 => text.chars().count(),
        }
    }
}

/// Offsets count from after a byte-order mark, as the languages' do.
#[derive(Clone)]
pub struct Text {
    whole: String,
    line_starts: Vec<usize>,
    /// It has a character at which some language breaks a line, though the protocol does not.
    has_odd_breaks: bool,
    encoding: Encoding,
}

impl Text {
    pub fn new(whole: String, encoding: Encoding) -> Self {
        let bytes = whole.as_bytes();
        let has_odd_breaks = memchr::memchr2(0x0B, 0x0C, bytes).is_some()
            || ["\u{85}", "\u{2028}", "\u{2029}"].iter().any(|odd| whole.contains(odd));
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self {
            line_starts: [0].into_iter().chain(ends.map(|at| at + 1)).collect(),
            has_odd_breaks,
            whole,
            encoding,
        }
    }

    pub fn whole(&self) -> &str {
        &self.whole
    }

    pub fn body(&self) -> &str {
        self.whole.strip_prefix('\u{FEFF}').unwrap_or(&self.whole)
    }

    fn mark(&self) -> usize {
        self.whole.len() - self.body().len()
    }

    pub fn line_break(&self) -> &'static str {
        if self.whole.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// Past the end of a line is its end, and within a character is its start.
    fn whole_offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return self.whole.len() };
        let mut units = 0;
        let is_past = |c: char| {
            units += self.encoding.length(c.encode_utf8(&mut [0; 4]));
            units > position.character as usize || matches!(c, '\n' | '\r')
        };
        self.whole[start..].find(is_past).map_or(self.whole.len(), |length| start + length)
    }

    pub fn offset(&self, position: Position) -> usize {
        self.whole_offset(position).saturating_sub(self.mark())
    }

    /// Of a diagnostic's position, in a language whose lines end where `is_break` says.
    pub fn offset_of_fault(
        &self,
        position: shaderval_diagnostics::Position,
        is_break: Option<fn(char) -> bool>,
    ) -> usize {
        if let Some(is_break) = is_break.filter(|_| self.has_odd_breaks) {
            return LineIndex::with_breaks(self.body(), is_break).offset(position);
        }
        let start = self.offset(Position::new(position.line.saturating_sub(1), 0));
        let mut characters = self.body()[start..].char_indices();
        characters
            .nth(position.column.saturating_sub(1) as usize)
            .map_or(self.body().len(), |(at, _)| start + at)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.whole.floor_char_boundary(offset + self.mark());
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, self.encoding.length(&self.whole[self.line_starts[line]..offset]) as u32)
    }

    pub fn range(&self, span: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn span(&self, range: lsp_types::Range) -> Range<usize> {
        self.offset(range.start)..self.offset(range.end.max(range.start))
    }

    pub fn apply(&mut self, change: TextDocumentContentChangeEvent) {
        let span = change.range.map_or(0..self.whole.len(), |range| {
            self.whole_offset(range.start)..self.whole_offset(range.end.max(range.start))
        });
        self.whole.replace_range(span, &change.text);
        *self = Self::new(std::mem::take(&mut self.whole), self.encoding);
    }
}
