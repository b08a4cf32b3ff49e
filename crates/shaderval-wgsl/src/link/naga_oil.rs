//! The valid WGSL that naga_oil refuses.
//!
//! It has naga write each module out as text, and puts that before the shader. What naga's writer would rename or leave
//! out is then lost. It also replaces imported names in the text, without parsing it.

use shaderval_engine::Db;
use shaderval_wgsl_syntax::{Item, ItemKind, Span, Syntax, TokenKind};

use super::forms::Form;
use super::items::{items, mentioned};
use super::scope::scope;
use crate::finding::Finding;
use crate::rules;
use crate::shader::redeclaration;

/// naga_oil refuses an import that comes after its use, and even one import that stands twice.
fn import_faults<'db>(db: &'db dyn Db, form: Form<'db>) -> Vec<Finding> {
    let (module, items, mentioned) = (form.parsed(db), items(db, form), mentioned(db, form));
    let mut findings = Vec::new();
    let mut is_seen = vec![false; module.names.len()];
    for &token in &module.mentions {
        let is_new = !std::mem::replace(&mut is_seen[module.name_at(token).get()], true);
        let Some(names) = is_new.then(|| mentioned.get(module.text_at(token))).flatten() else { continue };
        let giving = items.imports_named(&names[0]).filter(|(_, import)| import.path.len() + names.len() > 2);
        let mut tokens = giving.map(|(position, _)| module.imports[position as usize].token());
        let Some(import) = tokens.next() else { continue };
        findings.extend(tokens.next().map(|second| redeclaration(&names[0], second, import)));
        if import > token {
            let finding = fault!(rules::LATE_IMPORT @ Span::of(import), "this import comes after its use");
            findings.push(*finding.related("used here", Span::of(token)));
        }
    }
    findings
}

/// Whether naga's writer changes a name even if more letters follow it.
fn is_respelled(name: &str) -> bool {
    !name.is_ascii() || name.contains("__")
}

/// naga's writer ends a name with `_` exactly if that ends in a digit, or is reserved.
fn has_unstable_end(name: &str) -> bool {
    let has_digit_last = |name: &str| name.ends_with(|last: char| last.is_ascii_digit());
    let is_reserved = |stem: &str| {
        shaderval_wgsl_syntax::parse(stem.to_owned(), Syntax::Wgsl).kind_at(0) != TokenKind::Identifier
            || crate::naga::is_keyword(stem)
    };
    name.strip_suffix('_').map_or(has_digit_last(name), |stem| !has_digit_last(stem) && !is_reserved(stem))
}

fn members(item: &Item) -> impl Iterator<Item = u32> {
    let fields = if let ItemKind::Struct(fields) = &item.kind { &fields[..] } else { &[] };
    fields.iter().map(|field| field.name)
}

/// What cannot be written out of a module and read back.
fn module_faults<'db>(db: &'db dyn Db, form: Form<'db>) -> Vec<Finding> {
    let (module, items) = (form.parsed(db), items(db, form));
    let mut findings = Vec::new();
    for item in &module.items {
        let is_renamed =
            |&member: &u32| is_respelled(module.text_at(member)) || has_unstable_end(module.text_at(member));
        for name in item
            .name
            .filter(|&name| is_respelled(module.text_at(name)))
            .into_iter()
            .chain(members(item).filter(is_renamed))
        {
            let finding = fault!(
                rules::RENAMED_IN_MODULE @ Span::of(name),
                "naga would rename `{}`, so naga_oil cannot import this module",
                module.text_at(name)
            );
            findings
                .push(*finding.hint("use ASCII with no double `_`, and end a member's name with a letter"));
        }
        if let ItemKind::Alias(ty) = item.kind {
            let first = module.expressions[ty].span.start;
            let target = module.text_at(first);
            let is_declared =
                items.named(target).next().is_some() || items.imports_by_name.contains_key(target);
            if module.kind_at(first) == TokenKind::Identifier && !is_declared {
                let finding = fault!(rules::ALIAS_IN_MODULE @ item.name_span(), "naga_oil cannot import a module that has this alias");
                findings.push(*finding.hint("write the type itself wherever the alias stands"));
            }
        }
    }
    findings
}

/// An imported name is replaced where a member is declared, but not after a period.
fn hidden_members<'db>(db: &'db dyn Db, form: Form<'db>) -> Vec<Finding> {
    let (module, items) = (form.parsed(db), items(db, form));
    let is_accessed = |name: &str| {
        (1..module.tokens.len() as u32)
            .any(|token| module.kind_at(token - 1) == TokenKind::Period && module.text_at(token) == name)
    };
    let is_hidden = |&member: &u32| {
        items.imports_by_name.contains_key(module.text_at(member)) && is_accessed(module.text_at(member))
    };
    let fault = |member| {
        let finding = fault!(
            rules::MEMBER_NAMED_AS_IMPORT @ Span::of(member),
            "naga_oil takes the member `{}` for the import of that name",
            module.text_at(member)
        );
        *finding.hint("rename the member, or give the import another name with `as`")
    };
    module.items.iter().flat_map(members).filter(is_hidden).map(fault).collect()
}

/// The imported text goes before the shader's first `#` line, and WGSL's directives cannot follow declarations.
fn late_directives<'db>(db: &'db dyn Db, form: Form<'db>) -> Vec<Finding> {
    let module = form.parsed(db);
    let Some(origins) = module.origins.as_ref().filter(|origins| origins.inclusions.len() == 1) else {
        return Vec::new();
    };
    let is_late = |span: &Span| {
        let (_, written) = origins.of(module.bytes_of(*span));
        let mut before = origins.inclusions[0].text[..written.start].lines();
        before.any(|line| line.trim_start().starts_with('#')) && !scope(db, form).used.is_empty()
    };
    let fault = |span| {
        let finding = fault!(rules::DIRECTIVE_AFTER_IMPORTS @ span, "naga_oil puts the imported declarations before this");
        *finding.hint("move it above the first line that begins with `#`")
    };
    let enables = module.directives.iter().filter(|directive| directive.kind == TokenKind::Enable);
    enables.map(|directive| directive.span).filter(is_late).map(fault).collect()
}

pub fn faults<'db>(db: &'db dyn Db, form: Form<'db>, is_root: bool) -> Vec<Finding> {
    let of_role = if is_root { late_directives(db, form) } else { module_faults(db, form) };
    [import_faults(db, form), hidden_members(db, form), of_role].concat()
}

/// Whether the file has a fault as a module. One that has directives is looked at anyway.
pub fn may_have_faults<'db>(db: &'db dyn Db, form: Form<'db>) -> bool {
    !faults(db, form, false).is_empty()
}
