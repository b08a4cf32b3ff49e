//! Finds the files that a root pastes, and remembers all that it looked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_diagnostics::one_of;
use shaderval_engine::{Db, Import, ImportedFile, content_key};
use shaderval_options::{Preprocessing, inclusion_candidates};
use shaderval_wgsl_syntax::Module;
use shaderval_wgsl_syntax::preprocessor::{Expansion, Flavour, Host, Template};

use super::scanned::scan;
use crate::link::definitions::{Asker, Symbol};
use crate::link::presence;

/// A file with its path, or why there is none.
pub type Read = Result<(Arc<str>, Arc<Template>), String>;

/// Gives the preprocessor the files and the definitions that it asks for.
pub struct Reader<'db> {
    db: &'db dyn Db,
    options: &'db Preprocessing,
    root: &'db Path,
    /// A name that has no value is a fault.
    pub needs_values: bool,
    /// The features that are known to be truth values.
    pub flags: &'db [String],
    /// A piece that is reported on, with its text. That need not be saved.
    pub piece: Option<(&'db Path, ImportedFile)>,
    pub probes: BTreeMap<PathBuf, ImportedFile>,
}

/// Answers what an expansion asks.
struct Answers<'a, 'b, 'db> {
    reader: &'a mut Reader<'db>,
    asker: &'a mut Asker<'b>,
}

impl Host for Answers<'_, '_, '_> {
    fn definition(&mut self, name: &str) -> Option<String> {
        self.asker.definition(self.reader.db, name)
    }

    fn value(&mut self, name: &str) -> Option<String> {
        let db = self.reader.db;
        Some(self.asker.value(Symbol::of(db, name))?.text(db).to_string())
    }

    fn is_stated(&mut self, name: &str) -> bool {
        self.reader.flags.iter().any(|flag| flag == name) || self.value(name).is_some()
    }

    fn needs_values(&self) -> bool {
        self.reader.needs_values
    }

    fn include(&mut self, name: &str, from: Option<&str>) -> Read {
        self.reader.included(name, from)
    }
}

impl<'db> Reader<'db> {
    pub fn new(db: &'db dyn Db, options: &'db Preprocessing, root: &'db Path) -> Self {
        Self { db, options, root, needs_values: false, flags: &[], piece: None, probes: BTreeMap::new() }
    }

    pub fn host<'a>(&'a mut self, asker: &'a mut Asker<'_>) -> impl Host {
        Answers { reader: self, asker }
    }

    /// An expansion with no text yet. With textual inclusion, each constant is a macro.
    pub fn start(&self, flavour: Flavour, asker: &mut Asker<'_>) -> Expansion {
        let mut expansion = Expansion::new(flavour);
        expansion.includes_once = self.options.includes_once;
        if flavour == Flavour::Include {
            for (name, value) in asker.all_values() {
                expansion.predefine(&name.text(self.db), &value.text(self.db));
            }
        }
        expansion
    }

    /// The root after its preludes. One that cannot be read is left out.
    pub fn expand(&mut self, flavour: Flavour, root: &Template, asker: &mut Asker<'_>) -> Expansion {
        let mut expansion = self.start(flavour, asker);
        for (path, prelude) in self.preludes().into_iter().flatten() {
            expansion.add_prelude(path, &prelude, &mut self.host(asker));
        }
        expansion.add(root, &mut self.host(asker));
        expansion
    }

    pub fn imports(&self) -> Vec<Import> {
        let others =
            self.probes.iter().filter(|(path, _)| self.piece.is_none_or(|(piece, _)| piece != *path));
        others.map(|(path, &input)| (path.clone(), content_key(self.db, input))).collect()
    }

    /// `None` if there is no such file.
    pub fn read(&mut self, path: PathBuf) -> Option<Read> {
        let piece = self.piece.filter(|&(piece, _)| piece == path);
        let input = piece.map_or_else(|| ImportedFile::at(self.db, &path), |(_, input)| input);
        let shown: Arc<str> = path.to_string_lossy().into();
        self.probes.insert(path, input);
        match presence(self.db, input) {
            Ok(false) => None,
            Ok(true) => Some(Ok((shown, Arc::clone(scan(self.db, input))))),
            Err(cause) => Some(Err(format!("cannot read {shown}: {cause}"))),
        }
    }

    /// The preludes that come before the root.
    pub fn preludes(&mut self) -> Vec<Read> {
        let (options, root) = (self.options, self.root);
        let read = |path: &PathBuf| {
            let missing = || Err(format!("the prelude {} is not found", path.display()));
            self.read(path.clone()).unwrap_or_else(missing)
        };
        options.preludes_before(root).iter().map(read).collect()
    }

    /// Looks beside the file `from`, which is the root if it is `None`, and then in each folder of `--include-dir`.
    pub fn included(&mut self, name: &str, from: Option<&str>) -> Read {
        let from = from.map_or(self.root, Path::new);
        let missing = || {
            let completed = (!name.ends_with(".wgsl")).then(|| format!("`{name}.wgsl`"));
            Err(format!("no file is named {}", one_of([format!("`{name}`")].into_iter().chain(completed))))
        };
        inclusion_candidates(name, from, &self.options.include_dirs)
            .find_map(|path| self.read(path))
            .unwrap_or_else(missing)
    }
}

/// Parses a root's text. If that is meant for yet another preprocessor, only this is reported of it.
pub fn parse_shader(expansion: &Expansion) -> Module {
    let mut module = expansion.parse(expansion.text());
    if let Some(&foreign) = module.errors.iter().find(|error| error.problem.needs_preprocessor()) {
        module.errors = vec![foreign];
        module.items.clear();
        module.directives.clear();
    }
    module
}
