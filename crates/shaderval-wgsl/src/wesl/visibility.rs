//! The rules of "Visibility" and of wildcards that hold for a file as a whole, whichever of its names are used.

use shaderval_diagnostics::Severity;
use shaderval_wgsl_syntax::{
    ExpressionKind, Features, Import, Item, ItemKind, Module, Span, TokenKind, Visibility,
};

use super::files::FileId;
use super::names::{Binding, Names, Target};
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

struct FileRules<'a, 'db> {
    names: &'a mut Names<'db>,
    file: FileId,
    module: &'a Module,
    features: Features<'a>,
    findings: Vec<Finding>,
}

/// Their tokens are the file's own.
pub fn check(names: &mut Names<'_>, file: FileId, features: Features<'_>) -> Vec<Finding> {
    let source = names.files[file].source.clone();
    let module = &*source.module;
    let mut rules = FileRules { names, file, module, features, findings: Vec::new() };
    for wildcard in &module.wildcards {
        if module.is_on(wildcard.region, rules.features) {
            rules.wildcard(wildcard);
        }
    }
    for import in module.imports.iter().filter(|_| !module.wildcards.is_empty()) {
        if module.is_on(import.region, rules.features) {
            rules.shadow(module.imported_name(import), import.token(), import.start);
        }
    }
    for (item, position) in module.items.iter().zip(0..) {
        if let Some(name) = item.name.filter(|_| module.is_on(item.region, rules.features)) {
            rules.declaration(item, name, source.is_entry_point(position));
        }
    }
    rules.findings
}

impl FileRules<'_, '_> {
    /// Reports it at the level that a filter gives `rule`. `owner` is the first token of what may have one.
    fn filtered(&mut self, rule: &str, owner: u32, mut finding: Box<Finding>) {
        let module = self.module;
        let filters = module.import_filters.iter().filter(|filter| {
            module.text_of(filter.rule) == rule && filter.owner.is_none_or(|filtered| filtered == owner)
        });
        let filter = filters
            .filter(|filter| module.is_on(filter.region, self.features))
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

    /// Warnings are for the code that the user can change.
    fn is_in_roots_package(&self) -> bool {
        self.names.files.share_package(self.file, FileId::ROOT)
    }

    fn wildcard(&mut self, wildcard: &Import) {
        let Ok(imported) = self.names.wildcard_file(self.file, wildcard, self.features) else { return };
        if self.names.files.share_package(self.file, imported) {
            return;
        }
        let star = Span::of(wildcard.token());
        if !self.names.files[imported].source.module.is_wildcardable {
            let finding = fault!(rules::UNSUPPORTED_WILDCARD @ star, "this module of another package has no `@!wildcardable`");
            self.filtered("unsupported_wildcard", wildcard.start, finding);
        }
        if !self.is_in_roots_package() {
            let finding = fault!(rules::CROSS_PACKAGE_WILDCARD @ star, "a library imports all of another package's module");
            self.filtered("cross_package_wildcard", wildcard.start, finding);
        }
    }

    /// `token` declares or imports the name.
    fn shadow(&mut self, name: &str, token: u32, owner: u32) {
        if self.module.wildcards.is_empty() || !self.is_in_roots_package() {
            return;
        }
        let offered = self.names.offered_by_wildcards(self.file, name, self.features);
        let own = self.module.segments(token).pop().filter(|_| !offered.is_empty());
        let Some(Binding::Declared { target: Ok(own), .. }) =
            own.map(|own| self.names.bind(self.file, &[own], true, self.features))
        else {
            return;
        };
        if let Some(&(_, star)) = offered.iter().find(|(target, _)| *target != own) {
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
        if is_offered && self.is_in_roots_package() && Predeclared::named(name, self.names.dialect).is_some()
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
        let mut home = self.file;
        for _ in 0..MOST_ALIASES {
            let module = &self.names.files[home].source.module;
            let ExpressionKind::Path(path) = module.expressions[aliased].kind else { return None };
            let segments = module.segments(path.token);
            let Binding::Declared { target: Ok(Target::Item { file, position, .. }), .. } =
                self.names.bind(home, &segments, true, self.features)
            else {
                return None;
            };
            match self.names.files[file].source.module.items[position as usize].kind {
                ItemKind::Alias(next) => (home, aliased) = (file, next),
                ItemKind::Struct(_) => return Some(self.names.visibility_of(file, position)),
                _ => return None,
            }
        }
        None
    }
}
