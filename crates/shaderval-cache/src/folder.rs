//! The cache's folder. Only files with the names that this module gives are ever read or removed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::xxh3_64;

use crate::pack::{Damaged, Pack};

const PACK: &str = "shaderval-pack";
const UNFINISHED: &str = "shaderval-part";

/// A file of the cache, named `BUILD-HASH.EXTENSION`.
#[derive(Clone)]
pub struct Listed {
    pub path: PathBuf,
    pub build: u64,
    pub size: u64,
    pub modified: SystemTime,
    /// Otherwise a process is writing it, or was killed while it did.
    pub is_finished: bool,
}

impl Listed {
    pub fn age(&self) -> Duration {
        self.modified.elapsed().unwrap_or_default()
    }

    /// `None` if another process has just merged or evicted it.
    pub fn open(&self) -> Option<Result<Pack, Damaged>> {
        match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            // On Windows, a removed file stays, and cannot be opened, until its last reader has closed it.
            Err(_) if cfg!(windows) => None,
            opened => {
                Some(opened.map_err(Damaged::from).and_then(|file| Pack::open(file, self.size, self.build)))
            }
        }
    }

    pub fn remove(&self) -> io::Result<()> {
        fs::remove_file(&self.path)
            .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }
}

pub fn list(folder: &Path) -> io::Result<Vec<Listed>> {
    let number = |digits: &str| u64::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 16);
    let recognise = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let (stem, extension) =
            name.split_once('.').filter(|(_, extension)| [PACK, UNFINISHED].contains(extension))?;
        let (build, _) = stem.split_once('-').and_then(|(build, hash)| number(build).zip(number(hash)))?;
        let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
        Some(Listed {
            path: entry.path(),
            build,
            size: metadata.len(),
            modified: metadata.modified().ok()?,
            is_finished: extension == PACK,
        })
    };
    match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => Ok(entries?.flatten().filter_map(recognise).collect()),
    }
}

/// Makes a pack appear whole or not at all. Its name comes from its content, so caches merge by copying.
pub fn write(folder: &Path, build: u64, bytes: &[u8]) -> io::Result<PathBuf> {
    let named = |hash: u64, extension| folder.join(format!("{build:016x}-{hash:016x}.{extension}"));
    let unique = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id());
    let unfinished = named(unique, UNFINISHED);
    let finished = named(xxh3_64(bytes), PACK);
    fs::create_dir_all(folder)?;
    let written =
        File::create_new(&unfinished)?.write_all(bytes).and_then(|()| fs::rename(&unfinished, &finished));
    if written.is_err() {
        let _ = fs::remove_file(&unfinished);
    }
    // Another process has written the same pack, and Windows may not replace a file that is open.
    if finished.is_file() { Ok(finished) } else { written.map(|()| finished) }
}
