//! Where each byte of a preprocessed text came from.

use std::ops::Range;
use std::sync::Arc;

use crate::directive_error::DirectiveError;
use crate::source::Source;

/// A file, as one directive pastes it.
#[derive(Clone, Debug)]
pub struct Inclusion {
    /// `None` for the file that was preprocessed.
    pub path: Option<Arc<str>>,
    pub text: Arc<Source>,
    /// The inclusion that has that directive, and its bytes there.
    pub at: Option<(usize, Range<usize>)>,
}

/// A stretch of the preprocessed text that comes from one place.
#[derive(Clone, Debug, Hash)]
pub struct Piece {
    /// Where the piece starts in the preprocessed text.
    pub start: usize,
    pub inclusion: usize,
    /// The piece's bytes in the inclusion's text.
    pub bytes: Range<usize>,
    /// What stands in place of those bytes.
    pub replacement: Option<Box<str>>,
}

/// Leads from a preprocessed text back to the files that it was made from.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    pub inclusions: Vec<Inclusion>,
    /// The pieces of the text, in order. None is empty.
    pub pieces: Vec<Piece>,
    /// The directives' errors. With any, the text is not the one that the engine would compile.
    pub errors: Vec<DirectiveError>,
}

impl Origins {
    pub(crate) fn text_of<'a>(&'a self, piece: &'a Piece) -> &'a str {
        piece
            .replacement
            .as_deref()
            .unwrap_or_else(|| &self.inclusions[piece.inclusion].text[piece.bytes.clone()])
    }

    fn piece_at(&self, offset: usize) -> &Piece {
        &self.pieces[self.pieces.partition_point(|piece| piece.start <= offset).saturating_sub(1)]
    }

    /// The inclusion that some bytes begin in, and what they are there. An empty range belongs to the byte before it.
    pub fn of(&self, bytes: Range<usize>) -> (usize, Range<usize>) {
        if self.pieces.is_empty() {
            return (0, 0..0);
        }
        let last = self.piece_at(bytes.end.saturating_sub(1));
        let first = if bytes.is_empty() { last } else { self.piece_at(bytes.start) };
        let inside = |piece: &Piece, offset: usize| {
            let moved = piece.bytes.start + (offset - piece.start);
            piece.replacement.is_none().then_some(moved.min(piece.bytes.end))
        };
        let end = inside(last, bytes.end).unwrap_or(last.bytes.end);
        let start =
            if bytes.is_empty() { end } else { inside(first, bytes.start).unwrap_or(first.bytes.start) };
        (first.inclusion, start..if last.inclusion == first.inclusion { end } else { first.bytes.end })
    }

    /// Whether any of the files has this word, in any branch.
    pub fn has_word(&self, word: &str) -> bool {
        let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
        let is_in = |text: &str| {
            let is_whole = |at: usize| {
                !text[..at].ends_with(is_word_part) && !text[at + word.len()..].starts_with(is_word_part)
            };
            text.match_indices(word).any(|(at, _)| is_whole(at))
        };
        self.inclusions.iter().any(|file| is_in(&file.text))
    }

    /// Where a byte of an inclusion is in the preprocessed text.
    pub fn offset_of(&self, inclusion: usize, byte: usize) -> Option<usize> {
        let piece =
            self.pieces.iter().find(|piece| piece.inclusion == inclusion && piece.bytes.contains(&byte))?;
        Some(piece.start + if piece.replacement.is_some() { 0 } else { byte - piece.bytes.start })
    }
}
