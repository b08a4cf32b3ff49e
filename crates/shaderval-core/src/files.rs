//! Reads shaders from the disk, and tells from its time stamps that one has not changed.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::time::SystemTime;

use shaderval_embedded::{Host, MAGIC_BYTES, is_shader_binary};
use shaderval_engine::{Key, LARGEST_FILE};

use crate::detect::{Hint, too_large};

/// Reads a file whole. One that is larger than [`LARGEST_FILE`] gives [`io::ErrorKind::FileTooLarge`].
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    read_with_identity(path, Hint::default()).map(|(bytes, _)| bytes)
}

/// Also returns the file's [`identity`], unless it is so new that a further write might keep it.
pub fn read_with_identity(path: &Path, hint: Hint) -> io::Result<(Vec<u8>, Option<Key>)> {
    let read_after = SystemTime::now();
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    let identity = identity(path, &metadata, Some(read_after));
    // Most binary files that a scan looks into are large and no shaders, so it first reads only their start.
    if hint.may_be_empty && hint.host == Some(Host::Binary) {
        let mut start = Vec::new();
        (&file).take(MAGIC_BYTES as u64).read_to_end(&mut start)?;
        if !is_shader_binary(&start) {
            return Ok((Vec::new(), identity));
        }
        file.rewind()?;
    }
    if metadata.len() > LARGEST_FILE {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, too_large().message));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    // A stated size saves the call that finds the end. A pipe states none, and may be endless.
    let has_size = metadata.is_file() && metadata.len() > 0;
    file.take(if has_size { metadata.len() } else { LARGEST_FILE + 1 }).read_to_end(&mut bytes)?;
    Ok((bytes, identity))
}

/// The identity that a file has now, without reading it.
pub fn present_identity(path: &Path) -> Option<Key> {
    identity(path, &path.metadata().ok()?, None)
}

/// A key that changes whenever a file's content does, as it covers the time of the last change of status,
/// which no program can set. Only a further write through a mapping that is still open can escape it. With `read_after`, it is `None` if a write after that time might keep the key.
#[cfg(unix)]
pub fn identity(path: &Path, metadata: &Metadata, read_after: Option<SystemTime>) -> Option<Key> {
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
pub fn identity(_: &Path, _: &Metadata, _: Option<SystemTime>) -> Option<Key> {
    None
}
