//! The packages that npm has installed for a project.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::disk::read_text;

pub const MANIFEST: &str = "package.json";

/// The name that a shader spells a package with.
pub fn spelling(name: &str) -> String {
    name.trim_start_matches('@').replace(['/', '\\'], "__").replace('-', "_")
}

/// pnpm links a package, and keeps its dependencies beside the link's target.
fn module_folders(folder: &Path) -> Vec<PathBuf> {
    let target = folder.is_symlink().then(|| folder.canonicalize().ok()).flatten();
    let ancestors = target.iter().flat_map(|target| target.ancestors()).chain(folder.ancestors());
    ancestors.map(|ancestor| ancestor.join("node_modules")).collect()
}

/// The package that the code in `folder` gets under this name.
pub fn installed(folder: &Path, name: &str) -> Option<PathBuf> {
    module_folders(folder).into_iter().map(|modules| modules.join(name)).find(|package| package.is_dir())
}

/// The names of all that are installed.
pub fn all_installed(folder: &Path) -> Vec<String> {
    let names_in = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect::<Vec<_>>()
    };
    let mut names = Vec::new();
    for modules in module_folders(folder) {
        for name in names_in(&modules) {
            if name.starts_with('@') {
                names.extend(names_in(&modules.join(&name)).iter().map(|inner| format!("{name}/{inner}")));
            } else {
                names.push(name);
            }
        }
    }
    names
}

/// What a package.json says.
#[derive(Default)]
pub struct Declared {
    pub name: Option<String>,
    pub dependencies: Vec<String>,
}

impl Declared {
    pub fn read(path: &Path) -> Option<Self> {
        let manifest: Value = serde_json::from_str(&read_text(path).ok()?).ok()?;
        let kinds = ["dependencies", "devDependencies", "peerDependencies"];
        let dependencies = kinds
            .into_iter()
            .filter_map(|kind| manifest.get(kind)?.as_object())
            .flat_map(|table| table.keys());
        Some(Self {
            name: manifest.get("name").and_then(Value::as_str).map(str::to_owned),
            dependencies: dependencies.cloned().collect(),
        })
    }
}
