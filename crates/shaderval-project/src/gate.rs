//! Decides which files shaderval may read, and which it may rewrite.
//!
//! A repository may be a stranger's, and a report quotes what it reads. So a path that comes from a shader, a
//! configuration or a link must lead into the project, or to a file of the kind that is wanted.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shaderval_options::Format;

use crate::paths::{CONFIG_FILE_NAMES, absolute, working_folder};

/// The folders in which any file may be read. Its clones share them.
#[derive(Clone, Default)]
pub struct Gate(Arc<Mutex<Folders>>);

/// Most runs read only shaders, so the folders are resolved only when a question needs them.
#[derive(Default)]
struct Folders {
    unresolved: BTreeSet<Opening>,
    /// The project's folders, with links resolved.
    own: BTreeSet<PathBuf>,
    /// The other files and folders that the user has opened to reading, with links resolved.
    readable: BTreeSet<PathBuf>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Opening {
    Project(PathBuf),
    /// The folder of the nearest configuration in this folder or above it.
    ProjectAround(PathBuf),
    Readable(PathBuf),
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn is_shader(path: &Path) -> bool {
    Format::EXTENSIONS.iter().any(|(extension, _)| has_extension(path, extension))
}

/// Whether a package manager has filled the folder.
pub fn is_fetched(folder: &Path) -> bool {
    folder.ends_with("node_modules")
        || [".cargo-ok", ".cargo-checksum.json"].iter().any(|name| folder.join(name).exists())
}

/// Whether a package manager or a build has filled the folder.
pub fn is_installed(folder: &Path) -> bool {
    is_fetched(folder) || folder.join("CACHEDIR.TAG").exists()
}

/// Whether the user has named an open file of this process, as with `/dev/stdin` or a shell's `<(…)`.
pub fn is_descriptor(path: &Path) -> bool {
    path == Path::new("/dev/stdin") || path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

fn configured_folder(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| CONFIG_FILE_NAMES.iter().any(|name| folder.join(name).is_file()))
}

/// The project that the working folder is in, with links resolved.
fn working_project() -> Option<PathBuf> {
    let configured = configured_folder(working_folder());
    let folder = configured.unwrap_or(working_folder()).canonicalize().ok()?;
    // A shell, a container or an editor may start a program at the root or in the home folder. Neither is a project.
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let holds_home = home.is_some_and(|home| home.starts_with(&folder));
    (folder.parent().is_some() && (configured.is_some() || !holds_home)).then_some(folder)
}

impl Gate {
    fn folders(&self) -> MutexGuard<'_, Folders> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds to the project a folder that the user has named.
    pub fn add_folder(&self, folder: &Path) {
        self.folders()
            .unresolved
            .extend([Opening::Project(folder.to_owned()), Opening::ProjectAround(folder.to_owned())]);
    }

    /// Adds to the project the folder of the configuration above a file that the user has named.
    pub fn add_project_of(&self, file: &Path) {
        self.folders().unresolved.extend(file.parent().map(|folder| Opening::ProjectAround(folder.into())));
    }

    /// Lets a file, or all in a folder, be read.
    pub fn allow_reading(&self, path: &Path) {
        self.folders().unresolved.insert(Opening::Readable(path.to_owned()));
    }

    fn resolved(&self) -> MutexGuard<'_, Folders> {
        let mut folders = self.folders();
        if folders.own.is_empty() {
            folders.own.extend(working_project());
        }
        for opening in std::mem::take(&mut folders.unresolved) {
            match opening {
                Opening::Project(folder) => folders.own.extend(absolute(&folder).canonicalize()),
                Opening::ProjectAround(folder) => folders.own.extend(
                    configured_folder(&absolute(&folder)).and_then(|found| found.canonicalize().ok()),
                ),
                Opening::Readable(path) => folders.readable.extend(path.canonicalize()),
            }
        }
        folders
    }

    /// Whether a path without links lies in the project, or in something else that may be read.
    pub fn holds(&self, real: &Path) -> bool {
        let folders = self.resolved();
        real.ancestors().any(|path| folders.own.contains(path) || folders.readable.contains(path))
    }

    /// Refuses a file outside the project, unless `is_wanted` accepts its name after links are resolved.
    ///
    /// A file that is absent passes, so that reading it says what is wrong.
    pub fn admit(&self, path: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
        if is_wanted(path) && !path.is_symlink() {
            return Ok(());
        }
        match path.canonicalize() {
            Ok(real) if !is_wanted(&real) && !self.holds(&real) => Err(io::Error::other(
                "it is outside the project, and lacks the extension of such a file; \
                 `--source-root DIR` lets shaderval read a folder",
            )),
            _ => Ok(()),
        }
    }

    /// Whether a file is the user's to rewrite: it lies in the project, and not in an installed package there.
    pub fn owns(&self, file: &Path) -> bool {
        let Ok(real) = file.canonicalize() else { return false };
        let folders = self.resolved();
        let mut above = real.ancestors().skip(1);
        let deciding = above.find(|folder| folders.own.contains(*folder) || is_installed(folder));
        deciding.is_some_and(|folder| folders.own.contains(folder))
    }
}
