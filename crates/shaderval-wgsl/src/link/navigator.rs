//! What an editor asks the linker. The answers come from the queries that a check asks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{Db, ImportedFile};
use shaderval_options::Options;
use shaderval_wgsl_syntax::Module;

use super::binding::{Binding, Lead};
use super::declaration::support;
use super::definitions::{Asker, Definitions, Symbol, SymbolSet};
use super::files::{File, Layout, ModulePath};
use super::forms::Form;
use super::items::{Declaration, items};
use super::paths::Paths;
use super::root::Linker;
use crate::permutations::chosen::Chosen;
use crate::predeclared::Predeclared;
use crate::preprocessed::pasted_with;
use crate::shader::{ItemId, Shader};

/// What a name or a path means.
pub enum Named<'db> {
    Item {
        file: File<'db>,
        position: u32,
    },
    Module(Arc<ModulePath>),
    /// The package `constants`.
    Constants,
    Constant(Arc<str>),
    Predeclared(&'static Predeclared),
    Unknown,
}

/// Follows the names of one open file. A name that is switched off or not visible still means its first declaration.
pub struct Navigator<'db> {
    db: &'db dyn Db,
    form: Form<'db>,
    paths: Paths<'db>,
}

impl<'db> Navigator<'db> {
    /// `input` has the text of the file at `path`.
    pub fn new(db: &'db dyn Db, options: &Options, path: &Path, input: ImportedFile) -> Self {
        let mut layout = Layout::new(db, options, path, input);
        if layout.preprocessing.is_on() {
            layout.pasted = Some(pasted_with(db, &layout.preprocessing, path, input));
            layout.root = Some(path.to_owned());
        }
        let form = Form::whole(db, File::root(db, layout, path, input));
        Self { db, form, paths: Paths::new(db, form) }
    }

    pub fn root(&self) -> File<'db> {
        self.form.file(self.db)
    }

    /// A file with all its branches.
    pub fn module_of(&self, file: File<'db>) -> &'db Arc<Module> {
        Form::whole(self.db, file).parsed(self.db)
    }

    pub fn is_naga_oil(&self) -> bool {
        self.root().layout(self.db).is_naga_oil()
    }

    /// The packages that the file's paths may begin with, each with its folder.
    pub fn packages(&self) -> BTreeMap<&'db String, &'db PathBuf> {
        self.root().layout(self.db).packages_of(self.root().package(self.db)).collect()
    }

    /// The import paths that naga_oil knows, each with the files that have it.
    pub fn import_paths(&self) -> impl Iterator<Item = (&'db str, &'db [PathBuf])> + use<'db> {
        self.root().layout(self.db).preprocessing.modules.iter().flat_map(|index| index.import_paths())
    }

    /// Gives values to `features`, and to all constants.
    fn definitions(&self, chosen: &Chosen, features: &SymbolSet) -> Definitions {
        let db = self.db;
        let mut definitions = Definitions::default();
        definitions.on = features.iter().filter(|feature| chosen.feature(&feature.text(db))).collect();
        for (name, value) in chosen.constants() {
            definitions.set_value(Symbol::of(db, name), Symbol::of(db, value));
        }
        definitions
    }

    fn pick(&self, binding: &Binding<'db>, chosen: &Chosen) -> Option<Named<'db>> {
        let db = self.db;
        let mut features = SymbolSet::default();
        for way in &binding.ways {
            way.lead.for_each_end(&mut vec![&way.condition], &mut |conditions, _| {
                conditions.iter().for_each(|condition| condition.add_features(&mut features));
            });
        }
        Some(match binding.pick_leniently(&mut Asker::new(&self.definitions(chosen, &features)))? {
            Lead::Item(item) => Named::Item { file: item.form(db).file(db), position: item.position(db) },
            Lead::Module(module) => Named::Module(module),
            Lead::Constants => Named::Constants,
            Lead::Constant(name) => Named::Constant(name.text(db)),
            _ => return None,
        })
    }

    /// What the first names of a path mean where no local hides them. `is_whole` says that no name follows them.
    pub fn bind(&mut self, names: &[&str], is_whole: bool, chosen: &Chosen) -> Named<'db> {
        let mut binding = self.paths.bind(names, is_whole);
        let &[name] = names else { return self.pick(&binding, chosen).unwrap_or(Named::Unknown) };
        if is_whole && binding.ways.is_empty() {
            let mut bindings = FxHashMap::from_iter([(name.to_owned(), binding)]);
            self.paths.add_wildcards(&mut bindings);
            binding = bindings.remove(name).unwrap_or_default();
        }
        let predeclared =
            || Predeclared::named(name, self.root().layout(self.db).dialect).filter(|_| is_whole);
        self.pick(&binding, chosen)
            .or_else(|| predeclared().map(Named::Predeclared))
            .unwrap_or(Named::Unknown)
    }

    /// The same for a path in an import, which may end at a declaration or at a module.
    pub fn follow_import(&mut self, names: &[&str], is_whole: bool, chosen: &Chosen) -> Named<'db> {
        let mut follow = |ends_in_item| {
            let lead = self.paths.lead(self.root(), names, ends_in_item);
            self.pick(&Binding::of_path(lead), chosen)
        };
        let item = if is_whole { follow(true) } else { None };
        item.or_else(|| follow(false)).unwrap_or(Named::Unknown)
    }

    pub fn file_of(&mut self, module: &ModulePath) -> Option<File<'db>> {
        self.paths.module_file(module)
    }

    /// The files whose declarations are in scope without being named: through wildcards, or as they are included.
    pub fn open_files(&mut self) -> Vec<File<'db>> {
        let mut forms = self.paths.pasted_forms();
        let wildcards = &items(self.db, self.form).wildcards;
        forms.extend(wildcards.iter().filter_map(|wildcard| self.paths.wildcard_form(wildcard).ok()));
        forms.into_iter().map(|form| form.file(self.db)).collect()
    }

    /// All of the file under one choice of features, and an item of any file. Also returns the id of that item.
    pub fn shader(&self, chosen: &Chosen, item: Option<(File<'db>, u32)>) -> (Shader, Option<ItemId>) {
        let db = self.db;
        let added = item.map(|(file, position)| Declaration::new(db, Form::whole(db, file), position));
        let own = &items(db, self.form).all;
        let mut features: SymbolSet = chosen.named_features().map(|name| Symbol::of(db, name)).collect();
        own.iter().for_each(|item| item.condition.add_features(&mut features));
        for declaration in own.iter().map(|item| item.declaration).chain(added) {
            features.add_all(&support(db, declaration).symbols);
        }
        Linker::of_file(db, self.root()).view(&self.definitions(chosen, &features), added)
    }
}
