//! Reading and naming files.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use shaderval_core::Setup;
pub use shaderval_core::read_file as read;
use shaderval_diagnostics::text;
use shaderval_options::normal;

use crate::bundle;
use crate::gate::{Gate, has_extension, is_descriptor, is_shader};

/// The error says, for the user, why the work could not be done.
pub type Outcome<T> = Result<T, String>;

pub fn cannot_read(path: &Path, error: &io::Error) -> String {
    format!("cannot read {}: {error}", path.display())
}

/// Reads a file of settings. A link must lead to a file with the same extension, or into the working folder's project.
pub fn read_text(path: &Path) -> Outcome<String> {
    if !is_descriptor(path) {
        let admitted = Gate::default().admit(path, |real| real.extension() == path.extension());
        admitted.map_err(|error| cannot_read(path, &error))?;
    }
    read_admitted_text(path)
}

/// Reads a device's profile or a host's layout.
pub fn read_json(gate: &Gate, path: &Path) -> Outcome<String> {
    gate.admit(path, |real| has_extension(real, "json")).map_err(|error| cannot_read(path, &error))?;
    read_admitted_text(path)
}

/// Reads a file that a [`Gate`] has admitted.
pub fn read_admitted_text(path: &Path) -> Outcome<String> {
    let bytes = read(path).map_err(|error| cannot_read(path, &error))?;
    text::decode(&bytes).map(String::from).map_err(|cause| format!("{}: {cause}", path.display()))
}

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

/// A setup whose imports read the disk, through the gate.
pub fn setup(gate: &Gate) -> Setup {
    let gate = gate.clone();
    Setup::default().read_imports(move |path| read_import(&gate, path))
}

/// Reads what an import finds: a file, or a module inside a bundle.
pub fn read_import(gate: &Gate, path: &Path) -> io::Result<Vec<u8>> {
    let Some((bundle, name)) = bundle::holder(path) else { return read_regular(gate, path, is_shader) };
    let bytes = read_regular(gate, &bundle, |real| has_extension(real, "js"))?;
    let script = text::decode(&bytes).map_err(io::Error::other)?;
    let module = bundle::modules(&script).find(|(key, _)| normal(Path::new(key)) == name);
    module.map(|(_, text)| text.into_bytes()).ok_or(io::ErrorKind::NotFound.into())
}

/// The file that an import's contents are read from.
pub fn backing(path: &Path) -> PathBuf {
    bundle::holder(path).map_or_else(|| path.to_owned(), |(bundle, _)| bundle)
}

/// To an import, a folder or a pipe is no file.
fn read_regular(gate: &Gate, path: &Path, is_wanted: fn(&Path) -> bool) -> io::Result<Vec<u8>> {
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => gate.admit(path, is_wanted).and_then(|()| read(path)),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Err(error),
        _ => Err(io::ErrorKind::NotFound.into()),
    }
}
