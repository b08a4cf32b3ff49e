//! The valid WGSL that naga_oil refuses.
//!
//! It has naga write each module out as text, and puts that before the shader. What naga's writer would rename or leave
//! out is then lost, of which [`check`](crate::check) finds the part that needs types. It also replaces imported names in the text, without parsing it.

use rustc_hash::FxHashSet;
use shaderval_engine::Db;
use shaderval_options::Dialect;
use shaderval_wgsl_syntax::preprocessor::Flavour;
use shaderval_wgsl_syntax::{Item, ItemKind, Module, Span, Syntax, TokenKind};

use super::binding::Lead;
use super::forms::Form;
use super::items::{items, mentioned};
use super::scope::scope;
use crate::directives::missing_enable;
use crate::extensions::{Extension, Extensions};
use crate::finding::Finding;
use crate::predeclared::Predeclared;
use crate::preprocessed::all_branches;
use crate::shader::redeclaration;
use crate::words::Words;
use crate::{extension_uses, rules};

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
            .filter(|&name| {
                is_respelled(module.text_at(name)) && module.kind_at(name - 1) != TokenKind::Override
            })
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

/// The imported text goes before the file's first `#` line, and WGSL's directives cannot follow declarations.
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
    module.directives.iter().map(|directive| directive.span).filter(is_late).map(fault).collect()
}

/// naga_oil compiles each file alone. The other extensions serve only entry points, or come with another.
const OF_EACH_FILE: [Extension; 5] = [
    Extension::F16,
    Extension::Float64,
    Extension::Int16,
    Extension::BindingArray,
    Extension::CooperativeMatrix,
];

/// The names of WGSL that a declaration uses. `is_own` tells those that its file gives another meaning.
fn predeclared_in<'a>(
    module: &'a Module,
    item: &Item,
    is_own: impl Fn(&str) -> bool + 'a,
) -> impl Iterator<Item = (u32, &'static Predeclared)> + 'a {
    module.mentions_of(item).iter().filter_map(move |&token| {
        let name = module.text_at(token);
        Some((token, Predeclared::named(name, Dialect::Wgpu).filter(|_| !is_own(name))?))
    })
}

/// Whether the text that naga writes for an imported declaration may begin with this `enable`. It has no function's body.
fn may_bring(module: &Module, name: &str, extension: Extension) -> bool {
    let mut waiting = vec![name];
    let mut seen = FxHashSet::default();
    while let Some(name) = waiting.pop() {
        let is_named = |item: &&Item| item.name.is_some_and(|token| module.text_at(token) == name);
        let mut declarations = module.items.iter().filter(is_named).peekable();
        // What the module imports in its turn is not followed.
        if declarations.peek().is_none() && Predeclared::named(name, Dialect::Wgpu).is_none() {
            return true;
        }
        for item in declarations {
            let is_in_head = |token: u32| token < item.head().end;
            let mut uses = extension_uses::of_item(module, item, predeclared_in(module, item, |_| false));
            if uses.any(|(token, used)| used == extension && is_in_head(token)) {
                return true;
            }
            let mentions = module.mentions_of(item).iter().filter(|&&token| is_in_head(token));
            waiting.extend(mentions.map(|&token| module.text_at(token)).filter(|&name| seen.insert(name)));
        }
    }
    !module.errors.is_empty()
}

fn may_import_enable<'db>(db: &'db dyn Db, form: Form<'db>, extension: Extension) -> bool {
    let scope = scope(db, form);
    let mut is_brought = false;
    for way in scope.bindings.values().flat_map(|binding| &binding.ways) {
        way.lead.for_each_end(&mut Vec::new(), &mut |_, end| {
            if let Lead::Foreign(position, name) = end {
                let module = all_branches(db, scope.used[*position as usize].input(db), Flavour::NagaOil);
                is_brought |= may_bring(module, name, extension);
            }
        });
    }
    is_brought
}

/// The first use of each extension that the file itself does not enable. The checks let another file's `enable` count.
fn missing_enables<'db>(db: &'db dyn Db, form: Form<'db>) -> Vec<Finding> {
    let (module, items) = (form.parsed(db), items(db, form));
    let enables = module.directives.iter().filter(|directive| directive.kind == TokenKind::Enable);
    let words = enables.flat_map(|directive| &directive.words);
    let enabled = words.filter_map(|&word| Extension::named(module.text_of(word)));
    let mut settled: Extensions =
        enabled.chain(form.file(db).layout(db).implicit_extensions.iter()).collect();
    let is_own = |name: &str| items.by_name.contains_key(name) || items.imports_by_name.contains_key(name);
    let mut findings = Vec::new();
    for item in &module.items {
        for (token, extension) in extension_uses::of_item(module, item, predeclared_in(module, item, is_own))
        {
            let is_open = OF_EACH_FILE.contains(&extension) && !settled.contains(extension);
            if is_open && !may_import_enable(db, form, extension) {
                let finding = missing_enable(extension, token, module.text_at(token));
                findings.push(*finding.note("naga_oil wants it in each file that uses the extension"));
            }
            settled.insert(extension);
        }
    }
    findings
}

#[salsa::tracked]
pub fn faults<'db>(db: &'db dyn Db, form: Form<'db>) -> Vec<Finding> {
    let file = form.file(db);
    let mut findings =
        [import_faults(db, form), hidden_members(db, form), late_directives(db, form)].concat();
    if !file.is_composed(db) {
        findings.extend(module_faults(db, form));
    }
    // In the standard dialect, the checks refuse wgpu's extensions with or without `enable`.
    if file.layout(db).dialect == Dialect::Wgpu {
        findings.extend(missing_enables(db, form));
    }
    findings
}
