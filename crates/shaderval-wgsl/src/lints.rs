//! What a file declares and never uses.
//!
//! They read the file with all its branches, so a use under any condition counts, and no permutation is linked.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::{Code, Diagnostic, Place, Rule};
use shaderval_options::Options;
use shaderval_wgsl_syntax::{Item, ItemKind, Module, Problem, Source, Span, TokenKind, Visibility};

use crate::check;
use crate::link::is_resource;
use crate::report::{FileText, allow_comments};

rules! {
    language: Wgsl, spec: "";

    /// A local, or a module's variable that is no resource, is used.
    ///
    /// This and the other `unused-` rules are off in `check` until `--warn` or `--deny` names them. They pass over a
    /// name that begins with `_`.
    pub UNUSED_VARIABLE = "unused-variable", severity: Warning;

    /// A parameter is used. It is off until `--warn` or `--deny` names it.
    pub UNUSED_PARAMETER = "unused-parameter", severity: Warning;

    /// In a file that has an entry point, one of them reaches each function. It is off until `--warn` or `--deny`
    /// names it.
    pub UNUSED_FUNCTION = "unused-function", severity: Warning;

    /// In a file that has an entry point, one of them reaches each resource. It is off until `--warn` or `--deny`
    /// names it.
    pub UNUSED_BINDING = "unused-binding", severity: Warning;

    /// Each name that a file imports is used there. It is off until `--warn` or `--deny` names it.
    pub UNUSED_IMPORT = "unused-import", severity: Warning;

    /// A `// shaderval: allow(…)` comment names rules that there are. It is off until `--warn` or `--deny` names it.
    pub UNKNOWN_ALLOW = "unknown-allow", severity: Warning;
}

/// A lint that was found, with its words.
pub struct Lint {
    pub code: &'static Code,
    pub bytes: Range<usize>,
    pub message: String,
}

/// Runs the lints that the options name.
pub fn asked_for(module: &Module, options: &Options) -> Vec<Diagnostic> {
    if options.lints.is_empty() { Vec::new() } else { asked_in(module, &module.text, true, options) }
}

/// The same, for a module that has each byte where it is in `text`.
pub fn asked_in(module: &Module, text: &Source, is_closed: bool, options: &Options) -> Vec<Diagnostic> {
    let file = FileText::written_as(module, text, None);
    let diagnostic = |Lint { code, bytes, message }| {
        let item = module.item_from(module.token_after(bytes.start)).filter(|item| item.function().is_some());
        let function = item.map(|item| module.text_of(item.name_span()).to_owned());
        Diagnostic::new(code, message, Place { function, ..file.place(bytes) })
    };
    find(module, is_closed)
        .into_iter()
        .filter(|lint| options.lints.contains(lint.code.name))
        .map(diagnostic)
        .collect()
}

/// Finds the lints, in the order of the text. There are none if a syntax error may hide a use. Unless the module
/// `is_closed`, files that it includes may use its declarations.
pub fn find(module: &Module, is_closed: bool) -> Vec<Lint> {
    if module.errors.iter().any(|error| error.problem != Problem::Redeclaration) {
        return Vec::new();
    }
    let unused = unused_locals(module)
        .chain(unreached_items(module).filter(|_| is_closed))
        .chain(unused_imports(module));
    let lint = |(code, token): (&'static Code, u32)| {
        let bytes = module.segments(token).pop()?;
        let name = &module.text[bytes.clone()];
        (!name.starts_with('_')).then(|| Lint { code, message: format!("`{name}` is never used"), bytes })
    };
    let mut lints: Vec<_> = unused.filter_map(lint).collect();
    let allowances = allow_comments(module);
    for allowance in allowances.iter().filter(|allowance| Rule::matching(allowance.name).next().is_none()) {
        let bytes = allowance.offset..allowance.offset + allowance.name.len();
        lints.push(Lint {
            code: &UNKNOWN_ALLOW,
            bytes,
            message: format!("no rule is named `{}`", allowance.name),
        });
    }
    lints.retain(|lint| !allowances.iter().any(|allowance| allowance.allows(lint.code, lint.bytes.start)));
    lints.sort_by_key(|lint| lint.bytes.start);
    lints
}

