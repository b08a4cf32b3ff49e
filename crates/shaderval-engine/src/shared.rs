//! Results that are keyed by a hash, and so are shared between files and revisions.
//!
//! salsa's queries cannot be generic, and a hash cannot be turned back into what it stands for. So the caller
//! lends the query a closure that does the step, and gets the result back as its own type. Such a query reads
//! no input, so salsa never runs it again with nothing lent.

use std::any::Any;
use std::sync::Arc;

use scoped_tls_hkt::scoped_thread_local;
use shaderval_key::Key;

/// A query's result, whose type only the language knows.
pub(crate) type Erased = Arc<dyn Any + Send + Sync>;

/// salsa recycles a key that this many revisions did not intern.
pub const KEY_LIFETIME: u32 = 64;

/// A hash of some content, interned so that it can be the key of a query.
#[salsa::interned(revisions = 64)]
pub struct SharedKey<'db> {
    #[returns(copy)]
    pub key: Key,
}

scoped_thread_local!(static STEP: for<'a> &'a (dyn Fn() -> Erased + 'a));

/// Asks `query`, which runs `step` through [`run_lent`] if it has no result yet.
#[inline]
pub(crate) fn lend<'db, T: Send + Sync + 'static>(
    step: impl Fn() -> T,
    query: impl FnOnce() -> &'db Erased,
) -> Arc<T> {
    let erased_step = || -> Erased { Arc::new(step()) };
    typed(Arc::clone(STEP.set(&erased_step, query)))
}

/// The body of a query that is asked through [`lend`].
pub(crate) fn run_lent() -> Erased {
    STEP.with(|step| step())
}

pub(crate) fn typed<T: Send + Sync + 'static>(result: Erased) -> Arc<T> {
    result.downcast().expect("a query is asked for the type that its step gave")
}
