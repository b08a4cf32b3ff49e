//! Finds and reads wesl.toml. Other tools own that file, so a key that is not known here is no mistake.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use shaderval_core::header;
use shaderval_options::{Format, Manifest, WeslOptions, normal};
use toml::Spanned;

use super::globs::Globs;
use super::nearest::Nearest;
use super::values::{self, List, Parsed};
use crate::bundle;
use crate::disk::{Outcome, read_text};
use crate::gate::Gate;
use crate::packages::cargo::{self, Crates};
use crate::packages::npm;
use crate::packages::sources::Sources;
use crate::paths::WESL_MANIFEST;

/// wesl.toml as it is written. Its keys stand at the top, or under `[package]`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct ManifestTable {
    package: Option<Box<ManifestTable>>,
    root: Option<Spanned<String>>,
    include: Option<List<String>>,
    exclude: Option<List<String>>,
    package_manager: Option<String>,
    dependencies: Option<Spanned<Dependencies>>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = r#"expected "auto", or a table with entries such as name = { path = "../name" }"#
)]
enum Dependencies {
    Found(Auto),
    Listed(BTreeMap<String, ListedDependency>),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Auto {
    Auto,
}

#[derive(Deserialize)]
struct ListedDependency {
    package: Option<String>,
    path: Option<String>,
}

/// A folder of shaders that a wesl.toml describes.
pub struct Package {
    /// The folder of wesl.toml.
    folder: PathBuf,
    include: Option<Globs>,
    exclude: Option<Globs>,
    /// The package's own manifest comes first, and then those of all that it depends on.
    pub manifests: Arc<[Manifest]>,
}

/// Finds the WESL package that a file belongs to, and those that it depends on.
pub struct Packages {
    pub nearest: Nearest<Arc<Package>>,
    /// What the package managers give the files of each folder that has no wesl.toml.
    installed: FxHashMap<PathBuf, Option<Arc<Package>>>,
    pub consulted: Consulted,
}

/// What was read for all packages together.
#[derive(Default)]
pub struct Consulted {
    gate: Gate,
    pub paths: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// Each package's survey, by the folder of its shaders, as many packages may depend on one.
    surveys: FxHashMap<PathBuf, Survey>,
}

/// What the headers of a package's files say together.
#[derive(Clone)]
struct Survey {
    marks_public: bool,
    packages: BTreeSet<String>,
}

impl Consulted {
    fn survey(&mut self, folder: &Path) -> Survey {
        let survey = self.surveys.entry(folder.to_owned()).or_insert_with(|| {
            let sources = Sources::under(folder, Format::Wesl, &self.gate);
            let marks_public = sources.headers.iter().any(|(_, header)| header.marks_public);
            let packages = sources.packages().map(str::to_owned).collect();
            if sources.may_change {
                self.paths.extend(sources.headers.into_iter().map(|(path, _)| path));
                self.folders.extend(sources.folders);
            }
            Survey { marks_public, packages }
        });
        survey.clone()
    }
}

impl Packages {
    pub fn new(gate: Gate) -> Self {
        Self {
            nearest: Nearest::named(WESL_MANIFEST),
            installed: FxHashMap::default(),
            consulted: Consulted { gate, ..Consulted::default() },
        }
    }
}

/// One package. Its manifest has no dependencies yet.
#[derive(Default)]
struct Stated {
    manifest: Manifest,
    dependencies: BTreeMap<String, Dependency>,
    include: Option<Globs>,
    exclude: Option<Globs>,
}

#[derive(Clone, PartialEq)]
struct Dependency {
    /// The folder of its wesl.toml, if it has one.
    folder: PathBuf,
    supplier: Supplier,
}

#[derive(Clone, Copy, PartialEq)]
enum Supplier {
    Path,
    Npm,
    Cargo,
}

/// Reads a package and all that it depends on.
struct Loader<'a, F> {
    /// The crates of the first package, which has the lock file.
    crates: LazyCell<Crates, F>,
    consulted: &'a mut Consulted,
}

fn relative_path(text: &str, span: Range<usize>, folder: &Path) -> Parsed<PathBuf> {
    let is_absolute = text.starts_with(['/', '\\']) || text.get(1..2) == Some(":");
    if is_absolute {
        Err((span, "a path in wesl.toml starts from that file's folder".into()))
    } else {
        Ok(normal(&folder.join(text)))
    }
}

fn from_npm(folder: &Path, name: &str) -> Option<Dependency> {
    let has_shaders =
        |package: &PathBuf| package.join(WESL_MANIFEST).is_file() || bundle::of_package(package).is_some();
    npm::installed(folder, name)
        .filter(has_shaders)
        .map(|folder| Dependency { folder, supplier: Supplier::Npm })
}

