//! The search upwards from a folder for a file such as shaderval.toml.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::disk::Outcome;

/// Finds the nearest file of one name, in a folder or above it. Remembers every folder that it passed.
pub struct Nearest<T> {
    name: &'static str,
    by_folder: FxHashMap<PathBuf, Option<T>>,
}

impl<T: Clone> Nearest<T> {
    pub fn named(name: &'static str) -> Self {
        Self { name, by_folder: FxHashMap::default() }
    }

    /// What `load` makes of that file.
    pub fn find(&mut self, folder: &Path, load: impl FnOnce(&Path) -> Outcome<T>) -> Outcome<Option<T>> {
        let mut passed = Vec::new();
        let mut found = None;
        for ancestor in folder.ancestors() {
            if let Some(earlier) = self.by_folder.get(ancestor) {
                found = earlier.clone();
                break;
            }
            passed.push(ancestor);
            let candidate = ancestor.join(self.name);
            if candidate.is_file() {
                found = Some(load(&candidate)?);
                break;
            }
        }
        self.by_folder.extend(passed.into_iter().map(|ancestor| (ancestor.to_owned(), found.clone())));
        Ok(found)
    }

    /// Answers for a folder without a look at the disk.
    pub fn assume(&mut self, folder: PathBuf, found: T) {
        self.by_folder.insert(folder, Some(found));
    }

    /// The folders in which a new file of this name would be found.
    pub fn into_folders(self) -> impl Iterator<Item = PathBuf> {
        self.by_folder.into_keys()
    }
}
