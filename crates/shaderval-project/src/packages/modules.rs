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

#[derive(Default)]
pub struct Modules {
    gate: Gate,
    /// The outermost folders of the run.
    scanned: Vec<PathBuf>,
    /// By the folders that were searched.
    known: FxHashMap<Vec<PathBuf>, Arc<ModuleIndex>>,
    pub consulted: Consulted,
}

/// All whose change could change an index. A crate that Cargo has fetched never changes.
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
        for folder in folders {
            if self.scanned.last().is_none_or(|outer| !folder.starts_with(outer)) {
                self.scanned.push(folder.clone());
            }
        }
    }

    /// Those that a file may import, if it is naga_oil's. `project` is the folder of its shaderval.toml.
    pub fn around(
        &mut self,
        file: &Path,
        project: Option<&Path>,
        options: &Preprocessing,
    ) -> Option<Arc<ModuleIndex>> {
        if options.preprocessor != Some(Preprocessor::NagaOil) {
            return None;
        }
        let mut folders: Vec<_> =
            self.scanned.iter().map(PathBuf::as_path).chain(project).map(absolute).collect();
        if !folders.iter().any(|folder| file.starts_with(folder)) {
            let crate_folder = file.ancestors().skip(1).find(|folder| folder.join(cargo::MANIFEST).is_file());
            folders.extend(crate_folder.or(file.parent()).map(Path::to_owned));
        }
        folders.extend(options.include_dirs.iter().cloned());
        folders.sort();
        folders.dedup_by(|inner, outer| inner.starts_with(outer));
        let index = self
            .known
            .entry(folders)
            .or_insert_with_key(|folders| index(folders, &self.gate, &mut self.consulted).into());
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

fn index(folders: &[PathBuf], gate: &Gate, consulted: &mut Consulted) -> ModuleIndex {
    let mut search = Search::default();
    for folder in folders {
        let sources = Sources::under(folder, Format::Wgsl, gate);
        search.add(&sources);
        consulted.files.extend(sources.headers.into_iter().map(|(path, _)| path));
        consulted.folders.extend(sources.folders);
    }
    let mut searched: BTreeSet<_> = folders.iter().cloned().collect();
    for folder in folders {
        let crates = Crates::around(folder);
        search.waiting = search.packages.iter().cloned().collect();
        while let Some(package) = search.waiting.pop() {
            // `bevy_sprite::…` is defined by the crate bevy_sprite_render, so a name only begins a crate's.
            for crate_folder in crates.named_like(&package).filter_map(|name| crates.folder_of(name)) {
                if !folders.iter().any(|own| crate_folder.starts_with(own))
                    && searched.insert(crate_folder.clone())
                {
                    search.add(&Sources::under(&crate_folder, Format::Wgsl, gate));
                }
            }
        }
        consulted.files.extend(crates.paths);
    }
    ModuleIndex::new(search.files)
}
