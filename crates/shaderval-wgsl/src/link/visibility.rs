//! The rules of "Visibility" and of wildcards that hold for a file as a whole, whichever of its names are used.

use shaderval_diagnostics::Severity;
use shaderval_engine::Db;
use shaderval_wgsl_syntax::{ExpressionKind, Import, Item, ItemKind, Module, Span, TokenKind, Visibility};

use super::binding::{Lead, Source};
use super::definitions::Asker;
use super::files::File;
use super::forms::Form;
use super::items::{ImportOutline, items, marks_public};
use super::paths::Paths;
use super::scope::scope;
use crate::check::is_entry_point;
use crate::filters::Level;
use crate::finding::Finding;
use crate::predeclared::Predeclared;
use crate::rules;
use crate::words::Words;

/// An alias that leads through more than this many others is not followed, as they may be a cycle.
const MOST_ALIASES: usize = 64;

pub fn is_resource(module: &Module, item: &Item) -> bool {
    item.attributes.iter().any(|attribute| module.text_at(attribute.name) == "binding")
}

/// Whether the host must bind it or give it a value.
pub fn needs_host(module: &Module, item: &Item) -> bool {
    let ItemKind::Value(declaration) = &item.kind else { return false };
    is_resource(module, item)
        || declaration.keyword == TokenKind::Override && declaration.initializer.is_none()
}

/// Whether a file has anything that these rules are about.
pub fn may_apply(module: &Module) -> bool {
    let is_private = |item: &Item| item.visibility == Visibility::Private;
    let is_alias = |item: &Item| matches!(item.kind, ItemKind::Alias(_));
    let is_interface = |item: &Item| is_entry_point(module, item) || is_resource(module, item);
    module.is_wildcardable
        || !module.wildcards.is_empty()
        || module.items.iter().any(|item| is_private(item) && is_interface(item))
        || module.items.iter().any(is_alias) && (marks_public(module) || module.items.iter().any(is_private))
}

struct FileRules<'a, 'b, 'db> {
    db: &'db dyn Db,
    form: Form<'db>,
    module: &'db Module,
    paths: Paths<'db>,
    /// Warnings are for the code that the user can change.
    is_in_roots_package: bool,
    asker: &'a mut Asker<'b>,
    findings: Vec<Finding>,
}

/// The tokens of the findings are the file's own.
pub fn check<'db>(db: &'db dyn Db, form: Form<'db>, root: File<'db>, asker: &mut Asker<'_>) -> Vec<Finding> {
    let (module, items) = (&**form.parsed(db), items(db, form));
    let is_in_roots_package = form.file(db).package(db) == root.package(db);
    let mut rules = FileRules {
        db,
        form,
        module,
        paths: Paths::new(db, form),
        is_in_roots_package,
        asker,
        findings: Vec::new(),
    };
    for (wildcard, outline) in module.wildcards.iter().zip(&items.wildcards) {
        if outline.condition.holds(rules.asker) {
            rules.wildcard(wildcard, outline);
        }
    }
    for (import, outline) in
        module.imports.iter().zip(&items.imports).filter(|_| !module.wildcards.is_empty())
    {
        if outline.condition.holds(rules.asker) {
            rules.shadow(&outline.name, import.token(), import.start);
        }
    }
    for (item, outline) in module.items.iter().zip(&items.all) {
        if let Some(name) = item.name.filter(|_| outline.condition.holds(rules.asker)) {
            rules.declaration(item, name, outline.is_entry_point);
        }
    }
    rules.findings
}

