//! Results of queries that a batch run frees early.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A large value that is dropped once its file is reported, and made again if a query needs it.
///
/// salsa frees nothing during a batch run, so without this, memory would follow the library's size.
/// A query that returns one is declared `no_eq`.
#[derive(Debug)]
pub struct Transient<T>(Mutex<Option<Arc<T>>>);

impl<T> Transient<T> {
    pub fn new(value: T) -> Self {
        Self::shared(Arc::new(value))
    }

    pub fn shared(value: Arc<T>) -> Self {
        Self(Mutex::new(Some(value)))
    }

    fn slot(&self) -> MutexGuard<'_, Option<Arc<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self) -> Option<Arc<T>> {
        self.slot().clone()
    }

    /// `refill` must compute what the query did.
    pub fn get_or_refill(&self, refill: impl FnOnce() -> T) -> Arc<T> {
        self.get().unwrap_or_else(|| {
            let value = Arc::new(refill());
            *self.slot() = Some(Arc::clone(&value));
            value
        })
    }

    pub fn clear(&self) {
        *self.slot() = None;
    }
}
