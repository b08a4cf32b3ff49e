//! Links one file: finds where each of its names leads, under any features.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{Db, ImportedFile};

use super::binding::{Binding, Source, Way};
use super::files::File;
use super::forms::Form;
use super::items::{items, mentioned};
use super::paths::{Paths, own_binding};

/// Where each name in a file leads, under any features.
#[derive(PartialEq, salsa::SalsaValue)]
pub struct Scope<'db> {
    /// Where the text of each name or path leads. One that is not here is predeclared, or unknown.
    pub bindings: FxHashMap<String, Arc<Binding<'db>>>,
    /// The wildcards that lead nowhere. They are blamed for a name that nothing else gives.
    pub broken_wildcards: Binding<'db>,
    /// What the file passes on with `public import`.
    pub reexports: Vec<Way<'db>>,
    /// The files that its names lead to or through. [`Lead::Foreign`](super::binding::Lead) counts in this list.
    pub used: Vec<File<'db>>,
    /// Every path that was tried.
    pub probes: Vec<(PathBuf, ImportedFile)>,
    /// It is right only in a layout that has the root's path.
    pub needs_root: bool,
}

#[salsa::tracked]
pub fn scope<'db>(db: &'db dyn Db, form: Form<'db>) -> Scope<'db> {
    db.shared().count_link();
    let items = items(db, form);
    let mut paths = Paths::new(db, form);
    let mut bindings = FxHashMap::default();
    for (text, names) in mentioned(db, form) {
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        bindings.insert(text.clone(), paths.bind(&names, true));
    }
    // WESL refuses a name that is given twice, or warns of one that hides a wildcard's, even if nothing uses it.
    if !form.file(db).layout(db).is_naga_oil() {
        let may_clash = |name: &String| items.by_name.contains_key(name) || !items.wildcards.is_empty();
        for name in items.imports.iter().map(|import| &import.name).filter(|name| may_clash(name)) {
            bindings.entry(name.clone()).or_insert_with(|| paths.bind(&[name], true));
        }
    }
    for name in items.by_name.keys() {
        bindings.entry(name.clone()).or_insert_with(|| own_binding(db, form, name));
    }
    let broken_wildcards = paths.add_wildcards(&mut bindings);
    let reexports =
        (0..).zip(&items.imports).filter(|(_, import)| import.is_public).map(|(position, import)| Way {
            source: Source::Import(position),
            condition: import.condition.clone(),
            lead: paths.reexported(import),
        });
    let reexports = reexports.collect();
    let mut used: Vec<_> = paths.used.into_iter().collect();
    used.sort_unstable_by_key(|&(_, position)| position);
    Scope {
        bindings: bindings.into_iter().map(|(name, binding)| (name, Arc::new(binding))).collect(),
        broken_wildcards,
        reexports,
        used: used.into_iter().map(|(file, _)| file).collect(),
        probes: paths.finder.probes,
        needs_root: paths.finder.needs_root,
    }
}
