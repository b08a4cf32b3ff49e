//! What a name or a path means in a file: the import resolution of WESL's "Imports".

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderval_diagnostics::nearest;
use shaderval_engine::{Db, ImportedFile, Key};
use shaderval_options::{Dialect, Options, WeslOptions};
use shaderval_wgsl_syntax::{Features, Import};

use super::source::{Source, parse_import};
use crate::predeclared::Predeclared;

/// In order of preference.
const EXTENSIONS: [&str; 4] = ["wesl", "wgsl", "WESL", "WGSL"];
/// The files in a package's folder that may be its top module.
const TOP_MODULES: [&str; 2] = ["package", "lib"];
pub const CONSTANTS: &str = "constants";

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
    module: ModuleId,
}

/// A place in a package's tree. It need not have a file.
struct ModuleNode {
    /// Without an extension.
    path: PathBuf,
    parent: Option<ModuleId>,
    top: ModuleId,
    children: FxHashMap<Box<str>, ModuleId>,
    /// `None` until it is looked for.
    file: Option<Result<Option<FileId>, String>>,
}

/// What a path leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// With the position of another item of that name, if one is on too.
    Item {
        file: FileId,
        position: u32,
        rival: Option<u32>,
    },
    Module(ModuleId),
    /// The package `constants`.
    Constants,
    Constant(Arc<str>),
}

/// Why a path leads nowhere.
#[derive(Clone, Debug)]
pub struct Dead {
    pub message: Arc<str>,
    /// The file that lacks the item.
    pub file: Option<FileId>,
}

#[derive(Clone)]
pub enum Binding {
    Unknown,
    Predeclared(&'static Predeclared),
    /// With tokens in the file: of the import that gives the name, and of another thing of that name.
    Declared {
        target: Result<Target, Dead>,
        import: Option<u32>,
        rival: Option<u32>,
    },
}

/// The files and packages around one root.
pub struct Names<'db> {
    db: &'db dyn Db,
    options: &'db WeslOptions,
    dialect: Dialect,
    pub files: Vec<File>,
    by_path: FxHashMap<PathBuf, FileId>,
    salts: FxHashSet<Key>,
    modules: Vec<ModuleNode>,
    /// By their folders.
    packages: FxHashMap<PathBuf, ModuleId>,
    /// Every file that was looked for.
    pub probes: Vec<(PathBuf, ImportedFile)>,
    /// For an editor: a name that the features switch off still means its first declaration.
    pub is_lenient: bool,
}

fn dead(message: String) -> Dead {
    Dead { message: message.into(), file: None }
}

impl<'db> Names<'db> {
    pub fn new(db: &'db dyn Db, options: &'db Options, path: &Path, root: Arc<Source>) -> Self {
        let (options, dialect) = (&options.wesl, options.wgsl.dialect);
        let mut names = Self {
            db,
            options,
            dialect,
            files: Vec::new(),
            by_path: FxHashMap::default(),
            salts: FxHashSet::default(),
            modules: Vec::new(),
            packages: FxHashMap::default(),
            probes: Vec::new(),
            is_lenient: false,
        };
        let manifests = options.manifests.iter().map(|manifest| &manifest.folder);
        let holders = options.package_root.iter().chain(options.packages.values()).chain(manifests);
        let innermost =
            holders.filter(|folder| path.starts_with(folder)).max_by_key(|folder| folder.as_os_str().len());
        let folder = innermost.or(options.package_root.as_ref()).map(PathBuf::as_path).or(path.parent());
        let mut module = names.package_at(folder.unwrap_or(path));
        // A root outside its package stands at the top of it.
        let inside =
            folder.and_then(|folder| path.strip_prefix(folder).ok()).or(path.file_name().map(Path::new));
        for name in inside.unwrap_or(path).with_extension("").iter() {
            module = names.child(module, &name.to_string_lossy());
        }
        names.add_file(root, path, module);
        names
    }

    fn add_module(&mut self, path: PathBuf, parent: Option<ModuleId>) -> ModuleId {
        let id = ModuleId(self.modules.len());
        let top = parent.map_or(id, |parent| self.modules[parent.0].top);
        self.modules.push(ModuleNode { path, parent, top, children: FxHashMap::default(), file: None });
        id
    }

    fn package_at(&mut self, folder: &Path) -> ModuleId {
        self.packages.get(folder).copied().unwrap_or_else(|| {
            let id = self.add_module(folder.to_owned(), None);
            *self.packages.entry(folder.to_owned()).or_insert(id)
        })
    }

    fn child(&mut self, parent: ModuleId, name: &str) -> ModuleId {
        self.modules[parent.0].children.get(name).copied().unwrap_or_else(|| {
            let id = self.add_module(self.modules[parent.0].path.join(name), Some(parent));
            *self.modules[parent.0].children.entry(name.into()).or_insert(id)
        })
    }

