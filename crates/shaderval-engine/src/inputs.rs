//! What the queries start from.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use salsa::Setter;
use serde::Serialize;
use serde::de::DeserializeOwned;
use shaderval_key::Key;
use shaderval_options::{Format, Options};

use crate::budget::Budget;
use crate::files::{Contents, Files};
use crate::passed::PassedChecks;
use crate::pool::Pool;
use crate::store::Store;
use crate::symbols::Symbols;
use crate::transient::Transient;

/// The database, as queries see it.
#[salsa::db]
pub trait Db: salsa::Database {
    fn shared(&self) -> &SharedState;
}

/// What a database's handles share, outside salsa's tracking.
#[derive(Default)]
pub struct SharedState {
    pub functions_checked: AtomicU64,
    /// The functions whose summaries are in memory, checked or loaded.
    pub functions_known: AtomicU64,
    /// The times that the divergence of a function was analysed.
    pub functions_analysed: AtomicU64,
    pub pipelines_linked: AtomicU64,
    /// The times that the names of a file were linked to other files.
    pub files_linked: AtomicU64,
    pub store: Option<Arc<dyn Store>>,
    pub passes: Pool<PassedChecks>,
    /// The names of features and constants.
    pub symbols: Symbols,
    /// The tokens that the queries keep of declarations whose conditions are applied. They take some 50 bytes each.
    pub variant_tokens: Budget<{ 1 << 21 }>,
    /// For each linked file, the most declarations that it has had; and the sum of those.
    pub declarations: Mutex<(FxHashMap<ImportedFile, usize>, usize)>,
    /// For each linked function and each holder of pieces, the keys of its last check. No report lists those, and
    /// they must be renewed too.
    pub linked_keys: Mutex<FxHashMap<salsa::Id, Box<[Key]>>>,
    pub files: Files,
    /// Check every function again, and compare with the shared result.
    pub audit: bool,
    /// Files will be edited and asked about again, so it pays to keep their links.
    pub is_long_lived: bool,
    /// salsa finds no input by its fields, so this does.
    pub imported: Mutex<FxHashMap<PathBuf, ImportedFile>>,
}

impl SharedState {
    /// Asks the store, and runs `compute` only on a miss. `counter` counts each time that it runs.
    pub fn load_or<T: Serialize + DeserializeOwned>(
        &self,
        counter: &AtomicU64,
        key: Option<Key>,
        compute: impl FnOnce() -> T,
    ) -> T {
        let counted = || {
            counter.fetch_add(1, Ordering::Relaxed);
            compute()
        };
        match self.store.as_deref().zip(key) {
            Some((store, key)) => store.load_or(key, counted),
            None => counted(),
        }
    }

    /// Lends the keys of the small checks that earlier files passed.
    pub fn with_passes<R>(&self, borrower: impl FnOnce(&mut PassedChecks) -> R) -> R {
        self.passes.lend(|| PassedChecks::new(self.audit), borrower)
    }

    pub fn note_declarations(&self, file: ImportedFile, count: usize) {
        let (by_file, sum) = &mut *self.declarations.lock().unwrap_or_else(PoisonError::into_inner);
        let most = by_file.entry(file).or_default();
        *sum += count.saturating_sub(*most);
        *most = count.max(*most);
    }

    /// The number of declarations in all the files that were linked.
    pub fn linked_declarations(&self) -> usize {
        self.declarations.lock().unwrap_or_else(PoisonError::into_inner).1
    }

    /// `checked` is the id of what was checked, which salsa must never reuse.
    pub fn note_linked_keys(&self, checked: salsa::Id, keys: &[Key]) {
        if self.is_long_lived {
            self.linked_keys.lock().unwrap_or_else(PoisonError::into_inner).insert(checked, keys.into());
        }
    }

    pub fn linked_keys(&self) -> Vec<Key> {
        self.linked_keys.lock().unwrap_or_else(PoisonError::into_inner).values().flatten().copied().collect()
    }

    pub fn count_link(&self) {
        self.files_linked.fetch_add(1, Ordering::Relaxed);
    }

    fn imported(&self) -> MutexGuard<'_, FxHashMap<PathBuf, ImportedFile>> {
        self.imported.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Every path that an import asked for, or that was set.
    pub fn imported_paths(&self) -> Vec<PathBuf> {
        self.imported().keys().cloned().collect()
    }
}

/// A file that is reported on.
#[salsa::input]
pub struct SourceFile {
    #[returns(copy)]
    pub format: Format,
    /// A batch run clears this once it has the report; a long-lived database keeps it.
    pub contents: Transient<Vec<u8>>,
    pub options: Arc<Options>,
}

impl SourceFile {
    pub fn bytes(self, db: &dyn Db) -> Arc<Vec<u8>> {
        self.contents(db).get().expect("a file's contents are cleared only when no query will run again")
    }
}

/// A file that an import asks for. It is an input even if it is absent, so that a new file is a change.
#[salsa::input]
pub struct ImportedFile {
    pub contents: Contents,
}

impl ImportedFile {
    /// Reads the file the first time that it is asked for.
    pub fn at(db: &dyn Db, path: &Path) -> Self {
        let mut imported = db.shared().imported();
        if let Some(&file) = imported.get(path) {
            return file;
        }
        let file = Self::new(db, db.shared().files.read(path));
        imported.insert(path.to_owned(), file);
        file
    }

    /// Reads nothing.
    pub fn known(db: &dyn Db, path: &Path) -> Option<Self> {
        db.shared().imported().get(path).copied()
    }

    /// Returns whether a file that was already known has changed.
    pub fn set(db: &mut dyn Db, path: &Path, contents: Contents) -> bool {
        let known = Self::known(db, path);
        match known {
            Some(file) if *file.contents(db) == contents => return false,
            Some(file) => drop(file.set_contents(db).to(contents)),
            None => drop(db.shared().imported().insert(path.to_owned(), Self::new(db, contents))),
        }
        known.is_some()
    }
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
