//! The files that a verdict depends on.
//!
//! Each module lists what it looked for itself, and points to the lists of the modules that it found. So a long chain
//! of imports takes room once, however many roots reach it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use shaderval_key::Key;

/// A path that an import looked for, with a hash of the file's contents if it is there.
pub type Import = (PathBuf, Option<Key>);

/// A list of imports that many roots have. The cache holds it once, apart from their reports.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SharedImports {
    /// Stands for `list`.
    pub key: Key,
    #[serde(skip)]
    pub list: Arc<ImportList>,
}

/// The files that one module looked for, and the lists of the modules that it found.
#[derive(Default, Serialize, Deserialize)]
pub struct ImportList {
    pub files: Vec<Import>,
    pub below: Vec<SharedImports>,
}

impl SharedImports {
    pub fn new(files: Vec<Import>, mut below: Vec<Self>) -> Self {
        let mut seen = FxHashSet::default();
        below.retain(|shared| seen.insert(shared.key));
        if files.is_empty() && below.len() == 1 {
            return below.remove(0);
        }
        let key = Key::of(&(&files, below.iter().map(|shared| shared.key).collect::<Vec<_>>()));
        Self { key, list: Arc::new(ImportList { files, below }) }
    }

    /// The imports of this list and of all below it, but for the lists in `seen`. It adds to those.
    pub fn unseen(&self, seen: &mut FxHashSet<Key>) -> Vec<&Import> {
        let (mut waiting, mut files) = (vec![self], Vec::new());
        while let Some(shared) = waiting.pop() {
            if seen.insert(shared.key) {
                files.extend(&shared.list.files);
                waiting.extend(shared.list.below.iter().rev());
            }
        }
        files
    }

    /// Whether this list or one below it has a path. `known` keeps that for each list, for later calls with this path.
    pub fn has(&self, path: &Path, known: &mut FxHashMap<Key, bool>) -> bool {
        let mut waiting = vec![self];
        while let Some(&shared) = waiting.last() {
            let ImportList { files, below } = &*shared.list;
            if known.contains_key(&shared.key) {
                waiting.pop();
            } else if below.iter().all(|list| known.contains_key(&list.key)) {
                let is_own = files.iter().any(|(import, _)| import == path);
                known.insert(shared.key, is_own || below.iter().any(|list| known[&list.key]));
            } else {
                waiting.extend(below);
            }
        }
        known[&self.key]
    }
}

impl PartialEq for SharedImports {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for SharedImports {}

impl fmt::Debug for SharedImports {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key.fmt(out)
    }
}

/// A chain may be too long to be dropped by recursion.
impl Drop for ImportList {
    fn drop(&mut self) {
        while let Some(shared) = self.below.pop() {
            if let Some(mut last) = Arc::into_inner(shared.list) {
                self.below.append(&mut last.below);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_the_paths_of_those_below_it_and_no_others() {
        let mut chain = vec![SharedImports::default()];
        for n in 1..50_000 {
            chain.push(SharedImports::new(vec![(n.to_string().into(), None)], vec![chain[n - 1].clone()]));
        }
        let mut known = FxHashMap::default();
        let having = chain.iter().rev().filter(|list| list.has("7".as_ref(), &mut known));
        assert_eq!(having.count(), chain.len() - 7);
    }
}
