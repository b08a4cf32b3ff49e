//! The options of WGSL that a preprocessor completes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_key::Hashed;

use crate::paths::normal_import;

/// A dialect of `#` directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preprocessor {
    NagaOil,
    Include,
}

/// How WGSL's text is completed before it is parsed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Preprocessing {
    pub preprocessor: Option<Preprocessor>,
    pub include_dirs: Vec<PathBuf>,
    /// `#include` pastes a file only once, as `#import` does.
    pub includes_once: bool,
    /// They come before each shader, in this order.
    pub preludes: Vec<PathBuf>,
    /// For a file that is only a piece: the shaders that hold it.
    pub holders: Vec<Holder>,
    /// For naga_oil.
    pub modules: Option<Arc<ModuleIndex>>,
}

impl Preprocessing {
    pub fn is_on(&self) -> bool {
        self.preprocessor.is_some() || !self.preludes.is_empty() || !self.holders.is_empty()
    }

    /// If the file is a prelude itself, these are the earlier ones.
    pub fn preludes_before(&self, file: &Path) -> &[PathBuf] {
        self.preludes.split(|prelude| prelude == file).next().unwrap_or_default()
    }
}

/// A shader that holds pieces, as the files whose texts make it, in order. A piece is one of those, or they include it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Holder(Arc<Hashed<Vec<PathBuf>>>);

impl Holder {
    pub fn new(files: Vec<PathBuf>) -> Self {
        Self(Arc::new(Hashed::new(files)))
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.0
    }
}

/// The files that an `#include` or `#import` of `name` in the file `from` may paste, in order of preference.
pub fn inclusion_candidates<'a>(
    name: &str,
    from: &'a Path,
    include_dirs: &'a [PathBuf],
) -> impl Iterator<Item = PathBuf> + use<'a> {
    let name = name.replace('\\', "/");
    let completed = (!name.ends_with(".wgsl")).then(|| format!("{name}.wgsl"));
    let names: Vec<_> = [name].into_iter().chain(completed).collect();
    let folders = from.parent().into_iter().chain(include_dirs.iter().map(PathBuf::as_path));
    folders.flat_map(move |folder| names.clone().into_iter().map(|name| normal_import(&folder.join(name))))
}

/// The files that have each `#define_import_path`. Every root's options are hashed, so this is hashed only once.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct ModuleIndex(Hashed<BTreeMap<String, Vec<PathBuf>>>);

impl ModuleIndex {
    pub fn new(files: BTreeMap<String, Vec<PathBuf>>) -> Self {
        Self(Hashed::new(files))
    }

    pub fn files_named(&self, import_path: &str) -> &[PathBuf] {
        self.0.get(import_path).map_or(&[], Vec::as_slice)
    }

    pub fn import_paths(&self) -> impl Iterator<Item = (&str, &[PathBuf])> {
        self.0.iter().map(|(name, files)| (name.as_str(), files.as_slice()))
    }
}
