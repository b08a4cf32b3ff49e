//! Lines and columns in one file.

use std::cell::OnceCell;
use std::ops::Range;

use shaderval_diagnostics::{Code, Diagnostic, Edit, Place, Side, TextEdit};
use shaderval_wgsl_syntax::{Inclusion, Module, Source, Span, is_line_break};

use super::allowed::{Allowance, after_empty_line, allow_comments};
use crate::finding::{Detail, Finding};

/// A file, with what is worked out only if it has a fault.
pub struct FileText<'a> {
    pub module: &'a Module,
    /// One for each inclusion, if a preprocessor made the text.
    originals: Vec<Original<'a>>,
    allowances: OnceCell<Vec<Allowance<'a>>>,
}

/// A text as its author wrote it.
struct Original<'a> {
    /// `None` for the file that is reported on.
    path: Option<&'a str>,
    text: &'a Source,
}

impl<'a> FileText<'a> {
    pub fn new(module: &'a Module, path: Option<&'a str>) -> Self {
        let Some(origins) = &module.origins else { return Self::written_as(module, &module.text, path) };
        let original = |inclusion: &'a Inclusion| Original {
            path: inclusion.path.as_deref().or(path),
            text: &inclusion.text,
        };
        Self {
            module,
            originals: origins.inclusions.iter().map(original).collect(),
            allowances: OnceCell::new(),
        }
    }

    /// For a module that has each byte where it is in `text`.
    pub fn written_as(module: &'a Module, text: &'a Source, path: Option<&'a str>) -> Self {
        Self { module, originals: vec![Original { path, text }], allowances: OnceCell::new() }
    }

    /// The inclusion that has some bytes of the module, and what they are there.
    fn original_of(&self, bytes: Range<usize>) -> (usize, Range<usize>) {
        match &self.module.origins {
            Some(origins) => origins.of(bytes),
            None => (0, bytes),
        }
    }

    pub fn place(&self, bytes: Range<usize>) -> Place {
        let (inclusion, bytes) = self.original_of(bytes);
        self.place_in(inclusion, bytes)
    }

    pub fn place_in(&self, inclusion: usize, bytes: Range<usize>) -> Place {
        let original = &self.originals[inclusion];
        Place { path: original.path.map(str::to_owned), ..original.text.line_index().place(bytes) }
    }

    /// Adds the directives that led to an inclusion, the outermost first.
    pub fn with_includers(&self, diagnostic: Diagnostic, inclusion: usize) -> Diagnostic {
        let Some(origins) = &self.module.origins else { return diagnostic };
        let includer = |inclusion: usize| origins.inclusions[inclusion].at.clone();
        let chain: Vec<_> =
            std::iter::successors(includer(inclusion), |&(outer, _)| includer(outer)).collect();
        chain.into_iter().rev().fold(diagnostic, |diagnostic, (outer, bytes)| {
            diagnostic.with_related("included through this", self.place_in(outer, bytes))
        })
    }

    pub fn inclusion_at(&self, bytes: Range<usize>) -> usize {
        self.original_of(bytes).0
    }

    /// The byte of the module that a place is at, if it is in this file.
    pub fn offset_of(&self, place: &Place) -> Option<usize> {
        let mut originals =
            self.originals.iter().enumerate().filter(|(_, original)| original.path == place.path.as_deref());
        originals.find_map(|(inclusion, original)| {
            let byte = original.text.line_index().offset(place.position?);
            self.module.origins.as_ref().map_or(Some(byte), |origins| origins.offset_of(inclusion, byte))
        })
    }

    pub fn replacement(&self, bytes: Range<usize>, text: String) -> TextEdit {
        let (inclusion, bytes) = self.original_of(bytes);
        let original = &self.originals[inclusion];
        let [start, end] = [bytes.start, bytes.end].map(|offset| original.text.line_index().position(offset));
        TextEdit { path: original.path.map(str::to_owned), start, end, text }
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
        let module = self.module;
        let directives = module.directives.iter().map(|directive| directive.span);
        let (at, text) =
            new_line(module, module.import_statements.iter().copied().chain(directives), directive);
        self.replacement(at..at, text)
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
    pub fn allows(&self, code: &Code, offset: impl FnOnce() -> Option<usize>) -> bool {
        let allowances = self.allowances();
        let offset = if allowances.is_empty() { None } else { offset() };
        offset.is_some_and(|offset| allowances.iter().any(|allowance| allowance.allows(code, offset)))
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

/// The byte at which to insert an import, and the text to insert.
pub fn new_import(module: &Module, statement: &str) -> (usize, String) {
    new_line(module, module.import_statements.iter().copied(), statement)
}

/// The same for any line. It goes after those of `leading` that come before all declarations, and outside every
/// condition. If there are none, it goes after the comment that heads the file.
fn new_line(module: &Module, leading: impl Iterator<Item = Span>, line: &str) -> (usize, String) {
    let text = module.text.as_str();
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let first_item = module.items.first().map_or(u32::MAX, |item| item.span.start);
    let Some(last) = leading.filter(|span| span.end <= first_item).max_by_key(|span| span.end) else {
        let header = &text[..module.bytes_of(Span::of(0)).start];
        let at = after_empty_line(header).filter(|&end| !header[end..].contains("*/"));
        return (at.unwrap_or(0), [line, line_break].concat());
    };
    let outermost =
        module.regions.iter().rfind(|region| region.parent.is_none() && region.span.contains(last.end - 1));
    let end = module.bytes_of(outermost.map_or(last, |region| region.span)).end;
    // A comment stays on the line that it is about.
    let rest_of_line = text[end..].split(is_line_break).next().unwrap_or_default();
    let at = if rest_of_line.trim_start().starts_with("//") { end + rest_of_line.len() } else { end };
    (at, [line_break, line].concat())
}
