//! Reading and naming files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use shaderval_core::internal::LARGEST_FILE;
use shaderval_diagnostics::text;
use shaderval_engine::{Contents, Files, Key, Work};
use shaderval_options::normal;

use crate::bundle;
use crate::gate::{Gate, has_extension, is_descriptor, is_shader};

/// The error says, for the user, why the work could not be done.
pub type Outcome<T> = Result<T, String>;

pub fn cannot_read(path: &Path, error: &io::Error) -> String {
    format!("cannot read {}: {error}", path.display())
}

/// Stops just past the size limit, so that an endless or huge file is refused quickly.
pub fn read_limited(source: impl Read, size: u64) -> io::Result<Vec<u8>> {
    if size > LARGEST_FILE {
        // The pages of a zeroed buffer cost nothing until they are touched, and only its length is.
        return Ok(vec![0; LARGEST_FILE as usize + 1]);
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_limited(file, size)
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

/// From the root, without `.` and `..`. A link is resolved only if `..` follows it.
pub fn absolute(path: &Path) -> PathBuf {
    // `\\?\C:` is one more spelling of `C:`. The standard library adds it again where a path is long.
    let plain = path.to_str().filter(|_| cfg!(windows)).and_then(|text| text.strip_prefix(r"\\?\"));
    normal(&working_folder().join(plain.filter(|text| text.get(1..2) == Some(":")).map_or(path, Path::new)))
}

/// With `/` between its names on every platform.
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

/// As [`shown_like`], for a folder, which may be the working one.
pub fn folder_shown_like(folder: &Path, root: &Path) -> PathBuf {
    Some(shown_like(folder, root)).filter(|shown| !shown.as_os_str().is_empty()).unwrap_or_else(|| ".".into())
}

/// The nearest folder above a path that exists: it changes when the path comes to be.
pub fn holder(path: &Path) -> Option<PathBuf> {
    absolute(path).ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned)
}

/// For a database whose imports read the disk.
pub fn work(gate: &Gate) -> Work {
    let gate = gate.clone();
    Work { files: Files::reading(move |path| contents(&gate, path)), ..Work::default() }
}

/// What an import finds.
pub fn contents(gate: &Gate, path: &Path) -> Contents {
    let Some((bundle, name)) = bundle::holder(path) else { return contents_of_file(gate, path, is_shader) };
    let Contents::Bytes(bytes) = contents_of_file(gate, &bundle, |real| has_extension(real, "js")) else {
        return Contents::Absent;
    };
    let script = match text::decode(&bytes) {
        Ok(script) => script,
        Err(cause) => return Contents::Unreadable(cause),
    };
    let module = bundle::modules(&script).find(|(key, _)| normal(Path::new(key)) == name);
    module.map_or(Contents::Absent, |(_, text)| Contents::Bytes(text.into_bytes().into()))
}

/// The file that an import's contents are read from.
pub fn backing(path: &Path) -> PathBuf {
    bundle::holder(path).map_or_else(|| path.to_owned(), |(bundle, _)| bundle)
}

fn contents_of_file(gate: &Gate, path: &Path, is_wanted: fn(&Path) -> bool) -> Contents {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && metadata.len() > LARGEST_FILE => {
            Contents::Unreadable("it is too large".into())
        }
        Ok(metadata) if metadata.is_file() => {
            gate.admit(path, is_wanted).and_then(|()| read(path)).map_or_else(
                |error| Contents::Unreadable(error.to_string()),
                |bytes| Contents::Bytes(bytes.into()),
            )
        }
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            Contents::Unreadable(error.to_string())
        }
        _ => Contents::Absent,
    }
}

/// A key that changes whenever a file's content does, as it covers the time of the last change of status,
/// which no program can set. Only a further write through a mapping that is still open can escape it. With `read_after`, it is `None` if a write after that time might keep the key.
#[cfg(unix)]
pub fn identity(path: &Path, metadata: &fs::Metadata, read_after: Option<SystemTime>) -> Option<Key> {
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;
    /// Images that are built to be reproducible give every file a time near 1970.
    const EARLIEST_REAL_TIME: u64 = 1_000_000_000;
    /// Safely above the 10 ms that a file system's clock may take to tick.
    const FINE_TICK: Duration = Duration::from_millis(50);
    /// Some file systems keep only seconds, or every other one.
    const COARSE_TICK: Duration = Duration::from_secs(3);

    let seconds = u64::try_from(metadata.ctime())
        .ok()
        .filter(|&seconds| seconds > EARLIEST_REAL_TIME && metadata.is_file())?;
    let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds, metadata.ctime_nsec() as u32);
    let tick = if metadata.ctime_nsec() == 0 { COARSE_TICK } else { FINE_TICK };
    let status =
        (metadata.dev(), metadata.ino(), metadata.len(), metadata.mtime(), metadata.mtime_nsec(), changed);
    read_after.is_none_or(|now| changed + tick < now).then(|| Key::of(&(path.file_name(), status)))
}

/// Elsewhere a restored modification time would hide a change, so every file is read.
#[cfg(not(unix))]
pub fn identity(_: &Path, _: &fs::Metadata, _: Option<SystemTime>) -> Option<Key> {
    None
}
