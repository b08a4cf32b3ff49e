//! The packages that the user has named.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_key::Key;

/// Each root has options of its own, so these are cloned and hashed in a time that does not grow with them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Packages(Arc<Named>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Named {
    /// The hashes of all entries, combined in a way that ignores their order.
    digest: u128,
    folders: BTreeMap<String, PathBuf>,
    /// How many names each folder has.
    names_of: BTreeMap<PathBuf, usize>,
}

fn digest(name: &str, folder: &Path) -> u128 {
    Key::of(&(name, folder.as_os_str())).0
}

impl Packages {
    pub fn insert(&mut self, name: &str, folder: PathBuf) {
        let named = Arc::make_mut(&mut self.0);
        named.digest ^= digest(name, &folder);
        *named.names_of.entry(folder.clone()).or_default() += 1;
        if let Some(replaced) = named.folders.insert(name.to_owned(), folder) {
            named.digest ^= digest(name, &replaced);
            if let Some(count @ 2..) = named.names_of.remove(&replaced) {
                named.names_of.insert(replaced, count - 1);
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&PathBuf> {
        self.0.folders.get(name)
    }

    /// Each name with its folder.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &PathBuf)> {
        self.0.folders.iter()
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.folders.values()
    }

    /// The innermost of their folders that holds a path.
    pub fn holder(&self, path: &Path) -> Option<&PathBuf> {
        path.ancestors().find_map(|folder| Some(self.0.names_of.get_key_value(folder)?.0))
    }
}

impl Hash for Packages {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.digest.hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_given_again_leaves_no_trace_of_its_first_folder() {
        let of = |entries: &[(&str, &str)]| {
            let mut packages = Packages::default();
            entries.iter().for_each(|(name, folder)| packages.insert(name, folder.into()));
            packages
        };
        let replaced = of(&[("a", "x"), ("b", "y"), ("c", "y"), ("a", "y/z"), ("c", "w")]);
        assert_eq!(replaced, of(&[("c", "w"), ("b", "y"), ("a", "y/z")]));
        let holder = |path: &str| replaced.holder(path.as_ref()).and_then(|folder| folder.to_str());
        assert_eq!([holder("x/m"), holder("y/m"), holder("y/z/m")], [None, Some("y"), Some("y/z")]);
    }
}
