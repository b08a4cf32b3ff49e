//! What a reader finds.

use std::ops::Range;

use shaderval_diagnostics::Gap;
use shaderval_options::Format;

/// The most shaders in one file. A reader stops after one more, so that its caller can tell.
pub const MOST_SHADERS: usize = 65_536;

/// A shader inside another file.
#[derive(Debug, PartialEq, Eq)]
pub struct Embedded {
    /// The name of the array, or of what the literal is assigned to.
    pub name: Option<String>,
    /// Where it begins in the text of its file. `None` in a binary file.
    pub span: Option<Range<usize>>,
    pub content: Content,
}

/// What was found for one embedded shader.
#[derive(Debug, PartialEq, Eq)]
pub enum Content {
    /// A module, or the text in a wrapper.
    Whole(Format, Vec<u8>),
    /// WGSL, with its escapes resolved.
    Literal(String, SourceMap),
    Skipped(Gap),
    /// The wrapper is damaged, for this reason.
    Damaged(String),
}

/// Leads from a literal's value back to its file.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// Where each run of text without an escape starts: in the value, and in the file.
    runs: Vec<(usize, usize)>,
}

impl SourceMap {
    pub(crate) fn start_run(&mut self, in_value: usize, in_file: usize) {
        self.runs.push((in_value, in_file));
    }

    pub fn offset_in_file(&self, in_value: usize) -> usize {
        let begun = &self.runs[..self.runs.partition_point(|&(start, _)| start <= in_value)];
        begun.last().map_or(0, |&(start, in_file)| in_file + in_value - start)
    }
}
