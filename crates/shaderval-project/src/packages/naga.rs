//! The release of naga that compiles a Cargo project's shaders.

use std::path::{Path, PathBuf};

use shaderval_options::Naga;

use super::cargo::{self, Crates};
use crate::config::nearest::Nearest;

pub fn release_among(crates: &Crates) -> Option<Naga> {
    // wgpu's releases have the numbers of naga's. A page's build may have wgpu alone.
    let compiler = ["wgpu", "naga"].into_iter().find_map(|name| crates.needed(name))?;
    crates.lock.crates[compiler].release().map(|(major, _)| Naga::nearest(major))
}

/// Tells the release for the files of crates that have no Bevy.
pub struct NagaReleases {
    nearest: Nearest<Option<Naga>>,
    /// The files that were read.
    pub paths: Vec<PathBuf>,
}

impl Default for NagaReleases {
    fn default() -> Self {
        Self { nearest: Nearest::named(cargo::MANIFEST), paths: Vec::new() }
    }
}

impl NagaReleases {
    /// `file` is an absolute path.
    pub fn of(&mut self, file: &Path) -> Option<Naga> {
        let load = |manifest: &Path| {
            let crates = Crates::around(manifest.parent().unwrap_or(manifest));
            self.paths.extend(crates.paths());
            Ok(release_among(&crates))
        };
        self.nearest.find(file.parent()?, load).ok()??
    }
}
