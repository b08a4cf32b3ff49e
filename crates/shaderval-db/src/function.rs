//! Sharing a function's result between files, revisions and processes.
//!
//! A language declares its query with [`check_function!`](crate::check_function). The key is only a hash, so
//! the caller lends the function itself through a [`Loan`]. The query reads no input, so salsa never runs
//! it again with nothing lent.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_128;

/// A 128-bit hash of everything that a result depends on.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, serde::Deserialize,
)]
pub struct Key(pub u128);

impl Key {
    #[inline]
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// Slower than [`Self::of_bytes`]; for options and other things hashed once a file.
    pub fn of(value: &impl Hash) -> Self {
        let mut gathered = Gathered(Vec::with_capacity(128));
        value.hash(&mut gathered);
        Self::of_bytes(&gathered.0)
    }
}

/// xxh3 is much quicker on all the bytes at once than on a few at a time.
struct Gathered(Vec<u8>);

impl Hasher for Gathered {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        Key::of_bytes(&self.0).0 as u64
    }
}

/// salsa recycles a key that this many revisions did not intern.
pub const KEY_LIFETIME: u32 = 64;

#[salsa::interned(revisions = 64)]
pub struct FunctionKey<'db> {
    #[returns(copy)]
    pub key: Key,
}

/// Results that outlive the process.
pub trait Store: Send + Sync {
    fn get(&self, key: Key) -> Option<&[u8]>;
    fn put(&self, key: Key, value: &[u8]);
}

/// What a database's handles share, outside salsa's tracking.
#[derive(Default)]
pub struct Work {
    pub functions_checked: AtomicU64,
    pub pipelines_linked: AtomicU64,
    pub store: Option<Arc<dyn Store>>,
    pub files: crate::Files,
    /// Check every function again, and compare with the shared result.
    pub audit: bool,
}

/// Declares `fn $name(db, key, function) -> &$summary`, which runs `$check` only for a key that is new.
///
/// An audit runs it again, and panics on a difference: the key then misses something that the check reads.
#[macro_export]
macro_rules! check_function {
    (fn $name:ident($function:pat => $input:ty) -> $summary:ty $check:block) => {
        fn $name(db: &dyn $crate::Db, key: $crate::Key, function: $input) -> &$summary {
            thread_local! {
                static LOAN: $crate::Loan<$input> = const { $crate::Loan::empty() };
            }

            fn check($function: $input) -> $summary $check

            #[salsa::tracked]
            fn check_function<'db>(db: &'db dyn $crate::Db, key: $crate::FunctionKey<'db>) -> $summary {
                let function = LOAN.with($crate::Loan::take);
                $crate::load_or(db.work(), &db.work().functions_checked, Some(key.key(db)), || check(function))
            }

            let audited = db.work().audit.then(|| function.clone());
            let shared = LOAN.with(|loan| loan.lend(function, || check_function(db, $crate::FunctionKey::new(db, key))));
            if let Some(function) = audited {
                assert_eq!(shared, &check(function), "audit: a reused function's result differs from a fresh one");
            }
            shared
        }
    };
}

/// Asks the store, and runs `check` only on a miss. `key` is `None` for what may not be shared.
///
/// Counts each time that `check` runs.
pub fn load_or<T: Serialize + DeserializeOwned>(
    work: &Work,
    counter: &AtomicU64,
    key: Option<Key>,
    check: impl FnOnce() -> T,
) -> T {
    let slot = work.store.as_ref().zip(key);
    if let Some(stored) = slot.and_then(|(store, key)| postcard::from_bytes(store.get(key)?).ok()) {
        return stored;
    }
    counter.fetch_add(1, Ordering::Relaxed);
    let result = check();
    if let Some((store, key)) = slot
        && let Ok(bytes) = postcard::to_stdvec(&result)
    {
        store.put(key, &bytes);
    }
    result
}

/// A per-thread slot, for a `thread_local!`.
pub struct Loan<T>(RefCell<Option<T>>);

impl<T> Loan<T> {
    pub const fn empty() -> Self {
        Self(RefCell::new(None))
    }

    /// Runs `query` with `value` in the slot.
    pub fn lend<R>(&self, value: T, query: impl FnOnce() -> R) -> R {
        self.0.replace(Some(value));
        let result = query();
        self.0.take();
        result
    }

    pub fn take(&self) -> T {
        self.0.take().expect("a function is lent while its query runs")
    }
}
