//! The files that imports ask for. Each is an input, even if it is absent, so that a new file is a change.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use salsa::Setter;

use crate::{Db, Key};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    Absent,
    /// With the cause.
    Unreadable(String),
    Bytes(Arc<Vec<u8>>),
}

#[salsa::input]
pub struct ImportedFile {
    pub contents: Contents,
}

/// `None` for an absent file.
#[salsa::tracked(returns(copy))]
pub fn content_key(db: &dyn Db, file: ImportedFile) -> Option<Key> {
    match file.contents(db) {
        Contents::Absent => None,
        Contents::Unreadable(cause) => Some(Key::of(cause)),
        Contents::Bytes(bytes) => Some(Key::of_bytes(bytes)),
    }
}

#[derive(Default)]
pub struct Files {
    known: Mutex<FxHashMap<PathBuf, ImportedFile>>,
    /// Without it, only the files that were set exist.
    read: Option<fn(&Path) -> Contents>,
}

impl Files {
    pub fn reading(read: fn(&Path) -> Contents) -> Self {
        Self { read: Some(read), ..Self::default() }
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<PathBuf, ImportedFile>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every path that was asked for or set.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.known().keys().cloned().collect()
    }

    /// What a file holds now, unless it was set.
    pub fn read(&self, path: &Path) -> Contents {
        self.read.map_or(Contents::Absent, |read| read(path))
    }
}

impl ImportedFile {
    /// Reads the file the first time that it is asked for.
    pub fn at(db: &dyn Db, path: &Path) -> Self {
        let (files, mut known) = (&db.work().files, db.work().files.known());
        known
            .get(path)
            .copied()
            .unwrap_or_else(|| *known.entry(path.to_owned()).or_insert(Self::new(db, files.read(path))))
    }

    /// Reads nothing.
    pub fn known(db: &dyn Db, path: &Path) -> Option<Self> {
        db.work().files.known().get(path).copied()
    }

    /// Returns whether a file that was already known has changed.
    pub fn set(db: &mut dyn Db, path: &Path, contents: Contents) -> bool {
        let known = Self::known(db, path);
        match known {
            Some(file) if *file.contents(db) == contents => return false,
            Some(file) => drop(file.set_contents(db).to(contents)),
            None => drop(db.work().files.known().insert(path.to_owned(), Self::new(db, contents))),
        }
        known.is_some()
    }
}

/// Without `.`, and without `..` where a name precedes it. Links are not resolved.
pub fn normal(path: &Path) -> PathBuf {
    let mut whole = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if whole.file_name().is_some() || whole.has_root() => drop(whole.pop()),
            _ => whole.push(part),
        }
    }
    whole
}
