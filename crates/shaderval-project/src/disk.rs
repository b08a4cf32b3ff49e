//! Reads settings and imports, through the gate.

use std::io;
use std::path::{Path, PathBuf};

use shaderval_core::Setup;
pub use shaderval_core::read_file as read;
use shaderval_diagnostics::text;
use shaderval_options::normal;

use crate::bundle;
use crate::gate::{Gate, has_extension, is_descriptor, is_shader};
pub use crate::paths::{
    absolute, comparable, folder_shown_like, holder, relative, seen_from, shown_like, with_slashes,
    working_folder,
};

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

/// Asks the gate for a device's profile or a host's layout.
pub fn admit_json(gate: &Gate, path: &Path) -> Outcome<()> {
    gate.admit(path, |real| has_extension(real, "json")).map_err(|error| cannot_read(path, &error))
}

pub fn read_json(gate: &Gate, path: &Path) -> Outcome<String> {
    admit_json(gate, path).and_then(|()| read_admitted_text(path))
}

/// Reads a file that a [`Gate`] has admitted.
pub fn read_admitted_text(path: &Path) -> Outcome<String> {
    let bytes = read(path).map_err(|error| cannot_read(path, &error))?;
    text::decode(&bytes).map(String::from).map_err(|cause| format!("{}: {cause}", path.display()))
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
