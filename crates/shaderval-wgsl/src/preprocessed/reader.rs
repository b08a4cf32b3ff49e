//! Finds the files that a root pastes or imports, and remembers all that it looked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_diagnostics::one_of;
use shaderval_engine::{Db, ImportedFile, Key};
use shaderval_options::{Preprocessing, normal_import};
use shaderval_wgsl_syntax::preprocessor::{Host, Template};

use super::scanned::Scanned;
use crate::import_paths;
use crate::wesl::link::Choice;

/// A file with its path, or why there is none.
pub type Read = Result<(Arc<str>, Arc<Scanned>), String>;

pub struct Reader<'db> {
    db: &'db dyn Db,
    pub options: &'db Preprocessing,
    root: &'db Path,
    pub probes: BTreeMap<PathBuf, ImportedFile>,
    /// Each that was read, by its key.
    pub files: FxHashMap<Key, Arc<Scanned>>,
}

/// What an expansion asks for.
pub struct Definitions<'a, 'db> {
    pub choice: &'a mut dyn Choice,
    pub reader: &'a mut Reader<'db>,
}

impl Host for Definitions<'_, '_> {
    fn definition(&mut self, name: &str) -> Option<String> {
        self.choice.constant(name).or_else(|| self.choice.feature(name).then(|| true.to_string()))
    }

    fn include(&mut self, name: &str, from: Option<&str>) -> Result<(Arc<str>, Arc<Template>), String> {
        self.reader.included(name, from).map(|(path, file)| (path, Arc::clone(&file.template)))
    }
}

impl<'db> Reader<'db> {
    pub fn new(db: &'db dyn Db, options: &'db Preprocessing, root: &'db Path) -> Self {
        Self { db, options, root, probes: BTreeMap::new(), files: FxHashMap::default() }
    }

    pub fn note(&mut self, file: &Arc<Scanned>) {
        self.files.entry(file.key).or_insert_with(|| Arc::clone(file));
    }

    /// `None` if there is no such file.
    fn read(&mut self, path: PathBuf) -> Option<Read> {
        let (input, file) = Scanned::at(self.db, &path);
        let shown: Arc<str> = path.to_string_lossy().into();
        self.probes.insert(path, input);
        let file = file?.map_err(|cause| format!("cannot read {shown}: {cause}"));
        Some(file.inspect(|file| self.note(file)).map(|file| (shown, file)))
    }

    /// The preludes that come before the root. If the root is a prelude itself, those are the earlier ones.
    pub fn preludes(&mut self) -> Vec<Read> {
        let (options, root) = (self.options, self.root);
        let read = |path: &PathBuf| {
            let missing = || Err(format!("the prelude {} is not found", path.display()));
            self.read(path.clone()).unwrap_or_else(missing)
        };
        options.preludes.iter().take_while(|&path| path != root).map(read).collect()
    }

    /// One of naga_oil's, for `importer`, which is the root if it is `None`.
    pub fn module(&mut self, import_path: &str, importer: Option<&Path>) -> Option<Read> {
        let paths =
            import_paths::candidates(self.options, self.root, importer.unwrap_or(self.root), import_path);
        paths.into_iter().find_map(|path| self.read(path))
    }

    /// Looks beside the file `from`, which is the root if it is `None`, and then in each folder of `--include-dir`.
    pub fn included(&mut self, name: &str, from: Option<&str>) -> Read {
        let beside = from.map_or(self.root, Path::new).parent();
        let folders = beside.into_iter().chain(self.options.include_dirs.iter().map(PathBuf::as_path));
        let name = name.replace('\\', "/");
        let completed = (!name.ends_with(".wgsl")).then(|| format!("{name}.wgsl"));
        let names: Vec<_> = [name].into_iter().chain(completed).collect();
        let mut paths =
            folders.flat_map(|folder| names.iter().map(move |name| normal_import(&folder.join(name))));
        let missing =
            || Err(format!("no file is named {}", one_of(names.iter().map(|name| format!("`{name}`")))));
        paths.find_map(|path| self.read(path)).unwrap_or_else(missing)
    }
}
