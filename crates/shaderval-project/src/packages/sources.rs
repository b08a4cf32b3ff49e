//! Reads the headers of the shaders in a folder.

use std::path::{Path, PathBuf};

use shaderval_core::{Hint, header};
use shaderval_options::{Format, Header};

use crate::discover::Found;
use crate::disk;
use crate::gate::{Gate, is_fetched, is_shader};

/// The WGSL files under a folder, each with its header.
#[derive(Default)]
pub struct Sources {
    /// Each shader with its header, in path order.
    pub headers: Vec<(PathBuf, Header)>,
    pub folders: Vec<PathBuf>,
    /// Somebody may edit them, as they are not in what a package manager has installed.
    pub may_change: bool,
}

/// Whether a folder may hold a project's own shaders, and is not hidden, installed or a build's cache.
fn holds_sources(folder: &Path) -> bool {
    let is_hidden = folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && !folder.ends_with("node_modules") && !folder.join("CACHEDIR.TAG").exists()
}

impl Sources {
    pub fn under(folder: &Path, format: Format, gate: &Gate) -> Self {
        let mut found = Found::default();
        let mut files = found.scan(folder, &mut holds_sources);
        files.retain(|file| Hint::of(&file.path, None).by_extension == Some(format));
        files.retain(|file| !file.is_link || gate.admit(&file.path, is_shader).is_ok());
        let mut paths: Vec<_> = files.into_iter().map(|file| file.path).collect();
        paths.sort();
        let read = |path: PathBuf| disk::read(&path).ok().map(|bytes| (path, header(format, &bytes)));
        let may_change = !folder.canonicalize().is_ok_and(|real| real.ancestors().any(is_fetched));
        Self { may_change, headers: paths.into_iter().filter_map(read).collect(), folders: found.folders }
    }

    /// The names that their imports begin with. Some may come twice.
    pub fn packages(&self) -> impl Iterator<Item = &str> {
        self.headers.iter().flat_map(|(_, header)| &header.packages).map(String::as_str)
    }
}
