//! The ways to spell a path, and the names of the files that make a folder a project.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use shaderval_options::normal;

pub const CONFIG_FILE: &str = "shaderval.toml";
pub const WESL_MANIFEST: &str = "wesl.toml";

/// The files that settings are read from, in a file's folder or above it.
pub const CONFIG_FILE_NAMES: [&str; 2] = [CONFIG_FILE, WESL_MANIFEST];

pub fn working_folder() -> &'static Path {
    static WORKING_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    &WORKING_FOLDER
}

/// The path from the root, without `.` and `..`. A link is resolved only if `..` follows it.
pub fn absolute(path: &Path) -> PathBuf {
    // `\\?\C:` is one more spelling of `C:`. The standard library adds it again where a path is long.
    let plain = path.to_str().filter(|_| cfg!(windows)).and_then(|text| text.strip_prefix(r"\\?\"));
    normal(&working_folder().join(plain.filter(|text| text.get(1..2) == Some(":")).map_or(path, Path::new)))
}

/// The path with `/` between its names on every platform.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A text that is equal for two spellings of a path. Windows ignores letter case.
pub fn comparable(path: &Path) -> String {
    if cfg!(windows) { with_slashes(path).to_lowercase() } else { path.to_string_lossy().into_owned() }
}

fn is_same(a: Component<'_>, b: Component<'_>) -> bool {
    a == b || cfg!(windows) && comparable(a.as_ref()) == comparable(b.as_ref())
}

/// A path as the globs of a file in `folder` see it: from there if it is inside, and else whole.
pub fn seen_from<'a>(path: &'a Path, folder: &Path) -> &'a Path {
    let mut rest = path.components();
    let is_inside = folder.components().all(|base| rest.next().is_some_and(|part| is_same(part, base)));
    if is_inside { rest.as_path() } else { path }
}

/// The way from a folder to a path. Both are absolute.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared =
        path.components().zip(folder.components()).take_while(|&(part, base)| is_same(part, base)).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    // On another drive there is no way.
    if shared == 0 { path.to_owned() } else { up.chain(path.components().skip(shared)).collect() }
}

/// An imported file's absolute path, in the form that the user gave its root's.
pub fn shown_like(path: &Path, root: &Path) -> PathBuf {
    if root.is_absolute() || path.is_relative() { path.to_owned() } else { relative(path, working_folder()) }
}

/// Like [`shown_like`], but for a folder, which may be the working one.
pub fn folder_shown_like(folder: &Path, root: &Path) -> PathBuf {
    Some(shown_like(folder, root)).filter(|shown| !shown.as_os_str().is_empty()).unwrap_or_else(|| ".".into())
}

/// The nearest folder above a path that exists: it changes when the path comes to be.
pub fn holder(path: &Path) -> Option<PathBuf> {
    absolute(path).ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned)
}
