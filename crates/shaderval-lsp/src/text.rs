//! A document's text, and the protocol's positions in it.

use std::cell::OnceCell;
use std::ops::Range;

use lsp_types::{Position, TextDocumentContentChangeEvent};
use serde_json::Value;

/// The bytes between the marks of a [`Ruler`].
const BLOCK: usize = 128;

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
        let known = |name: &Value| {
            [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|known| name == known.name())
        };
        offered.as_array().into_iter().flatten().find_map(known).unwrap_or_default()
    }

    pub fn name(self) -> &'static str {
        ["utf-8", "utf-16", "utf-32"][self as usize]
    }

    /// The units that a byte of UTF-8 adds. A character's first byte adds all of them, unless bytes are counted.
    fn units(self, byte: u8) -> usize {
        const CONTINUES: usize = 1;
        const FOUR_BYTES: usize = 4;
        match (self, byte.leading_ones() as usize) {
            (Self::Utf8, _) => 1,
            (_, CONTINUES) => 0,
            (Self::Utf16, FOUR_BYTES) => 2,
            _ => 1,
        }
    }

    fn length(self, bytes: &[u8]) -> usize {
        bytes.iter().map(|&byte| self.units(byte)).sum()
    }
}

/// Counts the units before any byte of a text, in time that does not grow with a line's length.
#[derive(Clone)]
struct Ruler {
    encoding: Encoding,
    /// The units before each block.
    marks: Vec<usize>,
}

impl Ruler {
    fn new(text: &str, encoding: Encoding) -> Self {
        let mut marks = vec![0];
        for block in text.as_bytes().chunks(BLOCK) {
            marks.push(
                marks[marks.len() - 1] + if block.is_ascii() { block.len() } else { encoding.length(block) },
            );
        }
        Self { encoding, marks }
    }

    fn units_before(&self, text: &str, offset: usize) -> usize {
        self.marks[offset / BLOCK] + self.encoding.length(&text.as_bytes()[offset - offset % BLOCK..offset])
    }

    /// The start of the character that is this many units after `start`, or else the end of the text.
    fn advance(&self, text: &str, start: usize, units: usize) -> usize {
        let wanted = self.units_before(text, start) + units;
        let block = self.marks.partition_point(|&mark| mark <= wanted) - 1;
        let mut counted = self.marks[block];
        let is_past = |&offset: &usize| {
            counted += self.encoding.units(text.as_bytes()[offset]);
            counted > wanted
        };
        (block * BLOCK..text.len())
            .find(is_past)
            .map_or(text.len(), |offset| text.floor_char_boundary(offset))
    }
}

/// Offsets count from after a byte-order mark, as the languages' do.
#[derive(Clone)]
pub struct Text {
    whole: String,
    line_starts: Vec<usize>,
    /// It has a character at which some language breaks a line, though the protocol does not.
    has_odd_breaks: bool,
    /// Where the language's lines start, if the text has a line break that editors do not count.
    odd_line_starts: OnceCell<Vec<usize>>,
    units: Ruler,
    /// Diagnostics count characters.
    characters: Ruler,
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
            odd_line_starts: OnceCell::new(),
            units: Ruler::new(&whole, encoding),
            characters: Ruler::new(&whole, Encoding::Utf32),
            whole,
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

    /// Past the end of a line is its end, and within a character is its start.
    fn whole_offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return self.whole.len() };
        let next = self.line_starts.get(position.line as usize + 1);
        let end = next.map_or(self.whole.len(), |&next| {
            start + self.whole[start..next].trim_end_matches(['\r', '\n']).len()
        });
        self.units.advance(&self.whole, start, position.character as usize).min(end)
    }

    pub fn offset(&self, position: Position) -> usize {
        self.whole_offset(position).saturating_sub(self.mark())
    }

    /// The offset of a diagnostic's position, in a language whose lines end where `is_break` says.
    pub fn offset_of_fault(
        &self,
        position: shaderval_diagnostics::Position,
        is_break: Option<fn(char) -> bool>,
    ) -> usize {
        let line_starts = match is_break.filter(|_| self.has_odd_breaks) {
            Some(is_break) => self.odd_line_starts.get_or_init(|| {
                let breaks = self
                    .whole
                    .match_indices(is_break)
                    .filter(|&(at, _)| !self.whole[at..].starts_with("\r\n"));
                [0].into_iter().chain(breaks.map(|(at, line_break)| at + line_break.len())).collect()
            }),
            None => &self.line_starts,
        };
        let start = line_starts
            .get(position.line.saturating_sub(1) as usize)
            .map_or(self.whole.len(), |&start| start.max(self.mark()));
        self.characters.advance(&self.whole, start, position.column.saturating_sub(1) as usize) - self.mark()
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.whole.floor_char_boundary(offset + self.mark());
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let [start, end] =
            [self.line_starts[line], offset].map(|offset| self.units.units_before(&self.whole, offset));
        Position::new(line as u32, (end - start) as u32)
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
        *self = Self::new(std::mem::take(&mut self.whole), self.units.encoding);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_on_a_long_line_count_each_encodings_units() {
        let line = "aé😀".repeat(200);
        type Width = fn(char) -> usize;
        let widths: [(_, Width); 3] =
            [(Encoding::Utf8, char::len_utf8), (Encoding::Utf16, char::len_utf16), (Encoding::Utf32, |_| 1)];
        for (encoding, width) in widths {
            let text = Text::new(format!("\r\n{line}\r\nb"), encoding);
            let mut character = 0;
            for ((offset, c), column) in line.char_indices().zip(1..) {
                let position = Position::new(1, character);
                assert_eq!((text.position(2 + offset), text.offset(position)), (position, 2 + offset));
                assert_eq!(
                    text.offset_of_fault(shaderval_diagnostics::Position { line: 2, column }, None),
                    2 + offset
                );
                character += width(c) as u32;
            }
            assert_eq!(text.offset(Position::new(1, u32::MAX)), 2 + line.len());
        }
    }
}
