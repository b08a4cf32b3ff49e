//! What the shaders of a Bevy game or plug-in get from the engine, as Cargo's files tell it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shaderval_options::{Dialect, Naga, Options, Packages, Preprocessor, WeslOptions};

use super::cargo::{self, Crates};
use super::naga;
use crate::config::nearest::Nearest;
use crate::disk::read_text;

/// The crate that composes Bevy's shaders, and the one that did so before Bevy 0.17.
const COMPOSERS: [&str; 2] = ["bevy_shader", "bevy_render"];
/// The first release whose shaders are WESL, and not naga_oil's.
const FIRST_WITH_WESL: (u32, u32) = (0, 20);

/// Bevy's release, which decides the defaults of the options.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Release((u32, u32));

impl Release {
    pub fn has_wesl(self) -> bool {
        self.0 >= FIRST_WITH_WESL
    }

    pub fn default_options(self) -> Options {
        let mut options = Options::default();
        options.wgsl.dialect = Dialect::Wgpu;
        options.wesl.constants_are_features = true;
        if !self.has_wesl() {
            options.set_preprocessor(Preprocessor::NagaOil);
        }
        options
    }
}

/// Bevy, as one crate uses it.
pub struct Bevy {
    pub release: Release,
    pub naga: Option<Naga>,
    /// The `src` of each crate that is built on Bevy. The engine has one table of them, which all shaders see.
    packages: Packages,
}

impl Bevy {
    fn among(crates: &Crates) -> Option<Self> {
        let composer = COMPOSERS.into_iter().find_map(|name| crates.needed(name))?;
        let release = Release(crates.lock.crates[composer].release()?);
        let mut packages = Packages::default();
        if release.has_wesl() {
            let users = crates.lock.crates.iter().zip(crates.lock.users_of(composer));
            for (locked, _) in users.filter(|&(_, is_user)| is_user) {
                if let Some(folder) = crates.folder_of_locked(locked) {
                    packages.insert(&crates.library_name(locked), folder.join("src"));
                }
            }
        }
        Some(Self { release, naga: naga::release_among(crates), packages })
    }

    /// Gives a file of WESL the engine's packages, and its own. What the user has stated prevails.
    pub fn lend_packages(&self, wesl: &mut WeslOptions) {
        let own_manifest = wesl.manifests.first();
        let stated_roots: Vec<_> =
            wesl.package_root.iter().chain(own_manifest.map(|manifest| &manifest.folder)).cloned().collect();
        if wesl.packages == Packages::default() && stated_roots.is_empty() {
            wesl.packages = self.packages.clone();
        } else {
            for (name, folder) in self.packages.iter() {
                let is_stated = wesl.packages.get(name).is_some()
                    || own_manifest.is_some_and(|manifest| manifest.dependencies.contains_key(name))
                    || stated_roots.iter().any(|root| folder.starts_with(root) && folder != root);
                if !is_stated {
                    wesl.packages.insert(name, folder.clone());
                }
            }
        }
        let file = wesl.root_path();
        if wesl.package_root.is_none()
            && wesl.packages.holder(file).is_none()
            && !stated_roots.iter().any(|root| file.starts_with(root))
        {
            wesl.package_root =
                file.ancestors().find(|folder| folder.ends_with("assets")).map(Path::to_owned);
        }
    }
}

/// Tells which files belong to a crate that uses Bevy.
pub struct BevyCrates {
    nearest: Nearest<Option<Arc<Bevy>>>,
    /// The files that were read.
    pub paths: Vec<PathBuf>,
}

impl Default for BevyCrates {
    fn default() -> Self {
        Self { nearest: Nearest::named(cargo::MANIFEST), paths: Vec::new() }
    }
}

impl BevyCrates {
    /// `file` is an absolute path.
    pub fn of(&mut self, file: &Path) -> Option<Arc<Bevy>> {
        let load = |manifest: &Path| {
            // Most crates have no Bevy, which one search of the lock file shows.
            let mut lock_files = manifest.ancestors().skip(1).map(|folder| folder.join(cargo::LOCK_FILE));
            let Some(lock_file) = lock_files.find(|path| path.is_file()) else { return Ok(None) };
            let text = read_text(self.paths.push_mut(lock_file)).unwrap_or_default();
            if !text.contains("\"bevy_") {
                return Ok(None);
            }
            let crates = Crates::around(manifest.parent().unwrap_or(manifest));
            let bevy = Bevy::among(&crates);
            self.paths.extend(crates.paths());
            Ok(bevy.map(Arc::new))
        };
        self.nearest.find(file.parent()?, load).ok()??
    }
}
