//! A text that knows where its lines are.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use shaderval_diagnostics::text::{LineIndex, LineTable};

/// Whether a character ends a line in WGSL.
pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Its lines are found once, when they are first asked for, however many roots and permutations report on it.
#[derive(Debug, Default)]
pub struct Source {
    text: String,
    lines: OnceLock<LineTable>,
}

impl Source {
    pub fn new(text: String) -> Arc<Self> {
        Arc::new(Self { text, lines: OnceLock::new() })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn line_index(&self) -> LineIndex<'_> {
        LineIndex::with_table(
            &self.text,
            self.lines.get_or_init(|| LineTable::new(&self.text, is_line_break)),
        )
    }
}

impl Deref for Source {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}
