//! Where Cargo keeps the crates that a project depends on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shaderval_options::normal;
use toml::de::{DeTable, DeValue};

use crate::disk::read_text;

pub const MANIFEST: &str = "Cargo.toml";
pub const LOCK_FILE: &str = "Cargo.lock";

/// Cargo names a checkout by this many digits of its commit.
const CHECKOUT_DIGITS: usize = 7;

struct Locked {
    version: String,
    source: String,
}

/// The crates around one folder, by the names that a shader spells them with.
#[derive(Default)]
pub struct Crates {
    /// The dependencies that its Cargo.toml names, each with the crate's own name.
    pub direct: BTreeMap<String, String>,
    by_path: BTreeMap<String, PathBuf>,
    /// The crates of Cargo.lock, by their own names. Of several versions, it keeps the newest.
    locked: BTreeMap<String, Locked>,
    /// The folder of Cargo.lock.
    workspace: PathBuf,
    /// The files that were read.
    pub paths: Vec<PathBuf>,
}

pub fn spelling(name: &str) -> String {
    name.replace('-', "_")
}

fn subfolders(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn cargo_home() -> Option<PathBuf> {
    std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")))
}

fn table_in<'a, 'i>(table: &'a DeTable<'i>, key: &str) -> Option<&'a DeTable<'i>> {
    table.get(key)?.get_ref().as_table()
}

fn string_in<'a>(value: &'a DeValue<'_>, key: &str) -> Option<&'a str> {
    value.as_table()?.get(key)?.get_ref().as_str()
}

impl Crates {
    pub fn around(folder: &Path) -> Self {
        let mut crates = Self::default();
        let manifests = folder.ancestors().filter(|ancestor| ancestor.join(MANIFEST).is_file());
        for (depth, ancestor) in manifests.enumerate() {
            crates.read_manifest(ancestor, depth == 0);
            if let Ok(text) = read_text(&ancestor.join(LOCK_FILE)) {
                crates.read_lock_file(ancestor, &text);
                break;
            }
        }
        crates
    }

    /// Of any manifest but the nearest, only the workspace's paths count.
    fn read_manifest(&mut self, folder: &Path, is_nearest: bool) {
        let text = read_text(self.paths.push_mut(folder.join(MANIFEST))).unwrap_or_default();
        let Ok(manifest) = DeTable::parse(&text) else { return };
        let manifest = manifest.get_ref();
        let kinds =
            ["dependencies", "build-dependencies", "dev-dependencies"].into_iter().filter(|_| is_nearest);
        let own = kinds.filter_map(|kind| table_in(manifest, kind));
        let shared =
            table_in(manifest, "workspace").and_then(|workspace| table_in(workspace, "dependencies"));
        for (name, value) in own.chain(shared).flatten() {
            let package = string_in(value.get_ref(), "package").unwrap_or(name.get_ref());
            if is_nearest {
                self.direct.insert(spelling(name.get_ref()), package.to_owned());
            }
            if let Some(path) = string_in(value.get_ref(), "path") {
                self.by_path.entry(spelling(package)).or_insert_with(|| normal(&folder.join(path)));
            }
        }
    }

    /// Cargo writes it in one form, and it is large, so it is not read as TOML.
    fn read_lock_file(&mut self, folder: &Path, text: &str) {
        self.workspace = folder.to_owned();
        self.paths.push(folder.join(LOCK_FILE));
        for entry in text.split("[[package]]") {
            let field = |key: &str| {
                let value = entry.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = "))?;
                Some(value.trim_matches('"').to_owned())
            };
            if let (Some(name), Some(version), Some(source)) =
                (field("name"), field("version"), field("source"))
            {
                self.locked.insert(name, Locked { version, source });
            }
        }
    }

    /// The names of the crates whose spellings begin with `prefix`.
    pub fn named_like<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let names = self.by_path.keys().chain(self.locked.keys()).map(String::as_str);
        names.filter(move |name| spelling(name).starts_with(prefix))
    }

    /// `None` if the project does not depend on it, or if Cargo has not fetched it.
    pub fn folder_of(&self, name: &str) -> Option<PathBuf> {
        if let Some(folder) = self.by_path.get(&spelling(name)) {
            return Some(folder.clone());
        }
        let (name, Locked { version, source }) =
            self.locked.get_key_value(name).or_else(|| self.locked.get_key_value(&name.replace('_', "-")))?;
        let versioned = format!("{name}-{version}");
        let mut folders = [&versioned, name].map(|name| self.workspace.join("vendor").join(name)).to_vec();
        match source.strip_prefix("git+").and_then(|url| url.rsplit_once('#')?.1.get(..CHECKOUT_DIGITS)) {
            Some(commit) => {
                for checkout in
                    subfolders(cargo_home()?.join("git/checkouts")).map(|folder| folder.join(commit))
                {
                    folders.extend([checkout.join("crates").join(name), checkout.join(name), checkout]);
                }
            }
            None => folders
                .extend(subfolders(cargo_home()?.join("registry/src")).map(|folder| folder.join(&versioned))),
        }
        folders.into_iter().find(|folder| folder.join(MANIFEST).is_file())
    }
}
