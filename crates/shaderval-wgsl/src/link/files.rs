//! The packages around a root, and the files that its modules are in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_engine::{Db, Hashed, ImportedFile, Key};
use shaderval_options::{Dialect, Manifest, Options, Packages, Preprocessing, Preprocessor};

use super::texts::presence;
use crate::directives::implicit_extensions;
use crate::extensions::Extensions;
use crate::finding::Finding;
use crate::preprocessed::scan;
use crate::{import_paths, rules};

/// The package whose members `--constant` gives.
pub const CONSTANTS: &str = "constants";

/// The files in a package's folder that may be its top module.
pub const TOP_MODULES: [&str; 2] = ["package", "lib"];

/// The extensions of a module's file, in order of preference.
const EXTENSIONS: [&str; 4] = ["wesl", "wgsl", "WESL", "WGSL"];

/// All that decides where an import leads. Roots that have equal layouts share their work.
#[derive(Clone, Hash)]
pub struct Layout {
    pub package_root: Option<PathBuf>,
    pub packages: Packages,
    pub manifests: Arc<[Manifest]>,
    pub preprocessing: Preprocessing,
    pub dialect: Dialect,
    pub implicit_extensions: Extensions,
    /// For naga_oil: the features that `--feature` turns on. They are truth values, while one that a search turns on may be
    /// a number.
    pub flags: Vec<String>,
    /// A constant that has no value is a fault.
    pub needs_values: bool,
    /// The root's path. It is given only if naga_oil's modules cannot be told without it.
    pub root: Option<PathBuf>,
    /// The root, if its text is not the one that imports would read at its path.
    pub unsaved: Option<(PathBuf, ImportedFile)>,
    /// For an editor's view of a preprocessed file: the files that are pasted into one text. They are all read with all
    /// their branches at once.
    pub pasted: Option<Vec<PathBuf>>,
}

impl Layout {
    /// `input` has the text of the root at `path`.
    pub fn new(db: &dyn Db, options: &Options, path: &Path, input: ImportedFile) -> Self {
        let wesl = &options.wesl;
        let has_flags = wesl.preprocessing.preprocessor == Some(Preprocessor::NagaOil);
        let flags = wesl.features.iter().filter(|&(_, &is_on)| is_on && has_flags);
        Self {
            package_root: wesl.package_root.clone(),
            packages: wesl.packages.clone(),
            manifests: Arc::clone(&wesl.manifests),
            preprocessing: wesl.preprocessing.clone(),
            dialect: options.wgsl.dialect,
            implicit_extensions: implicit_extensions(&options.wgsl),
            flags: flags.map(|(name, _)| name.clone()).collect(),
            needs_values: options.needs_values(),
            root: None,
            unsaved: (ImportedFile::at(db, path) != input).then(|| (path.to_owned(), input)),
            pasted: None,
        }
    }

    /// Modules are then found by their import paths, and not by their places in packages.
    pub fn is_naga_oil(&self) -> bool {
        self.preprocessing.preprocessor == Some(Preprocessor::NagaOil)
    }

    /// Whether a file's text depends on the definitions.
    pub fn has_forms(&self) -> bool {
        self.is_naga_oil() && self.pasted.is_none()
    }

    pub fn manifest_of(&self, package: &Path) -> Option<&Manifest> {
        self.manifests.iter().find(|manifest| manifest.folder == package)
    }

    /// The packages that the paths in a package may begin with, each with its folder.
    pub fn packages_of(&self, package: &Path) -> impl Iterator<Item = (&String, &PathBuf)> {
        let dependencies = self.manifest_of(package).into_iter().flat_map(|manifest| &manifest.dependencies);
        self.packages.iter().chain(dependencies)
    }

    pub fn package_named(&self, package: &Path, name: &str) -> Option<&PathBuf> {
        self.packages.get(name).or_else(|| self.manifest_of(package)?.dependencies.get(name))
    }

    /// The folder of the package that a root is in.
    fn package_of<'a>(&'a self, root: &'a Path) -> &'a Path {
        let manifests = self.manifests.iter().map(|manifest| &manifest.folder);
        let holders = self.package_root.iter().chain(self.packages.holder(root)).chain(manifests);
        let innermost =
            holders.filter(|folder| root.starts_with(folder)).max_by_key(|folder| folder.as_os_str().len());
        innermost.or(self.package_root.as_ref()).map(PathBuf::as_path).or(root.parent()).unwrap_or(root)
    }

