//! Lists the files that a root's verdict depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use shaderval_engine::{Db, Import, ImportedFile, Key, Settable, SharedImports, content_key};
use shaderval_wgsl_syntax::TokenKind;

use super::files::{CONSTANTS, File};
use super::forms::{Form, parse_import};
use super::modules::{Imported, Module, module, requests_of};
use super::scope::scope;
use crate::preprocessed::{scan, settable_in};

#[salsa::tracked]
fn wesl_settable(db: &dyn Db, input: ImportedFile) -> BTreeSet<(Settable, String)> {
    let module = parse_import(db, input);
    let features = module.features().map(|token| (Settable::Feature, module.text_at(token).to_owned()));
    let is_path = |&&token: &&u32| module.kind_at(token) == TokenKind::Qualified;
    let inline = module.mentions.iter().filter(is_path).map(|&token| module.segments(token));
    let paths = inline.chain(module.imports.iter().map(|import| module.import_segments(import)));
    let constants = paths.filter_map(|path| match &path[..] {
        [package, name] if module.text[package.clone()] == *CONSTANTS => {
            Some((Settable::Constant, module.text[name.clone()].to_owned()))
        }
        _ => None,
    });
    features.chain(constants).collect()
}

/// The features and constants that a file names, under any condition.
pub fn settable(db: &dyn Db, file: File<'_>) -> Vec<(Settable, String)> {
    if file.layout(db).preprocessing.is_on() {
        settable_in(scan(db, file.input(db))).collect()
    } else {
        wesl_settable(db, file.input(db)).iter().cloned().collect()
    }
}

/// The paths that some files' imports tried, each with a hash of what is there.
pub fn probes_of<'db>(db: &'db dyn Db, forms: impl IntoIterator<Item = Form<'db>>) -> Vec<Import> {
    let probes = forms.into_iter().flat_map(|form| &scope(db, form).probes);
    let probes: BTreeMap<_, _> = probes.map(|(path, input)| (path.as_os_str(), *input)).collect();
    probes.into_iter().map(|(path, input)| (path.into(), content_key(db, input))).collect()
}

/// What a module imports directly.
pub fn imports_of<'db>(db: &'db dyn Db, module: Module<'db>) -> Vec<Imported<'db>> {
    let form = module.form(db);
    if form.file(db).layout(db).has_forms() {
        return module.imports(db).clone();
    }
    let whole = |&file| Imported::Module(Module::new(db, Form::whole(db, file), Vec::new()));
    scope(db, form).used.iter().map(whole).collect()
}

/// The modules that a root imports directly, in all its permutations. Roots that have the same share one list.
#[salsa::interned(revisions = usize::MAX)]
pub struct DirectImports<'db> {
    all: Vec<Imported<'db>>,
}

pub struct Reached {
    pub imports: SharedImports,
    /// Those that are there, in the order of their paths.
    pub files: Vec<(Arc<str>, ImportedFile)>,
    pub settable: BTreeSet<(Settable, String)>,
}

#[salsa::tracked(no_eq)]
pub fn reached_files<'db>(db: &'db dyn Db, direct: DirectImports<'db>) -> Reached {
    let mut waiting = direct.all(db).clone();
    let mut seen: FxHashSet<_> = waiting.iter().copied().collect();
    let mut forms = FxHashSet::default();
    while let Some(imported) = waiting.pop() {
        let (form, below) = match imported {
            Imported::Module(module) => (module.form(db), imports_of(db, module)),
            Imported::Circular(request) => {
                let (form, _, requests) = requests_of(db, request);
                (form, requests.map(|request| module(db, request).imported).collect())
            }
        };
        forms.insert(form);
        waiting.extend(below.into_iter().filter(|&next| seen.insert(next)));
    }
    let files: FxHashSet<_> = forms.iter().map(|form| form.file(db)).collect();
    let imports = probes_of(db, forms);
    let mut present: Vec<(Arc<str>, _)> =
        files.iter().map(|file| (file.path(db).to_string_lossy().into(), file.input(db))).collect();
    present.sort_unstable_by(|first, second| first.0.cmp(&second.0));
    Reached {
        files: present,
        imports: SharedImports { key: Key::of(&imports), files: imports.into() },
        settable: files.into_iter().flat_map(|file| settable(db, file)).collect(),
    }
}
