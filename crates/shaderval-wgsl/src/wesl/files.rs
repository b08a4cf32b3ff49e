//! The packages, modules and files around one root.

use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_engine::imports::Imported;
use shaderval_engine::{Db, ImportedFile, Key};
use shaderval_options::{Manifest, Preprocessor, WeslOptions};
use smallvec::SmallVec;

use super::source::Source;
use crate::finding::Finding;
use crate::{import_paths, rules};

/// Asks the engine for a parsed file.
pub type Load<'db> = Box<dyn Fn(ImportedFile) -> Imported<Source> + 'db>;

/// `None` if there is no such file. The error is why it cannot be imported.
type Found = Result<Option<FileId>, Box<Finding>>;

/// In order of preference.
const EXTENSIONS: [&str; 4] = ["wesl", "wgsl", "WESL", "WGSL"];

/// The files in a package's folder that may be its top module.
pub const TOP_MODULES: [&str; 2] = ["package", "lib"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileId(pub usize);

impl FileId {
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleId(usize);

pub struct File {
    pub source: Arc<Source>,
    pub path: PathBuf,
    /// The same in every checkout, and for no other file of this root.
    pub salt: Key,
    pub module: ModuleId,
    /// `None` for the root, and for a generated file.
    pub input: Option<ImportedFile>,
}

/// A place in a package's tree. It need not have a file.
struct ModuleNode {
    /// Without an extension.
    path: PathBuf,
    parent: Option<ModuleId>,
    top: ModuleId,
    children: FxHashMap<Box<str>, ModuleId>,
    /// `None` until it is looked for.
    file: Option<Found>,
    /// The paths that were tried for `file`.
    tried: SmallVec<[ImportedFile; 2]>,
}

pub struct Files<'db> {
    pub db: &'db dyn Db,
    load: Load<'db>,
    options: &'db WeslOptions,
    /// By [`FileId`].
    pub all: Vec<File>,
    by_path: FxHashMap<PathBuf, FileId>,
    salts: FxHashSet<Key>,
    modules: Vec<ModuleNode>,
    /// By their folders.
    packages: FxHashMap<PathBuf, ModuleId>,
    /// Every file that was looked for.
    pub probes: Vec<(PathBuf, ImportedFile)>,
    /// The paths that answers have depended on since this was last cleared, even if they were known already.
    pub asked: Vec<ImportedFile>,
    /// Some import has led back to the root, or to a file that is known as another module. What it means then
    /// depends on the root.
    pub has_twofold_file: bool,
}

impl Index<FileId> for Files<'_> {
    type Output = File;

    fn index(&self, file: FileId) -> &File {
        &self.all[file.0]
    }
}

impl<'db> Files<'db> {
    pub fn new(
        db: &'db dyn Db,
        load: Load<'db>,
        options: &'db WeslOptions,
        path: &Path,
        root: Arc<Source>,
    ) -> Self {
        let mut files = Self {
            db,
            options,
            load,
            all: Vec::new(),
            by_path: FxHashMap::default(),
            salts: FxHashSet::default(),
            modules: Vec::new(),
            packages: FxHashMap::default(),
            probes: Vec::new(),
            asked: Vec::new(),
            has_twofold_file: false,
        };
        let manifests = options.manifests.iter().map(|manifest| &manifest.folder);
        let holders = options.package_root.iter().chain(options.packages.holder(path)).chain(manifests);
        let innermost =
            holders.filter(|folder| path.starts_with(folder)).max_by_key(|folder| folder.as_os_str().len());
        let folder = innermost.or(options.package_root.as_ref()).map(PathBuf::as_path).or(path.parent());
        let mut module = files.package_at(folder.unwrap_or(path));
        // A root outside its package stands at the top of it.
        let inside =
            folder.and_then(|folder| path.strip_prefix(folder).ok()).or(path.file_name().map(Path::new));
        for name in inside.unwrap_or(path).with_extension("").iter() {
            module = files.child(module, &name.to_string_lossy());
        }
        files.add_file(root, path, module);
        files
    }

