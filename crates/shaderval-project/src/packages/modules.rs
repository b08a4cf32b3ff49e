//! Finds naga_oil's modules by their `#define_import_path`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_options::{Format, ModuleIndex, Preprocessing, Preprocessor};

use super::cargo::{self, Crates};
use super::sources::Sources;
use crate::disk::absolute;
use crate::gate::Gate;

/// Finds naga_oil's modules by their import paths.
#[derive(Default)]
pub struct Modules {
    gate: Gate,
    /// The outermost folders of the run, as absolute paths.
    scanned: BTreeSet<PathBuf>,
    /// Each index, by the folders that were searched beside the scanned ones.
    known: FxHashMap<Vec<PathBuf>, Arc<ModuleIndex>>,
    pub consulted: Consulted,
}

/// The files and folders whose change could change an index.
#[derive(Default)]
pub struct Consulted {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

impl Modules {
    pub fn new(gate: Gate) -> Self {
        Self { gate, ..Self::default() }
    }

    /// Each of `folders` comes before those inside it.
    pub fn set_scanned(&mut self, folders: &[PathBuf]) {
        let mut outer = None;
        for folder in folders {
            if outer.is_none_or(|outer| !folder.starts_with(outer)) {
                outer = Some(folder);
                self.scanned.insert(absolute(folder));
            }
        }
    }

    /// The scanned folder that holds a file.
    pub fn scanned_around<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        file.ancestors().find(|folder| self.scanned.contains(*folder))
    }

    /// The modules that a file may import, if it is naga_oil's. `project` is the folder of its shaderval.toml.
    pub fn around(
        &mut self,
        file: &Path,
        project: Option<&Path>,
        options: &Preprocessing,
    ) -> Option<Arc<ModuleIndex>> {
        if options.preprocessor != Some(Preprocessor::NagaOil) {
            return None;
        }
        let is_scanned = |path: &Path| self.scanned_around(path).is_some();
        let mut further: Vec<_> = project.map(absolute).into_iter().collect();
        if !is_scanned(file) && !further.iter().any(|folder| file.starts_with(folder)) {
            further.extend(crate_around(file).or(file.parent()).map(Path::to_owned));
        }
        further.extend(options.include_dirs.iter().cloned());
        further.retain(|folder| !is_scanned(folder));
        let index = self.known.entry(further).or_insert_with_key(|further| {
            let mut folders: Vec<_> = self.scanned.iter().chain(further).cloned().collect();
            folders.sort();
            folders.dedup_by(|inner, outer| inner.starts_with(outer));
            index(&folders, &self.gate, &mut self.consulted).into()
        });
        Some(Arc::clone(index))
    }
}

#[derive(Default)]
struct Search {
    files: BTreeMap<String, Vec<PathBuf>>,
    /// The first names of the imports that were seen, and those of them that are still to be looked for.
    packages: BTreeSet<String>,
    waiting: Vec<String>,
}

impl Search {
    fn add(&mut self, sources: &Sources) {
        for (path, header) in &sources.headers {
            if let Some(name) = &header.import_path {
                self.files.entry(name.clone()).or_default().push(path.clone());
            }
        }
        self.waiting
            .extend(sources.packages().map(str::to_owned).filter(|name| self.packages.insert(name.clone())));
    }
}

impl Consulted {
    pub fn add(&mut self, sources: Sources) {
        if sources.may_change {
            self.files.extend(sources.headers.into_iter().map(|(path, _)| path));
            self.folders.extend(sources.folders);
        }
    }
}

/// The folder of the nearest Cargo.toml.
fn crate_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(cargo::MANIFEST).is_file())
}

/// Searches the folders, and the crates that their imports may name.
fn index(folders: &[PathBuf], gate: &Gate, consulted: &mut Consulted) -> ModuleIndex {
    let mut search = Search::default();
    for folder in folders {
        let sources = Sources::under(folder, Format::Wgsl, gate);
        search.add(&sources);
        consulted.add(sources);
    }
    let own: BTreeSet<_> = folders.iter().map(PathBuf::as_path).collect();
    let mut searched = BTreeSet::new();
    for folder in own.iter().filter_map(|folder| crate_around(folder)).collect::<BTreeSet<_>>() {
        let crates = Crates::around(folder);
        search.waiting = search.packages.iter().cloned().collect();
        while let Some(package) = search.waiting.pop() {
            // `bevy_sprite::…` is defined by the crate bevy_sprite_render, so a name only begins a crate's.
            for crate_folder in crates.named_like(&package).filter_map(|name| crates.folder_of(name)) {
                if !crate_folder.ancestors().any(|above| own.contains(above))
                    && searched.insert(crate_folder.clone())
                {
                    let sources = Sources::under(&crate_folder, Format::Wgsl, gate);
                    search.add(&sources);
                    consulted.add(sources);
                }
            }
        }
        consulted.files.extend(crates.paths());
    }
    // An engine may swap a module for a stub. The longer file is the one that its importers are written for.
    for paths in search.files.values_mut().filter(|paths| paths.len() > 1) {
        paths.sort_by_cached_key(|path| std::cmp::Reverse(path.metadata().map_or(0, |file| file.len())));
    }
    ModuleIndex::new(search.files)
}