    /// From the folder that holds the module's package.
    fn short_path<'p>(&self, module: ModuleId, path: &'p Path) -> &'p Path {
        let outside = self.modules[self.modules[module.0].top.0].path.parent();
        outside.and_then(|outside| path.strip_prefix(outside).ok()).unwrap_or(path)
    }

    fn add_file(&mut self, source: Arc<Source>, path: &Path, module: ModuleId) -> FileId {
        let short = Key::of_bytes(self.short_path(module, path).as_os_str().as_encoded_bytes());
        let salt = if self.salts.insert(short) { short } else { Key::of(&path) };
        self.files.push(File { source, path: path.to_owned(), salt, module });
        *self.by_path.entry(path.to_owned()).or_insert(FileId(self.files.len() - 1))
    }

    /// Adds a file that no path leads to.
    pub fn add_generated(&mut self, text: String, name: &str) -> FileId {
        let (source, module) = (Arc::new(Source::new(text)), self.files[0].module);
        self.files.push(File { source, path: name.into(), salt: Key::of(&name), module });
        FileId(self.files.len() - 1)
    }

    fn probe(&mut self, path: PathBuf, module: ModuleId) -> Result<Option<FileId>, String> {
        if let Some(&known) = self.by_path.get(&path) {
            return Ok(Some(known));
        }
        let input = ImportedFile::at(self.db, &path);
        self.probes.push((path.clone(), input));
        match parse_import(self.db, input) {
            None => Ok(None),
            Some(Ok(source)) => Ok(Some(self.add_file(Arc::clone(source), &path, module))),
            Some(Err(cause)) => {
                Err(format!("cannot import {}: {cause}", self.short_path(module, &path).display()))
            }
        }
    }

    fn probe_stems(
        &mut self,
        stems: impl IntoIterator<Item = PathBuf>,
        module: ModuleId,
    ) -> Result<Option<FileId>, String> {
        let paths = stems
            .into_iter()
            .flat_map(|stem| EXTENSIONS.map(|extension| stem.with_added_extension(extension)));
        paths.map(|path| self.probe(path, module)).find(|found| *found != Ok(None)).unwrap_or(Ok(None))
    }

    /// `is_last` says that the module must hold an item. Only then may a package's top module be the file beside
    /// its folder, so that few shaders depend on what is outside their packages.
    pub fn file_of(&mut self, id: ModuleId, is_last: bool) -> Result<Option<FileId>, String> {
        let module = &self.modules[id.0];
        let is_top = module.parent.is_none();
        if module.file.is_none() {
            let manifest =
                self.options.manifests.iter().find(|manifest| is_top && manifest.folder == module.path);
            let found = match manifest.and_then(|manifest| manifest.top.clone()) {
                Some(top) => self.probe(top, id),
                None if is_top => self.probe_stems(TOP_MODULES.map(|name| module.path.join(name)), id),
                None => self.probe_stems([module.path.clone()], id),
            };
            self.modules[id.0].file = Some(found);
        }
        match &self.modules[id.0].file {
            Some(Ok(None)) if is_top && is_last => self.probe_stems([self.modules[id.0].path.clone()], id),
            found => found.clone().unwrap_or(Ok(None)),
        }
    }

    /// Where a module's children are.
    pub fn folder_of(&self, module: ModuleId) -> &Path {
        &self.modules[module.0].path
    }

    /// The packages that a file's paths may begin with.
    pub fn packages_of(&self, file: FileId) -> impl Iterator<Item = (&'db String, &'db PathBuf)> + use<'db> {
        let own = &self.modules[self.modules[self.files[file.0].module.0].top.0].path;
        let manifest = self.options.manifests.iter().find(|manifest| manifest.folder == *own);
        self.options.packages.iter().chain(manifest.into_iter().flat_map(|manifest| &manifest.dependencies))
    }

    fn item(&self, file: FileId, name: &str, features: Features<'_>) -> Option<Target> {
        let source = &self.files[file.0].source;
        let is_on =
            |&&position: &&u32| source.module.is_on(source.module.items[position as usize].region, features);
        let all = source.items.get(name)?;
        let mut positions = all.iter().filter(is_on).copied();
        let position = positions.next().or(self.is_lenient.then(|| all[0]))?;
        Some(Target::Item { file, position, rival: positions.next() })
    }

    fn start(&mut self, file: FileId, name: &str) -> Result<Target, Dead> {
        let own = self.files[file.0].module;
        let folder = self.packages_of(file).find(|(package, _)| *package == name).map(|(_, folder)| folder);
        match (name, folder) {
            ("package", _) => Ok(Target::Module(self.modules[own.0].top)),
            ("super", _) => self.parent(own),
            (_, Some(folder)) => Ok(Target::Module(self.package_at(folder))),
            (CONSTANTS, None) => Ok(Target::Constants),
            _ => {
                let known =
                    self.packages_of(file).map(|(name, _)| &**name).chain(["package", "super", CONSTANTS]);
                let hint = nearest(name, known).map_or_else(
                    || format!("say where it is with `--package {name}=DIR`"),
                    |near| format!("did you mean `{near}`?"),
                );
                Err(dead(format!("no package is named `{name}`; {hint}")))
            }
        }
    }

    fn parent(&self, module: ModuleId) -> Result<Target, Dead> {
        let message = "`super` leaves the package; say where that begins with `--package-root DIR`";
        self.modules[module.0].parent.map(Target::Module).ok_or_else(|| dead(message.into()))
    }

    /// `must_be_item` says that the path ends here, in an expression.
    fn step(
        &mut self,
        from: Target,
        name: &str,
        must_be_item: bool,
        features: Features<'_>,
    ) -> Result<Target, Dead> {
        let module = match from {
            Target::Module(module) => module,
            Target::Constants => return Ok(Target::Constant(name.into())),
            _ => return Err(dead(format!("what stands before `::{name}` is a declaration, not a module"))),
        };
        if matches!(name, "package" | "super" | "self" | "as" | "import") {
            return Err(dead(format!("`{name}` cannot stand in the middle of a path")));
        }
        // A file that cannot be read matters only if an item is needed of it.
        let file = self
            .file_of(module, must_be_item)
            .or_else(|cause| if must_be_item { Err(dead(cause)) } else { Ok(None) })?;
        match file.and_then(|file| self.item(file, name, features)) {
            Some(item) => Ok(item),
            None if must_be_item => Err(self.missing(module, file, name)),
            None => Ok(Target::Module(self.child(module, name))),
        }
    }

    #[cold]
    fn missing(&mut self, module: ModuleId, file: Option<FileId>, name: &str) -> Dead {
        let child = self.child(module, name);
        if let Ok(Some(_)) = self.file_of(child, false) {
            return dead(format!("`{name}` is a module; name one of its declarations, as `{name}::…`"));
        }
        let Some(File { source, path, .. }) = file.map(|file| &self.files[file.0]) else {
            let stem = self.short_path(module, &self.modules[module.0].path).display();
            return dead(format!("`{name}` is not found: there is neither {stem}.wesl nor {stem}.wgsl"));
        };
        let hint = if source.items.contains_key(name) {
            "; these features switch it off".to_owned()
        } else if source.imports.contains_key(name) {
            "; it imports one, but imports are not passed on".to_owned()
        } else {
            let near = nearest(name, source.items.keys().map(|name| &**name));
            near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
        };
        Dead {
            message: format!("{} declares no `{name}`{hint}", self.short_path(module, path).display()).into(),
            file,
        }
    }

    /// Follows names, given by their bytes in `file`, from `from` or else from a package.
    pub fn follow(
        &mut self,
        file: FileId,
        mut from: Option<Target>,
        segments: &[Range<usize>],
        ends_in_item: bool,
        features: Features<'_>,
    ) -> Result<Target, Dead> {
        let (text, mut is_climbing) = (Arc::clone(&self.files[file.0].source.module.text), from.is_none());
        for (position, segment) in segments.iter().enumerate() {
            let name = &text[segment.clone()];
            is_climbing &= name == "super";
            from = Some(match from {
                None => self.start(file, name)?,
                Some(Target::Module(module)) if is_climbing => self.parent(module)?,
                Some(from) => {
                    self.step(from, name, ends_in_item && position + 1 == segments.len(), features)?
                }
            });
        }
        match from {
            Some(Target::Module(_) | Target::Constants) if ends_in_item => {
                Err(dead("this is a package; name one of its declarations".into()))
            }
            from => from.ok_or_else(|| dead("the path is empty".into())),
        }
    }

    /// The imports that give a name, under these features.
    pub fn imports(&self, file: FileId, name: &str, features: Features<'_>) -> Vec<Import> {
        let source = &self.files[file.0].source;
        let imports = source
            .imports
            .get(name)
            .into_iter()
            .flatten()
            .map(|&position| source.module.imports[position as usize]);
        let on: Vec<_> =
            imports.clone().filter(|import| source.module.is_on(import.region, features)).collect();
        if on.is_empty() && self.is_lenient { imports.take(1).collect() } else { on }
    }

    /// What the segments of a token mean, where no local hides them.
    pub fn bind(
        &mut self,
        file: FileId,
        segments: &[Range<usize>],
        ends_in_item: bool,
        features: Features<'_>,
    ) -> Binding {
        let module = Arc::clone(&self.files[file.0].source.module);
        let (first, rest) = (&module.text[segments[0].clone()], &segments[1..]);
        let is_name = rest.is_empty() && ends_in_item;
        let mut found = self.item(file, first, features).filter(|_| is_name).map(|own| (Ok(own), None));
        let mut rival = None;
        for import in self.imports(file, first, features) {
            let token = import.alias.unwrap_or(import.last.token);
            let start = self.follow(file, None, &module.import_segments(&import), is_name, features);
            let target = start.and_then(|start| self.follow(file, Some(start), rest, ends_in_item, features));
            match &found {
                // A module and a declaration may have one name, as only the first is followed by `::`.
                Some((Ok(other), _)) => {
                    rival = rival.or(target.is_ok_and(|own| own != *other).then_some(token))
                }
                _ => found = Some((target, Some(token))),
            }
        }
        let (target, import) = match found {
            Some(found) => found,
            None if is_name => {
                return Predeclared::named(first, self.dialect)
                    .map_or(Binding::Unknown, Binding::Predeclared);
            }
            None => (self.follow(file, None, segments, ends_in_item, features), None),
        };
        Binding::Declared { target, import, rival }
    }
}
