//! A function's check, which runs once for each distinct view: across files, revisions and processes.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Serialize;
use serde::de::DeserializeOwned;
use shaderval_key::Key;

use crate::inputs::Db;
use crate::shared::{Erased, SharedKey, lend, run_lent};

/// All that a function's rules can read. The function's key is the hash of this very value, so a view should
/// derive `Hash`, and hold what many functions share as a [`Hashed`](crate::Hashed).
pub trait View: Hash {
    /// The findings, the limitations, and whatever else the checks of the whole shader need. Its places count
    /// from the function's start, so that it fits any file.
    type Summary: Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// False if the view cannot be hashed whole. Its result is then not shared.
    fn is_shareable(&self) -> bool {
        true
    }

    fn check(&self) -> Self::Summary;
}

#[salsa::tracked(no_eq)]
fn check_function<'db>(db: &'db dyn Db, _key: SharedKey<'db>) -> Erased {
    db.shared().functions_known.fetch_add(1, Ordering::Relaxed);
    run_lent()
}

/// The view's key, if it has one, and its summary: from memory, else from the store, else from its check.
///
/// An audit checks it again, and panics on a difference, as the check then reads more than its view.
pub fn summarise<V: View>(db: &dyn Db, view: &V) -> (Option<Key>, Arc<V::Summary>) {
    let shared = db.shared();
    let key = view.is_shareable().then(|| Key::of(view));
    let load_or_check = || shared.load_or(&shared.functions_checked, key, || view.check());
    let Some(shared_key) = key else { return (None, Arc::new(load_or_check())) };
    let summary = lend(load_or_check, || check_function(db, SharedKey::new(db, shared_key)));
    if shared.audit {
        assert_eq!(*summary, view.check(), "audit: a reused function's result differs from a fresh one");
    }
    (key, summary)
}
