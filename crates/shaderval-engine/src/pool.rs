//! What a thread keeps from one file to the next.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The values that no thread is using. Each thread takes one for itself, so that using it needs no lock.
pub struct Pool<T>(Mutex<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    fn unused(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A value whose borrower panics is dropped, as it may be half changed.
    pub(crate) fn lend<R>(&self, make: impl FnOnce() -> T, borrower: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.unused().pop().unwrap_or_else(make);
        let result = borrower(&mut value);
        self.unused().push(value);
        result
    }
}
