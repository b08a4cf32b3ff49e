//! Lines and columns in one file.

use std::cell::OnceCell;
use std::ops::Range;

use shaderval_diagnostics::text::LineIndex;
use shaderval_diagnostics::{Diagnostic, Edit, Place, Side, TextEdit};
use shaderval_wgsl_syntax::{Module, Span, is_line_break};

use super::allowed::{Allowance, after_empty_line, allow_comments};
use crate::finding::{Detail, Finding};

/// A file, with what is worked out only if it has a fault.
pub struct FileText<'a> {
    pub module: &'a Module,
    /// `None` for the file that is reported on.
    path: Option<&'a str>,
    lines: OnceCell<LineIndex<'a>>,
    allowances: OnceCell<Vec<Allowance<'a>>>,
}

impl<'a> FileText<'a> {
    pub fn new(module: &'a Module, path: Option<&'a str>) -> Self {
        Self { module, path, lines: OnceCell::new(), allowances: OnceCell::new() }
    }

    fn lines(&self) -> &LineIndex<'a> {
        self.lines.get_or_init(|| LineIndex::with_breaks(&self.module.text, is_line_break))
    }

    pub fn place(&self, bytes: Range<usize>) -> Place {
        Place { path: self.path.map(str::to_owned), ..self.lines().place(bytes) }
    }

    pub fn replacement(&self, bytes: Range<usize>, text: String) -> TextEdit {
        let [start, end] = [bytes.start, bytes.end].map(|offset| self.lines().position(offset));
        TextEdit { path: self.path.map(str::to_owned), start, end, text }
    }

    /// `bytes` are those of the edit's tokens.
    pub fn edit(&self, edit: &Edit<Span>, bytes: Range<usize>) -> TextEdit {
        let replaced = match edit.side {
            Side::Before => bytes.start..bytes.start,
            Side::Instead => bytes,
            Side::After => bytes.end..bytes.end,
        };
        self.replacement(replaced, edit.text.clone())
    }

    /// Adds a line after the imports and directives.
    pub fn new_directive(&self, directive: &str) -> TextEdit {
        let line_break = if self.module.text.contains("\r\n") { "\r\n" } else { "\n" };
        let at = directive_place(self.module);
        let begins_line = at == 0 || self.module.text[..at].ends_with('\n');
        self.replacement(
            at..at,
            if begins_line { [directive, line_break] } else { [line_break, directive] }.concat(),
        )
    }

    fn allowances(&self) -> &[Allowance<'a>] {
        self.allowances.get_or_init(|| allow_comments(self.module))
    }

    /// Whether a comment allows anything within these bytes.
    pub fn has_allowance_in(&self, bytes: &Range<usize>) -> bool {
        self.allowances()
            .iter()
            .any(|allowance| allowance.covered.start < bytes.end && bytes.start < allowance.covered.end)
    }

    /// Whether a comment allows a fault at this byte.
    pub fn allows(
        &self,
        code: &shaderval_diagnostics::Code,
        offset: impl FnOnce(&LineIndex<'a>) -> usize,
    ) -> bool {
        let allowances = self.allowances();
        !allowances.is_empty() && {
            let offset = offset(self.lines());
            allowances.iter().any(|allowance| allowance.allows(code, offset))
        }
    }

    /// For a finding that has all its places in this file, and needs nothing of the shader.
    pub fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        let bytes_of = |span| self.module.bytes_of(span);
        let place = |span| {
            let bytes = bytes_of(span);
            self.place(if span == finding.at { marked(finding, bytes) } else { bytes })
        };
        let fixes = finding.fixes.iter().map(|fix| fix.map(|edit| self.edit(edit, bytes_of(edit.at))));
        Diagnostic { fixes: fixes.collect(), ..finding.word(String::clone, place) }
    }
}

/// What is marked of a finding whose tokens have these bytes.
pub fn marked(finding: &Finding, bytes: Range<usize>) -> Range<usize> {
    if finding.detail == Detail::Gap { bytes.end..bytes.end } else { bytes }
}

/// The byte at which a new directive may stand: after the imports and directives, and outside every condition.
/// Failing those, it is after the comment that heads the file.
pub fn directive_place(module: &Module) -> usize {
    let directives = module.directives.iter().map(|directive| directive.span);
    let first_item = module.items.first().map_or(u32::MAX, |item| item.span.start);
    let leading =
        module.import_statements.iter().copied().chain(directives).filter(|span| span.end <= first_item);
    let Some(last) = leading.max_by_key(|span| span.end) else {
        let header = &module.text[..module.bytes_of(Span::of(0)).start];
        return after_empty_line(header).filter(|&end| !header[end..].contains("*/")).unwrap_or(0);
    };
    let outermost = module.regions.iter().find(|region| region.span.contains(last.end - 1));
    module.bytes_of(outermost.map_or(last, |region| region.span)).end
}
