//! What goes into the cache.
//!
//! It holds four maps: a file's identity on disk and the options to its content's hash; that hash and the options
//! to the file's verdict; a function's key to its summary; and the hash of a list of imports to that list.
//! A large layout's parts are there too, as [`crate::host_layout`] describes.

use std::path::Path;
use std::sync::Arc;

use shaderval_cache::Cache;
use shaderval_engine::{
    Database, Import, ImportList, ImportedFile, Key, SharedImports, Store, content_key, imports,
};
use shaderval_options::Options;

use crate::detect::{Hint, LARGEST_FILE};
use crate::verdict::{Answer, Verdict, Verdicts};

/// Names this build by a hash of all that can change its verdicts.
pub const BUILD: u64 = match u64::from_str_radix(env!("SHADERVAL_BUILD"), 10) {
    Ok(build) => build,
    Err(_) => panic!("build.rs gives a number"),
};

/// Whether the bytes can be read as the cache's entry for a file.
pub fn is_cached_verdict(bytes: &[u8]) -> bool {
    Verdict::decode(bytes).is_some()
}

/// A verdict this short, as a valid file's is, also stands beside its file's identity. That saves a look-up.
const LONGEST_COPY: usize = 32;

/// The cache on disk, as the engine and the checks of whole files use it.
pub struct DiskCache(Cache);

/// All but its bytes that decides a file's verdict.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub hint: Hint,
    pub options: &'a Arc<Options>,
    /// The hash of `options`, which many files share.
    pub options_key: Key,
}

impl Request<'_> {
    fn key_with(self, file: impl std::hash::Hash) -> Key {
        Key::of(&(file, self.hint, self.options_key))
    }
}

/// Imports that several verdicts share.
struct StoredList {
    list: Arc<ImportList>,
    /// The key that [`changes_in`] gave.
    changes: Option<Key>,
}

/// A hash of what the files hold now. `None` if that is what they held.
fn changes_in(db: &Database, imports: &[Import]) -> Option<Key> {
    let now: Vec<_> = imports.iter().map(|(path, _)| content_key(db, ImportedFile::at(db, path))).collect();
    imports.iter().map(|(_, then)| then).ne(&now).then(|| Key::of(&now))
}

/// Lists are nested as deeply as imports are.
fn with_stack<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(128 << 10, 4 << 20, work)
}

impl Store for DiskCache {
    fn get(&self, key: Key) -> Option<&[u8]> {
        self.0.get(key.0)
    }

    fn put(&self, key: Key, value: &[u8]) {
        self.0.put(key.0, value);
    }
}

impl DiskCache {
    pub fn open(folder: &Path, limit: u64) -> Arc<Self> {
        Arc::new(Self(Cache::open(folder, BUILD, limit)))
    }

    /// Returns a warning if anything went wrong.
    pub fn commit(&self) -> Option<String> {
        self.0.commit()
    }

    /// The verdict that holds for the imported files as they are now, or else the key to store one under.
    ///
    /// An entry never changes. Where one is stale, the next key also covers what its imports are now.
    fn stored(&self, db: &Database, mut key: Key) -> Result<Verdict, Key> {
        // An audit checks every file, so that it meets the functions that the cache holds.
        if db.is_audited() {
            return Err(key);
        }
        while let Some(mut verdict) = self.get(key).and_then(Verdict::decode) {
            let changes = changes_in(db, &verdict.report.imports);
            let shared_changes =
                verdict.report.shared_imports.as_mut().and_then(|shared| self.fill(db, shared));
            if changes.is_none() && shared_changes.is_none() {
                return Ok(verdict);
            }
            key = Key::of(&(key, changes, shared_changes));
        }
        Err(key)
    }

    /// Gives a decoded key its list. Returns what has changed in that list and below it.
    fn fill(&self, db: &Database, shared: &mut SharedImports) -> Option<Key> {
        let stored = with_stack(|| imports::stored_list(db, shared.key, || self.load_list(db, shared.key)));
        shared.list = Arc::clone(&stored.list);
        stored.changes
    }

    fn load_list(&self, db: &Database, key: Key) -> StoredList {
        let Some(mut list) = self.get(key).and_then(|bytes| postcard::from_bytes::<ImportList>(bytes).ok())
        else {
            // The list is lost, which no verdict that has it survives.
            return StoredList { changes: Some(key), list: Arc::default() };
        };
        let mut changes: Vec<_> = list.below.iter_mut().map(|below| self.fill(db, below)).collect();
        changes.push(changes_in(db, &list.files));
        StoredList {
            changes: changes.iter().any(Option::is_some).then(|| Key::of(&changes)),
            list: list.into(),
        }
    }

    fn put_list(&self, db: &Database, SharedImports { key, list }: &SharedImports) {
        imports::store_list(db, *key, || {
            if let (None, Ok(encoded)) = (self.get(*key), postcard::to_stdvec(&**list)) {
                self.put(*key, &encoded);
            }
            with_stack(|| list.below.iter().for_each(|below| self.put_list(db, below)));
        });
    }

    /// The verdict on a file that has not changed on disk, without reading it.
    pub fn by_identity(&self, db: &Database, request: Request<'_>, identity: Key) -> Option<Verdict> {
        let entry = self.get(request.key_with(identity)).filter(|_| !db.is_audited())?;
        let (content, copy) = entry.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        Verdict::decode(copy).or_else(|| self.stored(db, request.key_with(content)).ok())
    }

    /// Checks the bytes unless their verdict is known. With an `identity`, [`Self::by_identity`] finds it later.
    pub fn by_content(
        &self,
        db: &Database,
        request: Request<'_>,
        bytes: Vec<u8>,
        identity: Option<Key>,
    ) -> Answer {
        if bytes.len() as u64 > LARGEST_FILE {
            return Answer::fresh(db.check_once(request.hint, bytes, request.options));
        }
        // Most source files hold no shader. They all share one entry, and need no hash.
        let hint = request.hint;
        let is_empty =
            hint.may_be_empty && hint.host_of(&bytes).is_some_and(|host| !host.may_hold_shaders(&bytes));
        let bytes = if is_empty { Vec::new() } else { bytes };
        let content = *blake3::hash(&bytes).as_bytes();
        let (verdict, free_key) = match self.stored(db, request.key_with(content)) {
            Ok(verdict) => (verdict, None),
            Err(key) => (db.check_once(request.hint, bytes, request.options), Some(key)),
        };
        if !verdict.is_internal_error()
            && let Ok(encoded) = postcard::to_stdvec(&verdict)
        {
            if let Some(key) = free_key {
                self.put(key, &encoded);
                verdict.report.shared_imports.iter().for_each(|shared| self.put_list(db, shared));
            }
            let identity = identity.map(|identity| request.key_with(identity));
            if let Some(key) = identity.filter(|&key| !db.is_audited() && self.get(key).is_none()) {
                let is_copied = encoded.len() <= LONGEST_COPY
                    && verdict.report.imports.is_empty()
                    && verdict.report.shared_imports.is_none();
                self.put(key, &[content.as_slice(), if is_copied { &encoded[..] } else { &[] }].concat());
            }
        }
        Answer { verdict, is_reused: free_key.is_none() }
    }
}
