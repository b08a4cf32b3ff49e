//! Finds and reads wesl.toml. Other tools own that file, so a key that is not known here is no mistake.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderval_options::{Manifest, normal};
use toml::de::DeTable;

use super::globs::Globs;
use super::nearest::Nearest;
use super::values::{self, Parsed, Value, string};
use crate::disk::Outcome;

pub const FILE_NAME: &str = "wesl.toml";

/// A folder of shaders that a wesl.toml describes.
pub struct Package {
    /// That of wesl.toml.
    folder: PathBuf,
    include: Option<Globs>,
    exclude: Option<Globs>,
    /// Its own first, then those of all that it depends on.
    pub manifests: Arc<[Manifest]>,
}

pub struct Packages {
    pub nearest: Nearest<Arc<Package>>,
    /// Every wesl.toml that was read.
    pub paths: Vec<PathBuf>,
}

impl Default for Packages {
    fn default() -> Self {
        Self { nearest: Nearest::named(FILE_NAME), paths: Vec::new() }
    }
}

/// One wesl.toml. Its dependencies still name the folders of their own ones.
struct Stated {
    manifest: Manifest,
    include: Option<Globs>,
    exclude: Option<Globs>,
}

fn relative_path(value: &Value<'_>, folder: &Path) -> Parsed<PathBuf> {
    let text = string(value, "a path")?;
    let is_absolute = text.starts_with(['/', '\\']) || text.get(1..2) == Some(":");
    if is_absolute {
        Err((value.span(), "a path in wesl.toml starts from that file's folder".into()))
    } else {
        Ok(normal(&folder.join(text)))
    }
}

fn installed(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.ancestors().map(|ancestor| ancestor.join("node_modules"))
}

/// The npm packages that have a wesl.toml, by the names that WESL can spell, the nearest last.
fn all_installed(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries =
        |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut found = Vec::new();
    for modules in installed(folder) {
        let in_scopes = |path: PathBuf| match path
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"@"))
        {
            true => entries(path).collect(),
            false => vec![path],
        };
        for path in entries(modules.clone()).flat_map(in_scopes).filter(|path| path.join(FILE_NAME).is_file())
        {
            let name = path.strip_prefix(&modules).unwrap_or(&path).to_string_lossy();
            found
                .insert(0, (name.trim_start_matches('@').replace(['/', '\\'], "__").replace('-', "_"), path));
        }
    }
    found
}

fn stated(table: &DeTable<'_>, folder: &Path) -> Parsed<Stated> {
    let package = table.get("package").map_or(Ok(table), |value| values::table(value, "[package]"))?;
    let root = package
        .get("root")
        .map_or_else(|| Ok(folder.join("shaders")), |value| relative_path(value, folder))?;
    let mut manifest = match root.parent().filter(|_| root.is_file()) {
        Some(parent) => Manifest { folder: parent.to_owned(), top: Some(root), ..Manifest::default() },
        None => Manifest { folder: root, ..Manifest::default() },
    };
    match table.get("dependencies").or(package.get("dependencies")) {
        Some(value) if value.get_ref().as_str() == Some("auto") => {
            manifest.dependencies.extend(all_installed(folder))
        }
        Some(value) => {
            for (name, value) in values::table(value, "[dependencies]")? {
                let dependency = values::table(value, r#"name = { path = "../name" }"#)?;
                let package = dependency
                    .get("package")
                    .map_or(Ok(&**name.get_ref()), |value| string(value, "a package's name"))?;
                let found = match dependency.get("path") {
                    Some(path) => Some(relative_path(path, folder)?),
                    None => installed(folder)
                        .map(|modules| modules.join(package))
                        .find(|path| path.join(FILE_NAME).is_file()),
                };
                manifest.dependencies.extend(found.map(|found| (name.get_ref().to_string(), found)));
            }
        }
        None => {}
    }
    let [include, exclude] = ["include", "exclude"].map(|key| package.get(key).map(Globs::read).transpose());
    Ok(Stated { manifest, include: include?, exclude: exclude? })
}

impl Packages {
    /// That of the nearest wesl.toml above a file, whose path is absolute.
    pub fn of(&mut self, file: &Path) -> Outcome<Option<Arc<Package>>> {
        let load = |path: &Path| Package::load(path.parent().unwrap_or(path), &mut self.paths).map(Arc::new);
        self.nearest.find(file.parent().unwrap_or(file), load)
    }
}

impl Package {
    /// Adds each wesl.toml that it reads to `paths`.
    fn load(folder: &Path, paths: &mut Vec<PathBuf>) -> Outcome<Self> {
        let mut folders = vec![folder.to_owned()];
        let mut packages = Vec::<Stated>::new();
        while let Some(folder) = folders.get(packages.len()).cloned() {
            let path = folder.join(FILE_NAME);
            let package = if path.is_file() {
                values::read(paths.push_mut(path), |table| stated(table, &folder))?
            } else {
                // A dependency with no wesl.toml is a folder of shaders.
                Stated { manifest: Manifest { folder, ..Manifest::default() }, include: None, exclude: None }
            };
            for dependency in package.manifest.dependencies.values() {
                if !folders.contains(dependency) {
                    folders.push(dependency.clone());
                }
            }
            packages.push(package);
        }
        let roots = packages.iter().map(|package| package.manifest.folder.clone());
        let root_of: FxHashMap<_, _> = folders.into_iter().zip(roots).collect();
        for dependency in packages.iter_mut().flat_map(|package| package.manifest.dependencies.values_mut()) {
            *dependency = root_of[dependency].clone();
        }
        Ok(Self {
            folder: folder.to_owned(),
            include: packages[0].include.take(),
            exclude: packages[0].exclude.take(),
            manifests: packages.into_iter().map(|package| package.manifest).collect(),
        })
    }

    /// Whether the file is in the package's folder.
    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.manifests[0].folder)
    }

    /// Whether `include` or `exclude` leaves the file out.
    pub fn omits(&self, file: &Path) -> bool {
        let matches = |globs: &Globs| globs.is_match(file.strip_prefix(&self.folder).unwrap_or(file));
        self.include.as_ref().is_some_and(|globs| self.holds(file) && !matches(globs))
            || self.exclude.as_ref().is_some_and(matches)
    }
}