    pub fn input_at(&self, db: &dyn Db, path: &Path) -> ImportedFile {
        match &self.unsaved {
            Some((root, input)) if root == path => *input,
            _ => ImportedFile::at(db, path),
        }
    }
}

/// The packages and the options that the files of one link share.
#[salsa::interned(revisions = usize::MAX)]
pub struct Project<'db> {
    pub layout: Hashed<Layout>,
}

/// A file, as a module of one package.
#[salsa::interned(revisions = usize::MAX)]
pub struct File<'db> {
    #[returns(copy)]
    pub project: Project<'db>,
    #[returns(copy)]
    pub input: ImportedFile,
    pub path: PathBuf,
    /// The folder of its package. It is empty under a preprocessor.
    pub package: PathBuf,
    /// naga_oil reads the shader that imports in another way than it reads a module.
    #[returns(copy)]
    pub is_composed: bool,
}

impl<'db> File<'db> {
    pub fn root(db: &'db dyn Db, layout: Layout, path: &Path, input: ImportedFile) -> Self {
        let package = if layout.preprocessing.is_on() { Path::new("") } else { layout.package_of(path) };
        let (package, is_composed) = (package.to_owned(), layout.has_forms());
        Self::new(db, Project::new(db, Hashed::new(layout)), input, path.to_owned(), package, is_composed)
    }

    pub fn layout(self, db: &'db dyn Db) -> &'db Layout {
        self.project(db).layout(db)
    }

    /// Where it stands in its package. A file outside the package's folder stands just below the top.
    pub fn module_path(self, db: &dyn Db) -> ModulePath {
        let (path, package) = (self.path(db), self.package(db));
        let inside = path.strip_prefix(package).ok().or(path.file_name().map(Path::new)).unwrap_or(path);
        ModulePath { package: package.clone(), path: package.join(inside.with_extension("")) }
    }
}

/// A place in a package's tree. It need not have a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ModulePath {
    pub package: PathBuf,
    /// The folder of its children. With an extension, that is its own file.
    pub path: PathBuf,
}

impl ModulePath {
    pub fn top(package: &Path) -> Self {
        Self { package: package.to_owned(), path: package.to_owned() }
    }

    pub fn is_top(&self) -> bool {
        self.path == self.package
    }

    /// What naga_oil calls it.
    pub fn import_path(&self) -> String {
        let path = self.path.to_string_lossy();
        if path.starts_with('"') { path.into_owned() } else { path.replace(std::path::MAIN_SEPARATOR, "::") }
    }
}

/// A path as messages show it: from the folder that holds its package.
pub fn short_path<'a>(package: &Path, path: &'a Path) -> &'a Path {
    package.parent().and_then(|outside| path.strip_prefix(outside).ok()).unwrap_or(path)
}

/// For each name that the folder of a known package has: that folder, unless several have the name.
#[salsa::tracked]
fn package_folders<'db>(db: &'db dyn Db, project: Project<'db>) -> FxHashMap<PathBuf, Option<PathBuf>> {
    let layout = project.layout(db);
    let of_manifests =
        layout.manifests.iter().flat_map(|manifest| manifest.dependencies.values().chain([&manifest.folder]));
    let mut folders = FxHashMap::<PathBuf, Option<PathBuf>>::default();
    for folder in layout.package_root.iter().chain(layout.packages.folders()).chain(of_manifests) {
        let only = folders.entry(short_path(folder, folder).to_owned()).or_insert(Some(folder.clone()));
        only.take_if(|only| only != folder);
    }
    folders
}

/// Tells equal declarations in different files apart. Where it can, it leaves out the folder of the checkout, so that
/// checkouts can share a cache.
#[salsa::tracked(returns(copy))]
pub fn salt<'db>(db: &'db dyn Db, file: File<'db>) -> Key {
    let (layout, path, package) = (file.layout(db), file.path(db), file.package(db));
    if layout.preprocessing.is_on() {
        let is_unique =
            |name| layout.preprocessing.modules.iter().any(|all| all.files_named(name).len() == 1);
        return match scan(db, file.input(db)).import_path() {
            Some(name) if is_unique(name) => Key::of(name),
            _ if file.is_composed(db) => Key::default(),
            _ => Key::of(path),
        };
    }
    match package_folders(db, file.project(db)).get(short_path(package, package)) {
        Some(only) if only.as_ref() != Some(package) => Key::of(path),
        _ => Key::of(short_path(package, path)),
    }
}