impl<F: FnOnce() -> Crates> Loader<'_, F> {
    fn crate_named(&self, name: &str) -> Option<Dependency> {
        self.crates.folder_of(name).map(|folder| Dependency { folder, supplier: Supplier::Cargo })
    }

    /// The packages of shaders that a folder's package.json or Cargo.toml names, and the package itself.
    fn declared(&mut self, folder: &Path) -> BTreeMap<String, Dependency> {
        let mut found = BTreeMap::new();
        if folder.join(cargo::MANIFEST).is_file() {
            let crates = Crates::around(folder);
            for (name, package) in crates.direct {
                let dependency =
                    self.crate_named(&package).filter(|found| found.folder.join(WESL_MANIFEST).is_file());
                found.extend(dependency.map(|dependency| (name, dependency)));
            }
        }
        let manifest = folder.join(npm::MANIFEST);
        if let Some(declared) = npm::Declared::read(&manifest) {
            self.consulted.paths.push(manifest);
            let installed = |name: &String| Some((npm::spelling(name), from_npm(folder, name)?));
            found.extend(declared.dependencies.iter().filter_map(installed));
            let itself = Dependency { folder: folder.to_owned(), supplier: Supplier::Npm };
            found.extend(declared.name.map(|name| (npm::spelling(&name), itself)));
        }
        found
    }

    fn listed(
        &self,
        table: &BTreeMap<String, ListedDependency>,
        span: Range<usize>,
        folder: &Path,
        manager: Option<&str>,
    ) -> Parsed<BTreeMap<String, Dependency>> {
        let mut found = BTreeMap::new();
        for (name, entry) in table {
            let package = entry.package.as_ref().unwrap_or(name);
            let dependency = match (&entry.path, manager) {
                (Some(path), _) => Some(Dependency {
                    folder: relative_path(path, span.clone(), folder)?,
                    supplier: Supplier::Path,
                }),
                (None, Some("npm")) => from_npm(folder, package),
                (None, Some("cargo")) => self.crate_named(package),
                (None, _) => from_npm(folder, package).or_else(|| self.crate_named(package)),
            };
            found.extend(dependency.map(|dependency| (name.clone(), dependency)));
        }
        Ok(found)
    }

    fn stated(&mut self, table: &ManifestTable, folder: &Path) -> Parsed<Stated> {
        let package = table.package.as_deref().unwrap_or(table);
        let root = match &package.root {
            Some(root) => relative_path(root.get_ref(), root.span(), folder)?,
            None => folder.join("shaders"),
        };
        let manifest = match root.parent().filter(|_| root.is_file()) {
            Some(parent) => Manifest { folder: parent.to_owned(), top: Some(root), ..Manifest::default() },
            None => Manifest { folder: root, ..Manifest::default() },
        };
        let mut dependencies = self.declared(folder);
        let stated = table.dependencies.as_ref().or(package.dependencies.as_ref());
        match stated.map(|stated| (stated.get_ref(), stated.span())) {
            Some((Dependencies::Found(Auto::Auto), _)) => {
                let installed = |name: String| Some((npm::spelling(&name), from_npm(folder, &name)?));
                dependencies.extend(npm::all_installed(folder).into_iter().filter_map(installed));
            }
            Some((Dependencies::Listed(listed), span)) => {
                dependencies.retain(|_, dependency| dependency.folder == folder);
                dependencies.extend(self.listed(listed, span, folder, package.package_manager.as_deref())?);
            }
            None => {}
        }
        let [include, exclude] =
            [&package.include, &package.exclude].map(|list| list.as_ref().map(Globs::read).transpose());
        Ok(Stated { manifest, dependencies, include: include?, exclude: exclude? })
    }

    /// `None` if the folder has no wesl.toml.
    fn read(&mut self, folder: &Path) -> Outcome<Option<Stated>> {
        let path = folder.join(WESL_MANIFEST);
        if !path.is_file() {
            return Ok(None);
        }
        self.consulted.paths.push(path.clone());
        values::parse(&path, &read_text(&path)?, |table| self.stated(&table, folder)).map(Some)
    }

    fn bundled(&mut self, folder: &Path, bundle: PathBuf) -> Stated {
        let script = read_text(&bundle).unwrap_or_default();
        let marks_public =
            bundle::modules(&script).any(|(_, text)| header(Format::Wesl, text.as_bytes()).marks_public);
        let manifest = Manifest { folder: bundle, marks_public, ..Manifest::default() };
        Stated { manifest, dependencies: self.declared(folder), ..Stated::default() }
    }

    fn dependency(&mut self, Dependency { folder, supplier }: &Dependency) -> Outcome<Stated> {
        let stated = self.read(folder)?;
        let has_sources = stated.as_ref().is_some_and(|stated| stated.manifest.folder.is_dir());
        if let Some(bundle) = bundle::of_package(folder).filter(|_| !has_sources) {
            return Ok(self.bundled(folder, bundle));
        }
        let is_bare_crate = stated.is_none() && *supplier == Supplier::Cargo;
        let mut package = stated.unwrap_or_else(|| {
            // With no wesl.toml, a crate has its shaders where crates do, and anything else is a folder of shaders.
            let is_for_bevy = is_bare_crate && self.crates.needed("bevy_shader").is_some();
            let usual = if is_for_bevy { &["src"][..] } else { &["shaders", "src/shaders", "src"] };
            let root = usual
                .iter()
                .map(|name| folder.join(name))
                .find(|root| is_bare_crate && root.is_dir())
                .unwrap_or_else(|| folder.clone());
            Stated { manifest: Manifest { folder: root, ..Manifest::default() }, ..Stated::default() }
        });
        let survey = self.consulted.survey(&package.manifest.folder);
        package.manifest.marks_public = survey.marks_public;
        if is_bare_crate {
            let found = |name: String| self.crate_named(&name).map(|dependency| (name, dependency));
            package.dependencies.extend(survey.packages.into_iter().filter_map(found));
        }
        Ok(package)
    }
}