/// The names in an item that may mean something outside it. Of a path, that is the first.
fn names_in<'a>(module: &'a Module, item: &'a Item) -> impl Iterator<Item = &'a str> {
    // Where a condition takes a local away, its name means the module's declaration.
    let conditional = if item.inner_regions.is_empty() { Span::default() } else { item.span };
    let is_local_use = |&token: &u32| module.local_at(token).is_some_and(|local| local.token != token);
    let tokens = module
        .mentions_of(item)
        .iter()
        .copied()
        .chain((conditional.start..conditional.end).filter(is_local_use));
    tokens.filter_map(|token| Some(&module.text[module.segments(token).first()?.clone()]))
}

fn unused_locals(module: &Module) -> impl Iterator<Item = (&'static Code, u32)> {
    let mut unused = Vec::new();
    for (item, function) in module.items.iter().filter_map(|item| Some((item, item.function()?))) {
        let uses =
            (item.span.start..item.span.end).filter_map(|token| Some((token, module.local_at(token)?)));
        let uses: Vec<_> = uses.filter(|(token, local)| local.token != *token).collect();
        let used: FxHashSet<_> = uses.iter().map(|(_, local)| local.first).collect();
        // Where a condition takes a local away, its uses mean the one that it hid.
        let conditional = uses.iter().filter(|(_, local)| module.region_around(local.token) != item.region);
        let uncertain: FxHashSet<_> = conditional.map(|&(token, _)| module.name_at(token)).collect();
        for local in module.locals_of(function) {
            if !used.contains(&local.first) && !uncertain.contains(&module.name_at(local.token)) {
                let code =
                    if local.token < function.body_start { &UNUSED_PARAMETER } else { &UNUSED_VARIABLE };
                unused.push((code, local.token));
            }
        }
    }
    unused.into_iter()
}

/// A file with no entry point is a library, and other files may use all that it declares.
fn unreached_items(module: &Module) -> impl Iterator<Item = (&'static Code, u32)> {
    let is_entry_point = |item: &&Item| check::is_entry_point(module, item);
    let mut unreached = FxHashMap::<_, Vec<_>>::default();
    let mut waiting: Vec<_> = module.items.iter().filter(is_entry_point).collect();
    let is_library = waiting.is_empty();
    for item in module.items.iter().filter(|item| !is_library && !is_entry_point(item)) {
        match item.name.filter(|_| item.visibility != Visibility::Public) {
            Some(name) => unreached.entry(module.text_at(name)).or_default().push(item),
            None => waiting.push(item),
        }
    }
    while let Some(item) = waiting.pop() {
        waiting.extend(names_in(module, item).filter_map(|name| unreached.remove(name)).flatten());
    }
    let code = |item: &Item| match &item.kind {
        ItemKind::Function(_) => Some(&UNUSED_FUNCTION),
        ItemKind::Value(_) if is_resource(module, item) => Some(&UNUSED_BINDING),
        ItemKind::Value(declaration) if declaration.keyword == TokenKind::Var => Some(&UNUSED_VARIABLE),
        _ => None,
    };
    unreached
        .into_values()
        .flatten()
        .filter_map(|item| code(item).zip(item.name))
        .collect::<Vec<_>>()
        .into_iter()
}

fn unused_imports(module: &Module) -> impl Iterator<Item = (&'static Code, u32)> {
    let items = module.items.iter().filter(|_| !module.imports.is_empty());
    let used: FxHashSet<_> = items.flat_map(|item| names_in(module, item)).collect();
    let unused = module
        .imports
        .iter()
        .filter(move |import| !import.is_public && !used.contains(module.imported_name(import)));
    unused.map(|import| (&UNUSED_IMPORT, import.token()))
}
