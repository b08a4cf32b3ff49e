//! Text as people save it, and places in it.

use std::borrow::Cow;
use std::ops::Range;

use crate::place::{Excerpt, Place, Position};

/// Decodes UTF-8, or UTF-16 that has a byte-order mark, and drops the mark. The error names the cause.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    const ADVICE: &str = "save the file as UTF-8, or as UTF-16 with a byte-order mark";
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(format!(
            "line {} is not {} text; {ADVICE}",
            1 + before.matches('\n').count(),
            encoding.name()
        ));
    }
    // No format that is read may begin so, and its own error would not say why.
    if text.chars().take(2).any(|character| character == '\0') {
        return Err(format!("the text begins with zero bytes; {ADVICE}"));
    }
    Ok(text)
}

/// Turns byte offsets into lines and columns, in time that does not grow with a line's length.
pub struct LineIndex<'a> {
    text: &'a str,
    table: Cow<'a, LineTable>,
}

/// What a [`LineIndex`] has found out about its text.
#[derive(Clone, Debug)]
pub struct LineTable {
    line_starts: Vec<u32>,
    /// The number of characters before each block of `BLOCK` bytes.
    characters_before: Vec<u32>,
}

const BLOCK: usize = 256;

/// Bytes of a long line that are shown on each side of the mark's start.
const CONTEXT: usize = 100;

fn count_characters(bytes: &[u8]) -> u32 {
    let continues_a_character = |byte: u8| matches!(byte, 0x80..=0xBF);
    bytes.iter().filter(|&&byte| !continues_a_character(byte)).count() as u32
}

/// Visits the first bytes of LF, VT, FF, CR, NEL, and the line and paragraph separators, in order. Lines are short, so
/// this is quicker than a search for each.
fn for_each_possible_break(bytes: &[u8], mut visit: impl FnMut(usize)) {
    const WIDTH: usize = size_of::<u128>();
    let is_first = |byte: u8| (byte.wrapping_sub(b'\n') <= b'\r' - b'\n') | (byte == 0xC2) | (byte == 0xE2);
    let (chunks, rest) = bytes.as_chunks::<WIDTH>();
    for (chunk, start) in chunks.iter().zip((0..).step_by(WIDTH)) {
        let mut firsts = u128::from_le_bytes(std::array::from_fn(|at| u8::from(is_first(chunk[at]))));
        while firsts != 0 {
            visit(start + (firsts.trailing_zeros() / u8::BITS) as usize);
            firsts &= firsts - 1;
        }
    }
    (bytes.len() - rest.len()..bytes.len()).filter(|&at| is_first(bytes[at])).for_each(visit);
}

impl LineTable {
    /// `is_break` is as for [`LineIndex::with_breaks`].
    pub fn new(text: &str, is_break: impl Fn(char) -> bool) -> Self {
        let mut line_starts = vec![0];
        for_each_possible_break(text.as_bytes(), |at| {
            let found = text[at..].chars().next().filter(|&c| is_break(c) && !text[at..].starts_with("\r\n"));
            line_starts.extend(found.map(|c| (at + c.len_utf8()) as u32));
        });
        let mut characters_before = vec![0];
        for block in text.as_bytes().chunks(BLOCK) {
            let count = if block.is_ascii() { block.len() as u32 } else { count_characters(block) };
            characters_before.push(characters_before[characters_before.len() - 1] + count);
        }
        Self { line_starts, characters_before }
    }
}

impl<'a> LineIndex<'a> {
    /// Lines end with LF, CRLF or CR.
    pub fn new(text: &'a str) -> Self {
        Self::with_breaks(text, |c| matches!(c, '\n' | '\r'))
    }

    /// Lines end with those of Unicode's line breaks that `is_break` accepts; CRLF counts once.
    pub fn with_breaks(text: &'a str, is_break: impl Fn(char) -> bool) -> Self {
        Self { text, table: Cow::Owned(LineTable::new(text, is_break)) }
    }

    /// `table` is that of the text.
    pub fn with_table(text: &'a str, table: &'a LineTable) -> Self {
        Self { text, table: Cow::Borrowed(table) }
    }

    fn characters(&self, offset: usize) -> u32 {
        let block = offset / BLOCK;
        self.table.characters_before[block] + count_characters(&self.text.as_bytes()[block * BLOCK..offset])
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.table.line_starts.partition_point(|&start| start as usize <= offset);
        let start = self.table.line_starts[line - 1] as usize;
        Position { line: line as u32, column: 1 + self.characters(offset) - self.characters(start) }
    }

