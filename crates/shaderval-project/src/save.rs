//! Writes a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::disk::Outcome;

/// For a file that the user keeps. It is on the disk before the old one goes.
pub fn durably(path: &Path, bytes: &[u8]) -> Outcome<()> {
    with(path, bytes, File::sync_data)
}

/// For a file that the next run would make again.
pub fn quickly(path: &Path, bytes: &[u8]) -> Outcome<()> {
    with(path, bytes, |_| Ok(()))
}

/// Writes beside the file, calls `finish`, and then renames. A link stays a link, the file keeps its
/// permissions, and the folders above it are made.
pub fn with(path: &Path, bytes: &[u8], finish: impl FnOnce(&File) -> io::Result<()>) -> Outcome<()> {
    let write = || {
        let old = fs::metadata(path).ok();
        match &old {
            // A pipe or a device, such as /dev/stdout, must not be replaced.
            Some(old) if !old.is_file() => return fs::write(path, bytes),
            Some(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            _ => {}
        }
        let target = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        new.as_file_mut().write_all(bytes)?;
        old.map_or(Ok(()), |old| new.as_file().set_permissions(old.permissions()))?;
        finish(new.as_file())?;
        // The standard library's rename takes long paths on Windows, and replaces a file that is open there.
        let mut unfinished = new.into_temp_path();
        fs::rename(&unfinished, &target).map(|()| unfinished.disable_cleanup(true))
    };
    write().map_err(|error| format!("cannot write {}: {error}", path.display()))
}