    fn add_module(&mut self, path: PathBuf, parent: Option<ModuleId>) -> ModuleId {
        let id = ModuleId(self.modules.len());
        let top = parent.map_or(id, |parent| self.modules[parent.0].top);
        self.modules.push(ModuleNode {
            path,
            parent,
            top,
            children: FxHashMap::default(),
            file: None,
            tried: SmallVec::new(),
        });
        id
    }

    pub fn package_at(&mut self, folder: &Path) -> ModuleId {
        self.packages.get(folder).copied().unwrap_or_else(|| {
            let id = self.add_module(folder.to_owned(), None);
            *self.packages.entry(folder.to_owned()).or_insert(id)
        })
    }

    pub fn child(&mut self, parent: ModuleId, name: &str) -> ModuleId {
        self.modules[parent.0].children.get(name).copied().unwrap_or_else(|| {
            let id = self.add_module(self.modules[parent.0].path.join(name), Some(parent));
            *self.modules[parent.0].children.entry(name.into()).or_insert(id)
        })
    }

    /// From the folder that holds the module's package.
    pub fn short_path<'p>(&self, module: ModuleId, path: &'p Path) -> &'p Path {
        let outside = self.modules[self.modules[module.0].top.0].path.parent();
        outside.and_then(|outside| path.strip_prefix(outside).ok()).unwrap_or(path)
    }

    fn add_file(&mut self, source: Arc<Source>, path: &Path, module: ModuleId) -> FileId {
        let short = Key::of_bytes(self.short_path(module, path).as_os_str().as_encoded_bytes());
        let salt = if self.salts.insert(short) { short } else { Key::of(&path) };
        self.all.push(File { source, path: path.to_owned(), salt, module, input: None });
        *self.by_path.entry(path.to_owned()).or_insert(FileId(self.all.len() - 1))
    }

    /// Adds a file that no path leads to.
    pub fn add_generated(&mut self, text: String, name: &str) -> FileId {
        let source = Arc::new(Source::new(text));
        let module = self.all[0].module;
        self.all.push(File { source, path: name.into(), salt: Key::of(&name), module, input: None });
        FileId(self.all.len() - 1)
    }

    /// Among those that are loaded.
    pub fn at_path(&self, path: &Path) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    fn probe(&mut self, path: PathBuf, module: ModuleId) -> Found {
        if let Some(known) = self.at_path(&path) {
            self.has_twofold_file |= known == FileId::ROOT || self.all[known.0].module != module;
            self.asked.extend(self.all[known.0].input);
            return Ok(Some(known));
        }
        let input = ImportedFile::at(self.db, &path);
        self.asked.push(input);
        self.probes.push((path.clone(), input));
        match (self.load)(input) {
            None => Ok(None),
            Some(Ok(source)) => {
                let file = self.add_file(source, &path, module);
                self.all[file.0].input = Some(input);
                Ok(Some(file))
            }
            Some(Err(cause)) => Err(fault!(
                rules::UNREADABLE_MODULE,
                "cannot import {}: {}",
                self.short_path(module, &path).display(),
                cause
            )),
        }
    }

    fn probe_stems(&mut self, stems: impl IntoIterator<Item = PathBuf>, module: ModuleId) -> Found {
        let paths = stems
            .into_iter()
            .flat_map(|stem| EXTENSIONS.iter().map(move |extension| stem.with_added_extension(extension)));
        self.probe_first(paths, module)
    }

    /// Only an editor follows such paths here. Modules are then found by their import paths, and not by their places in packages.
    pub fn is_naga_oil(&self) -> bool {
        self.options.preprocessing.preprocessor == Some(Preprocessor::NagaOil)
    }

    /// What naga_oil calls a module.
    pub fn import_path(&self, module: ModuleId) -> String {
        let path = self.folder_of(module).to_string_lossy();
        if path.starts_with('"') { path.into_owned() } else { path.replace(std::path::MAIN_SEPARATOR, "::") }
    }

    /// The import paths that naga_oil knows.
    pub fn import_paths(&self) -> impl Iterator<Item = (&'db str, &'db [PathBuf])> + use<'db> {
        self.options.preprocessing.modules.iter().flat_map(|index| index.import_paths())
    }

    fn probe_first(&mut self, paths: impl IntoIterator<Item = PathBuf>, module: ModuleId) -> Found {
        paths
            .into_iter()
            .map(|path| self.probe(path, module))
            .find(|found| *found != Ok(None))
            .unwrap_or(Ok(None))
    }

    fn probe_import_path(&mut self, module: ModuleId) -> Found {
        let root = &self.all[0].path;
        let paths =
            import_paths::candidates(&self.options.preprocessing, root, root, &self.import_path(module));
        self.probe_first(paths, module)
    }

    /// A file that shares the root's module, as one that it includes does.
    pub fn beside_root(&mut self, path: &Path) -> Option<FileId> {
        self.probe(path.to_owned(), self.all[0].module).ok()?
    }

    /// `is_last` says that the module must hold an item. Only then may a package's top module be the file beside
    /// its folder, so that few shaders depend on what is outside their packages.
    pub fn file_of(&mut self, id: ModuleId, is_last: bool) -> Found {
        let module = &self.modules[id.0];
        let is_top = module.parent.is_none();
        self.asked.extend(&module.tried);
        if module.file.is_none() {
            let first_tried = self.asked.len();
            let found =
                match self.manifest_of(id).filter(|_| is_top).and_then(|manifest| manifest.top.clone()) {
                    _ if self.is_naga_oil() => self.probe_import_path(id),
                    Some(top) => self.probe(top, id),
                    None if is_top => self.probe_stems(TOP_MODULES.map(|name| module.path.join(name)), id),
                    None => self.probe_stems([module.path.clone()], id),
                };
            self.modules[id.0].file = Some(found);
            self.modules[id.0].tried = self.asked[first_tried..].into();
        }
        match &self.modules[id.0].file {
            Some(Ok(None)) if is_top && is_last && !self.is_naga_oil() => {
                self.probe_stems([self.modules[id.0].path.clone()], id)
            }
            found => found.clone().unwrap_or(Ok(None)),
        }
    }

    /// Where a module's children are.
    pub fn folder_of(&self, module: ModuleId) -> &Path {
        &self.modules[module.0].path
    }

    /// The packages that a file's paths may begin with.
    pub fn packages_of(&self, file: FileId) -> impl Iterator<Item = (&'db String, &'db PathBuf)> + use<'db> {
        let manifest = self.manifest_of(self[file].module);
        self.options.packages.iter().chain(manifest.into_iter().flat_map(|manifest| &manifest.dependencies))
    }

    /// The folder of one of [`Self::packages_of`].
    pub fn package_named(&self, file: FileId, name: &str) -> Option<&'db PathBuf> {
        self.options
            .packages
            .get(name)
            .or_else(|| self.manifest_of(self[file].module)?.dependencies.get(name))
    }

    fn manifest_of(&self, module: ModuleId) -> Option<&'db Manifest> {
        let folder = self.folder_of(self.top_of(module));
        self.options.manifests.iter().find(|manifest| manifest.folder == folder)
    }

    /// Whether a file's package uses `public`. Without a wesl.toml, only the file itself tells.
    pub fn marks_public(&self, file: FileId) -> bool {
        self[file].source.marks_public
            || self.manifest_of(self[file].module).is_some_and(|manifest| manifest.marks_public)
    }

    pub fn share_package(&self, first: FileId, second: FileId) -> bool {
        self.top_of(self[first].module) == self.top_of(self[second].module)
    }

    /// The top module of a module's package.
    pub fn top_of(&self, module: ModuleId) -> ModuleId {
        self.modules[module.0].top
    }

    pub fn parent_of(&self, module: ModuleId) -> Option<ModuleId> {
        self.modules[module.0].parent
    }
}
