//! The matching of a pipeline's stages. Like a function's check, it is keyed by a hash of all that it reads.

use std::sync::Arc;

use shaderval_key::Key;
use shaderval_pipeline::link::{self, Mismatch};
use shaderval_pipeline::{Api, Interface};

use crate::inputs::Db;
use crate::shared::{Erased, SharedKey, lend, run_lent};

#[salsa::tracked(no_eq)]
fn link_stages<'db>(_db: &'db dyn Db, _key: SharedKey<'db>) -> Erased {
    run_lent()
}

/// What does not match between these stages.
pub fn mismatches(db: &dyn Db, api: Api, interfaces: &[Interface]) -> Arc<Vec<Mismatch>> {
    let shared = db.shared();
    let key = Key::of(&(api, interfaces));
    lend(
        || shared.load_or(&shared.pipelines_linked, Some(key), || link::check(api, interfaces)),
        || link_stages(db, SharedKey::new(db, key)),
    )
}
