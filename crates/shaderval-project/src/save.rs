//! Writes a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::disk::{self, Outcome};

const READ_ONLY: &str = "it is read-only";
const CHANGED: &str = "it was changed while shaderval worked on it, and is left as it is";

/// Writes a file that the user keeps. It is on the disk before the old one goes.
pub fn durably(path: &Path, bytes: &[u8]) -> Outcome<()> {
    with(path, bytes, File::sync_data)
}

/// Writes a file that the next run would make again.
pub fn quickly(path: &Path, bytes: &[u8]) -> Outcome<()> {
    with(path, bytes, |_| Ok(()))
}

/// Replaces a file's contents, unless somebody has saved it since it held `original`.
pub fn unless_changed(path: &Path, original: &[u8], bytes: &[u8]) -> Outcome<()> {
    with(path, bytes, |new| {
        new.sync_data()?;
        // A large file takes a while to compare, so its time must also stay the same meanwhile.
        let modified = || fs::metadata(path)?.modified();
        let before = modified()?;
        if disk::read(path)? != original || modified()? != before {
            return Err(io::Error::other(CHANGED));
        }
        Ok(())
    })
}

/// Changes a few neighbouring bytes of a file, unless somebody has saved it since it held `original`. `bytes` are its
/// new contents, of the same length. One short write cannot be left half done, so this needs no draft.
pub fn patch(path: &Path, original: &[u8], bytes: &[u8]) -> Outcome<()> {
    /// Bytes are compared and written this many at a time.
    const STEP: usize = 512;
    let differs = |(old, new): (&[u8], &[u8])| old != new;
    let pairs = || original.chunks(STEP).zip(bytes.chunks(STEP));
    let (Some(first), Some(last)) = (pairs().position(differs), pairs().rposition(differs)) else {
        return Ok(());
    };
    let changed = STEP * first..bytes.len().min(STEP * (last + 1));
    let write = || {
        let mut file = File::options().read(true).write(true).open(path)?;
        let metadata = file.metadata()?;
        if metadata.permissions().readonly() {
            return Err(io::Error::other(READ_ONLY));
        }
        let mut current = Vec::with_capacity(original.len() + 1);
        (&file).take(original.len() as u64).read_to_end(&mut current)?;
        if current != original || metadata.len() != original.len() as u64 {
            return Err(io::Error::other(CHANGED));
        }
        file.seek(SeekFrom::Start(changed.start as u64))?;
        file.write_all(&bytes[changed])
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Writes a file where there is none.
pub fn new_file(path: &Path, bytes: &[u8]) -> Outcome<()> {
    let write = || {
        let new = draft_beside(&std::path::absolute(path)?, bytes)?;
        new.as_file().sync_data()?;
        new.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
    };
    uninterrupted(write).map_err(|error| cannot_write(path, &error))
}

/// Writes beside the file, calls `finish`, and then renames. Links of both kinds stay links, the file keeps its
/// owner and its permissions, and the folders above it are made.
pub fn with(path: &Path, bytes: &[u8], finish: impl Fn(&File) -> io::Result<()>) -> Outcome<()> {
    let written = match fs::metadata(path).ok() {
        // A pipe or a device, such as /dev/stdout, must not be replaced.
        Some(old) if !old.is_file() => fs::write(path, bytes),
        Some(old) if old.permissions().readonly() => Err(io::Error::other(READ_ONLY)),
        old => uninterrupted(|| replace(path, old, bytes, finish)),
    };
    written.map_err(|error| cannot_write(path, &error))
}

/// Holds back this thread's signals until `work` is done, so that none leaves a temporary file.
///
/// A signal can still end the process through another thread, so files are written while there is only one.
pub fn uninterrupted<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(unix)]
    let earlier = nix::sys::signal::SigSet::all().thread_swap_mask(nix::sys::signal::SigmaskHow::SIG_BLOCK);
    let result = work();
    #[cfg(unix)]
    let _ = earlier.and_then(|mask| mask.thread_set_mask());
    result
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

fn draft_beside(target: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    new.as_file_mut().write_all(bytes)?;
    Ok(new)
}

fn replace(
    path: &Path,
    old: Option<Metadata>,
    bytes: &[u8],
    finish: impl Fn(&File) -> io::Result<()>,
) -> io::Result<()> {
    let target = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let new = draft_beside(&target, bytes)?;
    if let Some(old) = old {
        if !take_place_of(new.as_file(), &old) {
            let file = File::options().write(true).open(&target)?;
            finish(&file)?;
            return overwrite(&file, old.len(), bytes);
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    finish(new.as_file())?;
    // The standard library's rename takes long paths on Windows, and replaces a file that is open there.
    let mut unfinished = new.into_temp_path();
    fs::rename(&unfinished, &target).map(|()| unfinished.disable_cleanup(true))
}

/// Gives a new file the old one's owner. Returns whether a rename would then lose nothing.
#[cfg(unix)]
fn take_place_of(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let is_owned_alike = new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()));
    old.nlink() == 1 && (is_owned_alike || fchown(new, Some(old.uid()), Some(old.gid())).is_ok())
}

#[cfg(not(unix))]
fn take_place_of(_: &File, _: &Metadata) -> bool {
    true
}

/// Writes into the file itself. It grows first, so that a full disk leaves the old contents whole.
fn overwrite(mut file: &File, old_length: u64, bytes: &[u8]) -> io::Result<()> {
    let (within, beyond) = bytes.split_at(bytes.len().min(old_length as usize));
    file.seek(SeekFrom::End(0))?;
    file.write_all(beyond).inspect_err(|_| _ = file.set_len(old_length))?;
    file.rewind()?;
    file.write_all(within)?;
    file.set_len(bytes.len() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_in_the_meantime_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.wgsl");
        fs::write(&path, "saved").unwrap();
        assert!(unless_changed(&path, b"read earlier", b"formatted").is_err());
        assert!(new_file(&path, b"new").is_err());
        assert!(patch(&path, b"waved", b"paved").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"saved");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
