//! The queries that move a list of imports between a database and the cache on disk.
//!
//! Many roots have one list, so each is read or written once.

use std::sync::Arc;

use shaderval_key::Key;

use crate::inputs::Db;
use crate::shared::{Erased, SharedKey, lend, run_lent};

#[salsa::tracked(no_eq)]
fn load_import_list<'db>(_db: &'db dyn Db, _key: SharedKey<'db>) -> Erased {
    run_lent()
}

#[salsa::tracked(no_eq)]
fn store_import_list<'db>(_db: &'db dyn Db, _key: SharedKey<'db>) -> Erased {
    run_lent()
}

/// Holds a stored list against the files. It is only for a database whose files never change.
pub fn stored_list<T: Send + Sync + 'static>(db: &dyn Db, key: Key, load: impl Fn() -> T) -> Arc<T> {
    lend(load, || load_import_list(db, SharedKey::new(db, key)))
}

pub fn store_list(db: &dyn Db, key: Key, store: impl Fn()) {
    lend(store, || store_import_list(db, SharedKey::new(db, key)));
}
