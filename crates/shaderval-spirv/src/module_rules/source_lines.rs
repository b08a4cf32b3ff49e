//! Checks lines and columns against the source text that a module embeds.

use rustc_hash::FxHashMap;
use shaderval_spirv_syntax::{DebugOp, Index};

use super::extended_sets::debug_op;
use super::prelude::*;

rules! {
    language: Spirv, spec: "NonSemantic.Shader.DebugInfo";

    /// A range of lines and columns does not end before it starts, and lies within the source's text, if the
    /// module holds that.
    DEBUG_LINE = "debug-line", codes: {
        /// A range does not end on a line before its first.
        LINES_REVERSED = "lines-reversed";
        /// A range within a line does not end in a column before its first.
        COLUMNS_REVERSED = "columns-reversed";
        /// A line is within the source's text.
        NO_SUCH_LINE = "no-such-line";
        /// A column is within its line.
        NO_SUCH_COLUMN = "no-such-column";
    };
}

/// The lengths of the lines of each source text that debug information embeds.
pub struct SourceLines<'m> {
    module: &'m Module,
    /// For each DebugSource, the length of each line with its end; none if there is no text.
    lengths: FxHashMap<Index, Vec<u32>>,
}

impl<'m> SourceLines<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module, lengths: FxHashMap::default() }
    }

    /// The argument `source` is followed by a line and a column, or by a range of each.
    pub fn check(&mut self, inst: Node<'m>, source: usize, is_range: bool) -> Checked {
        let number = |n| if inst.arg(n).exists() { inst.arg(n).word(0) } else { inst.word(n) };
        let [line, last_line, column, last_column] =
            if is_range { [1, 2, 3, 4] } else { [1, 1, 2, 2] }.map(|n| number(source + n));
        ensure!(
            line <= last_line,
            LINES_REVERSED,
            "the range ends on line {}, before it starts on line {}",
            last_line,
            line
        );
        ensure!(
            line < last_line || column <= last_column,
            COLUMNS_REVERSED,
            "the range ends in column {}, before it starts in column {}",
            last_column,
            column
        );
        let module = self.module;
        let source = inst.arg(source);
        let lengths = self.lengths.entry(source.index()).or_insert_with(|| measure(module, source));
        if lengths.is_empty() || line == 0 {
            return Ok(());
        }
        for (line, column) in [(last_line, last_column), (line, column)] {
            let Some(&length) = lengths.get(line as usize - 1) else {
                fail!(NO_SUCH_LINE, "there is no line {}: the source has {}", line, lengths.len());
            };
            ensure!(
                column <= length,
                NO_SUCH_COLUMN,
                "there is no column {}: line {} has {}",
                column,
                line,
                length
            );
        }
        Ok(())
    }
}

fn measure(module: &Module, source: Node<'_>) -> Vec<u32> {
    if source.arg(3).op() != Op::String {
        return Vec::new();
    }
    let later =
        module.each(&module.binary.debug[module.binary.debug.partition_point(|&at| at <= source.index())..]);
    let continued =
        later.take_while(|&inst| debug_op(inst) == Some(DebugOp::SourceContinued)).map(|inst| inst.arg(2));
    let mut lengths = vec![1];
    for text in [source.arg(3)].into_iter().chain(continued).filter(|text| text.op() == Op::String) {
        for (n, line) in text.string(0).split('\n').enumerate() {
            match lengths.last_mut() {
                Some(last) if n == 0 => *last += line.len() as u32,
                _ => lengths.push(line.len() as u32 + 1),
            }
        }
    }
    // An empty text stands for none.
    if lengths == [1] { Vec::new() } else { lengths }
}