/// `None` if there is no such file. The error says why it cannot be imported.
pub type Found<'db> = Result<Option<File<'db>>, Box<Finding>>;

/// What a [`Finder`] has after one search.
#[derive(PartialEq, salsa::SalsaValue)]
struct Searched<'db> {
    file: Option<File<'db>>,
    /// Why the file cannot be imported.
    fault: Option<Box<Finding>>,
    probes: Vec<(PathBuf, ImportedFile)>,
    needs_root: bool,
}

/// Looks for one of naga_oil's modules, once for all the forms of the file that imports it.
#[salsa::tracked]
fn find_module<'db>(db: &'db dyn Db, importer: File<'db>, wanted: String) -> Searched<'db> {
    let layout = importer.layout(db);
    let paths =
        import_paths::candidates(&layout.preprocessing, layout.root.as_deref(), importer.path(db), &wanted);
    let needs_root = paths.is_none();
    let is_meant = |file: &File<'db>| {
        wanted.starts_with('"') || scan(db, file.input(db)).import_path().is_none_or(|own| own == wanted)
    };
    let mut finder = Finder::new(db, importer);
    let (file, fault) = match finder.first_of(paths.unwrap_or_default(), Path::new("")) {
        Ok(file) => (file.filter(is_meant), None),
        Err(fault) => (None, Some(fault)),
    };
    Searched { file, fault, probes: finder.probes, needs_root }
}

/// Finds the modules that one file imports, and records each path that it tries.
pub struct Finder<'db> {
    db: &'db dyn Db,
    importer: File<'db>,
    found: FxHashMap<ModulePath, Found<'db>>,
    pub probes: Vec<(PathBuf, ImportedFile)>,
    /// An answer was wrong for want of [`Layout::root`].
    pub needs_root: bool,
}

impl<'db> Finder<'db> {
    pub fn new(db: &'db dyn Db, importer: File<'db>) -> Self {
        Self { db, importer, found: FxHashMap::default(), probes: Vec::new(), needs_root: false }
    }

    pub fn first_of(&mut self, paths: impl IntoIterator<Item = PathBuf>, package: &Path) -> Found<'db> {
        let (db, project) = (self.db, self.importer.project(self.db));
        for path in paths {
            let input = project.layout(db).input_at(db, &path);
            self.probes.push((path.clone(), input));
            match presence(db, input) {
                Ok(false) => {}
                Ok(true) => return Ok(Some(File::new(db, project, input, path, package.to_owned(), false))),
                Err(cause) => {
                    let shown = short_path(package, &path).display();
                    return Err(fault!(rules::UNREADABLE_MODULE, "cannot import {}: {}", shown, cause));
                }
            }
        }
        Ok(None)
    }

    fn search(&mut self, module: &ModulePath) -> Found<'db> {
        let layout = self.importer.layout(self.db);
        if layout.is_naga_oil() {
            let Searched { file, fault, probes, needs_root } =
                find_module(self.db, self.importer, module.import_path());
            self.probes.extend_from_slice(probes);
            self.needs_root |= needs_root;
            return fault.clone().map_or(Ok(*file), Err);
        }
        let files = |stem: PathBuf| EXTENSIONS.map(|extension| stem.with_added_extension(extension));
        let mut paths = Vec::new();
        if module.is_top() {
            match layout.manifest_of(&module.package).and_then(|manifest| manifest.top.clone()) {
                Some(top) => paths.push(top),
                None => paths.extend(TOP_MODULES.iter().flat_map(|name| files(module.path.join(name)))),
            }
        }
        paths.extend(files(module.path.clone()));
        self.first_of(paths, &module.package)
    }

    pub fn file_of(&mut self, module: &ModulePath) -> Found<'db> {
        if let Some(known) = self.found.get(module) {
            return known.clone();
        }
        let found = self.search(module);
        self.found.insert(module.clone(), found.clone());
        found
    }
}
