//! Where Cargo keeps the crates that a project depends on.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use shaderval_options::normal;
use toml::de::{DeTable, DeValue};

use super::lock_file::{LockFile, Locked};
use crate::disk::read_text;

pub const MANIFEST: &str = "Cargo.toml";
pub const LOCK_FILE: &str = "Cargo.lock";

/// Cargo names a checkout by this many digits of its commit.
const CHECKOUT_DIGITS: usize = 7;

pub fn spelling(name: &str) -> String {
    name.replace('-', "_")
}

fn subfolders(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn cargo_home() -> Option<PathBuf> {
    std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")))
}

fn value_in<'a, 'i>(table: &'a DeValue<'i>, key: &str) -> Option<&'a DeValue<'i>> {
    Some(table.as_table()?.get(key)?.get_ref())
}

fn string_in<'a>(table: &'a DeValue<'_>, key: &str) -> Option<&'a str> {
    value_in(table, key)?.as_str()
}

fn entries<'a, 'i>(table: Option<&'a DeValue<'i>>) -> impl Iterator<Item = (&'a str, &'a DeValue<'i>)> {
    let entries = table.and_then(DeValue::as_table).into_iter().flatten();
    entries.map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}

/// What one Cargo.toml says.
#[derive(Default)]
struct CargoManifest {
    name: Option<String>,
    /// The name of its library, if that is not the package's.
    library_name: Option<String>,
    /// The spelling of each dependency, with the crate's own name.
    dependencies: BTreeMap<String, String>,
    /// The folders of the dependencies and patches that have a `path`, each with the crate's own name.
    paths: Vec<(String, PathBuf)>,
    /// The folders of the workspace's members.
    members: Vec<PathBuf>,
}

impl CargoManifest {
    fn read(folder: &Path) -> Self {
        let text = read_text(&folder.join(MANIFEST)).unwrap_or_default();
        let Ok(table) = DeTable::parse(&text) else { return Self::default() };
        let top = &DeValue::Table(table.into_inner());
        let name_in = |key| Some(string_in(value_in(top, key)?, "name")?.to_owned());
        let mut manifest = Self { name: name_in("package"), library_name: name_in("lib"), ..Self::default() };
        let workspace = value_in(top, "workspace");
        let targets = entries(value_in(top, "target")).map(|(_, table)| table);
        let kinds = ["dependencies", "build-dependencies", "dev-dependencies"];
        let lists = [top].into_iter().chain(workspace).chain(targets);
        let lists = lists.flat_map(|table| kinds.map(|kind| value_in(table, kind)));
        let patches = entries(value_in(top, "patch")).map(|(_, table)| Some(table));
        for (name, value) in lists.chain(patches).flat_map(entries) {
            let package = string_in(value, "package").unwrap_or(name);
            manifest.dependencies.insert(spelling(name), package.to_owned());
            if let Some(path) = string_in(value, "path") {
                manifest.paths.push((package.to_owned(), normal(&folder.join(path))));
            }
        }
        let members = workspace.and_then(|table| value_in(table, "members")?.as_array());
        for member in members.into_iter().flatten().filter_map(|member| member.get_ref().as_str()) {
            match member.split_once('*') {
                // Cargo.lock tells which of these are members.
                Some((before, _)) => manifest
                    .members
                    .extend(subfolders(folder.join(before.rsplit_once('/').unwrap_or_default().0))),
                None => manifest.members.push(normal(&folder.join(member))),
            }
        }
        manifest
    }
}

/// A crate that is neither in a registry nor in a checkout.
struct LocalCrate {
    folder: PathBuf,
    library_name: Option<String>,
}

/// The crates around one folder.
#[derive(Default)]
pub struct Crates {
    /// The spelling of each dependency that its Cargo.toml names, with the crate's own name.
    pub direct: BTreeMap<String, String>,
    /// The folders that the manifests of the crate and of its workspace name, by the crates' spellings.
    by_path: BTreeMap<String, PathBuf>,
    /// The folders of those manifests.
    homes: Vec<PathBuf>,
    /// All that paths lead to from there, by the crates' spellings. That reads many manifests, so it waits for a need.
    local: OnceCell<BTreeMap<String, LocalCrate>>,
    registries: OnceCell<Vec<PathBuf>>,
    pub lock: LockFile,
    /// Whether the folder's own crate depends on each crate, by position in the lock file.
    is_needed: Vec<bool>,
    /// The folder of Cargo.lock.
    workspace: PathBuf,
    paths: Vec<PathBuf>,
}

impl Crates {
    pub fn around(folder: &Path) -> Self {
        let mut crates = Self::default();
        let mut own_name = None;
        for home in folder.ancestors().filter(|ancestor| ancestor.join(MANIFEST).is_file()) {
            let manifest = CargoManifest::read(home);
            if crates.homes.is_empty() {
                (own_name, crates.direct) = (manifest.name, manifest.dependencies);
            }
            for (name, folder) in manifest.paths {
                crates.by_path.entry(spelling(&name)).or_insert(folder);
            }
            crates.homes.push(home.to_owned());
            crates.paths.push(home.join(MANIFEST));
            if let Ok(text) = read_text(&home.join(LOCK_FILE)) {
                (crates.lock, crates.workspace) = (LockFile::parse(&text), home.to_owned());
                crates.paths.push(home.join(LOCK_FILE));
                break;
            }
        }
        let is_own = |locked: &Locked| locked.source.is_none() && own_name.as_ref() == Some(&locked.name);
        crates.is_needed = match crates.lock.crates.iter().position(is_own) {
            Some(own) => crates.lock.needed_by(own),
            None => vec![true; crates.lock.crates.len()],
        };
        crates
    }

    /// The files that were read.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let local = self.local.get().into_iter().flat_map(BTreeMap::values);
        self.paths.iter().cloned().chain(local.map(|local| local.folder.join(MANIFEST)))
    }

    fn local(&self) -> &BTreeMap<String, LocalCrate> {
        self.local.get_or_init(|| {
            let mut local = BTreeMap::new();
            let mut seen = BTreeSet::new();
            let mut waiting = self.homes.clone();
            while let Some(folder) = waiting.pop() {
                if !seen.insert(folder.clone()) {
                    continue;
                }
                let CargoManifest { name, library_name, paths, members, .. } = CargoManifest::read(&folder);
                waiting.extend(paths.into_iter().map(|(_, folder)| folder).chain(members));
                if let Some(name) = name {
                    local.entry(spelling(&name)).or_insert(LocalCrate { folder, library_name });
                }
            }
            local
        })
    }

    /// The position in the lock file of the newest version of a crate that the folder's own crate depends on.
    pub fn needed(&self, name: &str) -> Option<usize> {
        let mut positions = 0..self.lock.crates.len();
        positions.rfind(|&at| self.is_needed[at] && is_spelled_alike(&self.lock.crates[at].name, name))
    }

    /// The names of the crates whose spellings begin with `prefix`.
    pub fn named_like<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a str> {
        let names = self.by_path.keys().chain(self.lock.crates.iter().map(|locked| &locked.name));
        names.map(String::as_str).filter(move |name| spelling(name).starts_with(prefix))
    }

    /// `None` if the project does not depend on it, or if Cargo has not fetched it.
    pub fn folder_of(&self, name: &str) -> Option<PathBuf> {
        if let Some(folder) = self.by_path.get(&spelling(name)) {
            return Some(folder.clone());
        }
        let newest = || self.lock.crates.iter().rposition(|locked| is_spelled_alike(&locked.name, name));
        self.folder_of_locked(&self.lock.crates[self.needed(name).or_else(newest)?])
    }

    /// The name that Rust's code knows a crate by.
    pub fn library_name(&self, locked: &Locked) -> String {
        let name = spelling(&locked.name);
        let local = if locked.source.is_none() { self.local().get(&name) } else { None };
        local.and_then(|local| local.library_name.clone()).unwrap_or(name)
    }

    pub fn folder_of_locked(&self, Locked { name, version, source, .. }: &Locked) -> Option<PathBuf> {
        let Some(source) = source else { return Some(self.local().get(&spelling(name))?.folder.clone()) };
        let versioned = format!("{name}-{version}");
        let mut folders = [&versioned, name].map(|name| self.workspace.join("vendor").join(name)).to_vec();
        let in_home = |path| cargo_home().into_iter().flat_map(move |home| subfolders(home.join(path)));
        match source.strip_prefix("git+").and_then(|url| url.rsplit_once('#')?.1.get(..CHECKOUT_DIGITS)) {
            Some(commit) => {
                for checkout in in_home("git/checkouts").map(|folder| folder.join(commit)) {
                    folders.extend([checkout.join("crates").join(name), checkout.join(name), checkout]);
                }
            }
            None => {
                let registries = self.registries.get_or_init(|| in_home("registry/src").collect());
                folders.extend(registries.iter().map(|folder| folder.join(&versioned)));
            }
        }
        folders.into_iter().find(|folder| folder.join(MANIFEST).is_file())
    }
}

fn is_spelled_alike(a: &str, b: &str) -> bool {
    a.len() == b.len() && spelling(a) == spelling(b)
}
