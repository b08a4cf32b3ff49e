//! The analysis of a function's divergence, which runs once for each distinct view and setting.

use std::sync::Arc;

use shaderval_divergence::{Questions, Summary};
use shaderval_key::Key;
use shaderval_options::Options;

use crate::inputs::Db;
use crate::shared::{Erased, SharedKey, lend, run_lent};

#[salsa::tracked(no_eq)]
fn analyse_divergence<'db>(_db: &'db dyn Db, _key: SharedKey<'db>) -> Erased {
    run_lent()
}

/// The summary under a key: from memory, else from the store, else from `analyse`.
pub fn summary(db: &dyn Db, key: Key, analyse: impl Fn() -> Summary) -> Arc<Summary> {
    let shared = db.shared();
    let load_or_analyse = || shared.load_or(&shared.functions_analysed, Some(key), &analyse);
    let summary = lend(load_or_analyse, || analyse_divergence(db, SharedKey::new(db, key)));
    if shared.audit {
        assert_eq!(
            *summary,
            analyse(),
            "audit: a reused function's divergence differs from a fresh analysis"
        );
    }
    summary
}

/// `None` if the analysis is not wanted.
pub fn questions(options: &Options) -> Option<Questions> {
    (!options.is_only_verdict).then(|| Questions::new(|rule| options.lints.contains(rule), options.is_linked))
}