    /// The inverse of [`Self::position`].
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.line(position.line) else { return self.text.len() };
        let wanted = self.characters(line.start).saturating_add(position.column.saturating_sub(1));
        let block = self.table.characters_before.partition_point(|&before| before <= wanted) - 1;
        let start = self.text.ceil_char_boundary(block * BLOCK);
        let found =
            self.text[start..].char_indices().nth((wanted - self.table.characters_before[block]) as usize);
        found.map_or(line.end, |(at, _)| line.end.min(start + at))
    }

    /// The bytes of a line, without its break.
    fn line(&self, line: u32) -> Option<Range<usize>> {
        let start = *self.table.line_starts.get(line.checked_sub(1)? as usize)? as usize;
        let Some(&next) = self.table.line_starts.get(line as usize) else {
            return Some(start..self.text.len());
        };
        let whole = &self.text[start..next as usize];
        let without_break = whole.strip_suffix("\r\n").or_else(|| whole.strip_suffix(|_: char| true))?;
        Some(start..start + without_break.len())
    }

    /// The place of a range of bytes, with its first line as the excerpt.
    pub fn place(&self, span: Range<usize>) -> Place {
        let position = self.position(span.start);
        let excerpt = self.line(position.line).map(|line| {
            let mark = span.start.saturating_sub(line.start)..span.end.saturating_sub(line.start);
            Excerpt::new(&self.text[line], mark)
        });
        Place { position: Some(position), excerpt, ..Place::default() }
    }

    /// A line that debug information names, marked from `column`, or else whole.
    pub fn excerpt(&self, line: u32, column: Option<u32>) -> Option<Excerpt> {
        let text = &self.text[self.line(line)?];
        let indent = text.len() - text.trim_start().len();
        let start = column.and_then(|column| Some(text.floor_char_boundary(column.checked_sub(1)? as usize)));
        let end = text.trim_end().len();
        Some(Excerpt::new(text, start.filter(|&start| start < end).unwrap_or(0).max(indent)..end))
    }
}

impl Excerpt {
    /// Clips `line` around the marked bytes.
    pub fn new(line: &str, mark: Range<usize>) -> Self {
        let mark_start = line.floor_char_boundary(mark.start);
        let start = if line.len() <= 2 * CONTEXT { 0 } else { mark_start.saturating_sub(CONTEXT) };
        let end = line.ceil_char_boundary(start + 2 * CONTEXT);
        let start = line.floor_char_boundary(start);
        let ellipsis = |clipped| if clipped { "…" } else { "" };
        let prefix = ellipsis(start > 0);
        let shifted = |offset: usize| (offset - start + prefix.len()) as u32;
        Self {
            text: [prefix, &line[start..end], ellipsis(end < line.len())].concat(),
            mark: shifted(mark_start)..shifted(line.ceil_char_boundary(mark.end).clamp(mark_start, end)),
        }
    }

    /// Marks all of `line`.
    pub fn whole(line: &str) -> Self {
        Self::new(line, 0..line.len())
    }
}

/// Replaces what a terminal would act on, or reorder text by, with a visible escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => safe.push_str("    "),
            c if is_unsafe(c) => safe.extend(c.escape_default()),
            c => safe.push(c),
        }
    }
    Cow::Owned(safe)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "fn é() {}";
        let units = |to_bytes: fn(u16) -> [u8; 2], bom: &str| -> Vec<u8> {
            bom.encode_utf16().chain(text.encode_utf16()).flat_map(to_bytes).collect()
        };
        assert_eq!(decode(text.as_bytes()).unwrap(), text);
        assert_eq!(decode(format!("\u{FEFF}{text}").as_bytes()).unwrap(), text);
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(decode(&units(to_bytes, "\u{FEFF}")).unwrap(), text);
            assert!(decode(&units(to_bytes, "")).unwrap_err().contains("UTF-16 with a byte-order mark"));
        }
        assert!(decode(b"\0f\0n").unwrap_err().contains("zero bytes"));
        assert!(decode(b"a\nb\xE9").unwrap_err().starts_with("line 2 "));
    }

    #[test]
    fn columns_count_characters_and_long_lines_are_clipped() {
        let text = format!("a\r\n{}here{}\rz", "π".repeat(1000), "x".repeat(1000));
        let index = LineIndex::new(&text);
        let place = index.place(2003..2007);
        assert_eq!(place.position, Some(Position { line: 2, column: 1001 }));
        let excerpt = place.excerpt.unwrap();
        assert_eq!(&excerpt.text[excerpt.mark.start as usize..excerpt.mark.end as usize], "here");
        assert!(excerpt.text.len() < 220);
        assert_eq!(index.position(text.len()), Position { line: 3, column: 2 });
        for (at, _) in text.char_indices().filter(|&(_, character)| character != '\n') {
            assert_eq!(index.offset(index.position(at)), at);
        }
        assert_eq!(index.offset(Position { line: 1, column: 900 }), 1);
    }

    #[test]
    fn each_break_ends_a_line_at_any_offset() {
        for (length, line_break) in
            (0..40).zip(["\n", "\r\n", "\r", "\u{85}", "\u{2028}"].into_iter().cycle())
        {
            let text = format!("{}©…{line_break}b", "a".repeat(length));
            let index = LineIndex::with_breaks(&text, |c| c.is_control() || c == '\u{2028}');
            assert_eq!(index.position(text.len()), Position { line: 2, column: 2 });
        }
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(printable("a\x1b[2J\u{202E}\n"), "a\\u{1b}[2J\\u{202e}\\n");
    }
}