impl FileRules<'_, '_, '_> {
    /// Reports it at the level that a filter gives `rule`. `owner` is the first token of what may have one.
    fn filtered(&mut self, rule: &str, owner: u32, mut finding: Box<Finding>) {
        let module = self.module;
        let filters = module.import_filters.iter().filter(|filter| {
            module.text_of(filter.rule) == rule && filter.owner.is_none_or(|filtered| filtered == owner)
        });
        let filter = filters
            .filter(|filter| self.asker.is_on(self.db, module, filter.region))
            .max_by_key(|filter| filter.owner);
        let level = filter.and_then(|filter| Level::named(module.text_of(filter.level)));
        let Some(severity) = level.map_or(Some(finding.severity), Level::severity) else { return };
        finding.severity = severity;
        if severity == Severity::Error {
            finding = finding
                .hint(format!("name each declaration, or write `@diagnostic(off, {rule})` before this"));
        }
        self.findings.push(*finding);
    }

    fn wildcard(&mut self, wildcard: &Import, outline: &ImportOutline) {
        let db = self.db;
        let Ok(imported) = self.paths.wildcard_form(outline) else { return };
        if imported.file(db).package(db) == self.form.file(db).package(db) {
            return;
        }
        let star = Span::of(wildcard.token());
        if !imported.parsed(db).is_wildcardable {
            let finding = fault!(rules::UNSUPPORTED_WILDCARD @ star, "this module of another package has no `@!wildcardable`");
            self.filtered("unsupported_wildcard", wildcard.start, finding);
        }
        if !self.is_in_roots_package {
            let finding = fault!(rules::CROSS_PACKAGE_WILDCARD @ star, "a library imports all of another package's module");
            self.filtered("cross_package_wildcard", wildcard.start, finding);
        }
    }

    /// `token` declares or imports the name.
    fn shadow(&mut self, name: &str, token: u32, owner: u32) {
        if self.module.wildcards.is_empty() || !self.is_in_roots_package {
            return;
        }
        let Some(binding) = scope(self.db, self.form).bindings.get(name) else { return };
        let Some(Lead::Item(own)) = binding.pick(self.asker).map(|picked| picked.lead) else { return };
        let hidden = binding.ways.iter().find_map(|way| {
            let Source::Wildcard(position) = way.source else { return None };
            let gives_another = way.condition.holds(self.asker)
                && matches!(way.lead.pick(self.asker), Lead::Item(other) if other != own);
            gives_another.then(|| self.module.wildcards[position as usize].token())
        });
        if let Some(star) = hidden {
            let finding = fault!(rules::WILDCARD_SHADOW @ Span::of(token), "this `{}` hides the one that a wildcard imports", name);
            self.filtered("wildcard_shadow", owner, finding.related("the wildcard", Span::of(star)));
        }
    }

    fn declaration(&mut self, item: &Item, token: u32, is_entry_point: bool) {
        let name = self.module.text_at(token);
        let at = Span::of(token);
        self.shadow(name, token, item.span.start);
        if item.visibility == Visibility::Private && (is_entry_point || is_resource(self.module, item)) {
            self.findings.push(*fault!(rules::PRIVATE_INTERFACE @ at, "`{}` is private, so the host could never use it", name));
        }
        let is_offered = self.module.is_wildcardable && item.visibility != Visibility::Private;
        if is_offered
            && self.is_in_roots_package
            && Predeclared::named(name, self.form.file(self.db).layout(self.db).dialect).is_some()
        {
            let finding = fault!(rules::BUILTIN_SHADOW @ at, "a wildcard would import this `{}` in place of WGSL's", name);
            self.filtered("builtin_shadow", item.span.start, finding);
        }
        if self.visibility_of_aliased(item).is_some_and(|aliased| aliased < item.visibility) {
            self.findings.push(*fault!(rules::WIDENING_ALIAS @ at, "`{}` is more visible than the struct that it names", name));
        }
    }

    /// `None` unless the item is an alias that leads to a struct.
    fn visibility_of_aliased(&mut self, item: &Item) -> Option<Visibility> {
        let ItemKind::Alias(mut aliased) = item.kind else { return None };
        let (db, mut home) = (self.db, self.form);
        for _ in 0..MOST_ALIASES {
            let module = home.parsed(db);
            let ExpressionKind::Path(path) = module.expressions[aliased].kind else { return None };
            let binding = scope(db, home).bindings.get(module.text_at(path.token))?;
            let &Lead::Item(named) = binding.pick(self.asker)?.lead else { return None };
            let position = named.position(db) as usize;
            home = named.form(db);
            match home.parsed(db).items[position].kind {
                ItemKind::Alias(next) => aliased = next,
                ItemKind::Struct(_) => {
                    return Some(items(db, home).visibility_of(&items(db, home).all[position]));
                }
                _ => return None,
            }
        }
        None
    }
}
