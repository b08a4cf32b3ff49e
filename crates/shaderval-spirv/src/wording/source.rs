//! From an instruction to its line in the original source, by OpLine or by DebugLine.

use rustc_hash::FxHashMap;
use shaderval_diagnostics::SourceLine;
use shaderval_diagnostics::text::LineIndex;
use shaderval_spirv_syntax::{DebugOp, ExtendedSet, Index, Op};

use crate::module::{InFile, Module, Node};

/// Words of a path that are read.
const LONGEST_PATH: usize = 1024;

/// Finds the line of source that an instruction comes from.
pub struct Sources<'m> {
    /// The instructions that set or end the current line, in order.
    changes: Vec<Node<'m>>,
    /// The instructions that set or end the current scope, in order.
    scopes: Vec<Node<'m>>,
}

pub fn debug_op(node: Node<'_>) -> Option<DebugOp> {
    node.extended().filter(|(set, _)| *set == ExtendedSet::ShaderDebugInfo).map(|(_, number)| DebugOp(number))
}

pub fn string(node: Node<'_>) -> Option<String> {
    (node.op() == Op::String).then(|| node.string(0))
}

impl<'m> Sources<'m> {
    pub fn new(module: &'m Module) -> Self {
        let changes_line = |node: &Node<'_>| {
            matches!(node.op(), Op::Line | Op::NoLine | Op::FunctionEnd)
                || node.class().is_terminator
                || matches!(debug_op(*node), Some(DebugOp::Line | DebugOp::NoLine))
        };
        let all = (!module.binary.debug.is_empty()).then(|| module.globals().chain(module.code()));
        let changes_scope =
            |node: &Node<'_>| matches!(debug_op(*node), Some(DebugOp::Scope | DebugOp::NoScope));
        let mut sources = Self { changes: Vec::new(), scopes: Vec::new() };
        for node in all.into_iter().flatten() {
            if changes_line(&node) {
                sources.changes.push(node);
            }
            if node.class().is_terminator || changes_scope(&node) {
                sources.scopes.push(node);
            }
        }
        sources
    }

    /// The DebugScope that holds for an instruction.
    pub fn scope_of(&self, index: Index) -> Option<Node<'m>> {
        let last = *self.scopes[..self.scopes.partition_point(|scope| scope.index() < index)].last()?;
        (debug_op(last) == Some(DebugOp::Scope)).then_some(last)
    }

    pub fn line_of(&self, index: Index) -> Option<SourceLine> {
        let last = *self.changes[..self.changes.partition_point(|change| change.index() < index)].last()?;
        let (file, line, column) = match debug_op(last) {
            Some(DebugOp::Line) if debug_op(last.arg(2)) == Some(DebugOp::Source) => {
                (last.arg(2).arg(2), last.arg(3).u32()?, last.arg(5).u32()?)
            }
            _ if last.op() == Op::Line => (last.arg(0), last.word(1), last.word(2)),
            _ => return None,
        };
        source_line(file, line, column)
    }
}

/// `file` is the OpString of a path.
pub fn source_line(file: Node<'_>, line: u32, column: u32) -> Option<SourceLine> {
    let path = (file.arg_count() <= LONGEST_PATH).then(|| string(file))??;
    Some(SourceLine { path, line, column: (column > 0).then_some(column), excerpt: None })
}

/// The source text that a module embeds, by path.
pub struct SourceTexts(FxHashMap<String, String>);

impl SourceTexts {
    pub fn new(module: &Module) -> Self {
        let mut texts = Vec::<(String, String)>::new();
        for node in module.globals() {
            let (path, text) = match (node.op(), debug_op(node)) {
                (Op::Source, _) => (Some(string(node.arg(2))), Some(node.string(3))),
                (Op::SourceContinued, _) => (None, Some(node.string(0))),
                (_, Some(DebugOp::Source)) => (Some(string(node.arg(2))), string(node.arg(3))),
                (_, Some(DebugOp::SourceContinued)) => (None, string(node.arg(2))),
                _ => continue,
            };
            texts.extend(path.map(|path| (path.unwrap_or_default(), String::new())));
            if let (Some((_, whole)), Some(text)) = (texts.last_mut(), text) {
                *whole += &text;
            }
        }
        Self(texts.into_iter().filter(|(_, text)| !text.is_empty()).collect())
    }

    pub fn fill_excerpts<'p>(&self, sources: impl Iterator<Item = &'p mut SourceLine>) {
        let lines: FxHashMap<_, _> = self.0.iter().map(|(path, text)| (path, Numbered::new(text))).collect();
        for source in sources {
            source.excerpt = lines
                .get(&source.path)
                .and_then(|text| text.index.excerpt(text.physical(source.line), source.column));
        }
    }
}

/// Text whose `#line` directives renumber it, as the preamble that glslang adds does.
struct Numbered<'a> {
    index: LineIndex<'a>,
    /// The number that a directive gives the next line, and that line's real number; in order of the first.
    directives: Vec<(u32, u32)>,
}

impl<'a> Numbered<'a> {
    fn new(text: &'a str) -> Self {
        let number = |line: &str| line.strip_prefix("#line ")?.trim().parse().ok();
        let mut directives: Vec<_> =
            text.lines().zip(2..).filter_map(|(line, next)| Some((number(line)?, next))).collect();
        directives.sort_unstable();
        Self { index: LineIndex::new(text), directives }
    }

    fn physical(&self, line: u32) -> u32 {
        let applying = self.directives[..self.directives.partition_point(|&(first, _)| first <= line)].last();
        applying.map_or(line, |&(first, real)| real.saturating_add(line - first))
    }
}
