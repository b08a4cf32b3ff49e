//! `// shaderval: allow(RULE, …)`, and the text that each such comment covers.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::{Code, Rule};
use shaderval_wgsl_syntax::{Module, Span, is_blank, is_line_break};

const MARKER: &str = "shaderval:";

/// One name in an `allow` comment, and the bytes that the comment covers.
pub struct Allowance<'a> {
    /// The name of a rule or of a code.
    pub name: &'a str,
    /// The offset of the name.
    pub offset: usize,
    pub covered: Range<usize>,
}

impl Allowance<'_> {
    pub fn allows(&self, code: &Code, offset: usize) -> bool {
        let is_named = |name| Rule::same_name(self.name, name);
        self.covered.contains(&offset) && (is_named(code.name) || is_named(code.rule.name))
    }
}

pub fn allow_comments(module: &Module) -> Vec<Allowance<'_>> {
    let text = module.text.as_str();
    let mut ends = None;
    let mut allowances = Vec::new();
    for (at, _) in text.match_indices(MARKER) {
        let Some(before) = text[..at].trim_end_matches([' ', '\t']).strip_suffix("//") else { continue };
        let Some(list) = text[at + MARKER.len()..].trim_start_matches([' ', '\t']).strip_prefix("allow(")
        else {
            continue;
        };
        let Some(length) = list.find(|c| c == ')' || c == '(' || is_line_break(c)) else { continue };
        if !list[length..].starts_with(')') {
            continue;
        }
        let covered = covered_by(module, before.len(), ends.get_or_insert_with(|| ends_by_start(module)));
        for name in list[..length].split(',').map(str::trim).filter(|name| !name.is_empty()) {
            let offset = name.as_ptr().addr() - text.as_ptr().addr();
            allowances.push(Allowance { name, offset, covered: covered.clone() });
        }
    }
    allowances
}

/// For each token, the end of the largest statement, declaration or conditional region that begins there.
fn ends_by_start(module: &Module) -> FxHashMap<u32, u32> {
    let statements = module.statements.values().map(|statement| statement.span);
    let items = module.items.iter().map(|item| item.span);
    let regions = module.regions.iter().map(|region| region.span);
    let imports = module.import_statements.iter().copied();
    let mut ends = FxHashMap::default();
    for span in statements.chain(items).chain(regions).chain(imports) {
        let end = ends.entry(span.start).or_insert(span.end);
        *end = span.end.max(*end);
    }
    ends
}

/// Where the first empty line in a text ends.
pub fn after_empty_line(text: &str) -> Option<usize> {
    let mut end = 0;
    let is_empty = |line: &&str| {
        end += line.len();
        line.ends_with('\n') && line.chars().all(is_blank)
    };
    text.split_inclusive('\n').find(is_empty).map(|_| end)
}

/// The bytes that the comment at `offset` covers.
fn covered_by(module: &Module, offset: usize, ends: &FxHashMap<u32, u32>) -> Range<usize> {
    let text = module.text.as_str();
    let line_start = |offset: usize| text[..offset].rfind(is_line_break).map_or(0, |at| at + 1);
    let start_of = |token| module.bytes_of(Span::of(token)).start;
    // After code, it covers what begins on its own line.
    let first = module.token_after(line_start(offset));
    if first == 0 && text.get(offset..start_of(first)).and_then(after_empty_line).is_some() {
        return 0..usize::MAX;
    }
    let start = start_of(first);
    let line_end = text[start..].find(is_line_break).map_or(text.len(), |length| start + length);
    let end = ends.get(&first).map_or(0, |&end| module.bytes_of(Span { start: first, end }).end);
    start..end.max(line_end)
}