impl Packages {
    /// The package of the nearest wesl.toml above a file, whose path is absolute.
    pub fn of(&mut self, file: &Path) -> Outcome<Option<Arc<Package>>> {
        let load =
            |path: &Path| Package::load(path.parent().unwrap_or(path), &mut self.consulted).map(Arc::new);
        self.nearest.find(file.parent().unwrap_or(file), load)
    }

    /// For a file with no wesl.toml: the packages that the nearest package.json or Cargo.toml names.
    pub fn installed_for(&mut self, file: &Path) -> Outcome<Option<Arc<Package>>> {
        let folder = file.parent().unwrap_or(file);
        if let Some(known) = self.installed.get(folder) {
            return Ok(known.clone());
        }
        let is_project = [npm::MANIFEST, cargo::MANIFEST].iter().any(|name| folder.join(name).is_file());
        let package = match (is_project, folder.parent()) {
            (true, _) => Some(Package::load(folder, &mut self.consulted)?.into()),
            (false, Some(_)) => self.installed_for(folder)?,
            (false, None) => None,
        };
        self.installed.insert(folder.to_owned(), package.clone());
        Ok(package)
    }
}

impl Package {
    fn load(folder: &Path, consulted: &mut Consulted) -> Outcome<Self> {
        let mut loader = Loader { crates: LazyCell::new(|| Crates::around(folder)), consulted };
        let own = loader.read(folder)?.unwrap_or_else(|| {
            let mut dependencies = loader.declared(folder);
            dependencies.retain(|_, dependency| dependency.folder != folder);
            Stated { dependencies, ..Stated::default() }
        });
        let mut positions = FxHashMap::from_iter([(folder.to_owned(), 0)]);
        let mut packages = vec![own];
        let mut next = 0;
        while let Some(package) = packages.get_mut(next) {
            for (name, dependency) in std::mem::take(&mut package.dependencies) {
                let position = *positions.entry(dependency.folder.clone()).or_insert(packages.len());
                if position == packages.len() {
                    packages.push(loader.dependency(&dependency)?);
                }
                let root = packages[position].manifest.folder.clone();
                packages[next].manifest.dependencies.insert(name, root);
            }
            next += 1;
        }
        loader
            .consulted
            .paths
            .extend(LazyCell::get(&loader.crates).into_iter().flat_map(|crates| crates.paths()));
        Ok(Self {
            folder: folder.to_owned(),
            include: packages[0].include.take(),
            exclude: packages[0].exclude.take(),
            manifests: packages.into_iter().map(|package| package.manifest).collect(),
        })
    }

    /// Offers its dependencies to a file that is not in it, unless the options name others so.
    pub fn lend_dependencies(&self, options: &mut WeslOptions) {
        for (name, folder) in &self.manifests[0].dependencies {
            if options.packages.get(name).is_none() {
                options.packages.insert(name, folder.clone());
            }
        }
        options.manifests = self.manifests[1..].into();
    }

    fn matches(&self, globs: &Globs, file: &Path) -> bool {
        globs.is_match(file.strip_prefix(&self.folder).unwrap_or(file))
    }

    /// Whether the file is in the package's folder, and `include` does not leave it out.
    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.manifests[0].folder)
            && self.include.as_ref().is_none_or(|globs| self.matches(globs, file))
    }

    pub fn excludes(&self, file: &Path) -> bool {
        self.exclude.as_ref().is_some_and(|globs| self.matches(globs, file))
    }
}
