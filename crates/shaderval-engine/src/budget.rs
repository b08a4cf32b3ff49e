//! A bound on what queries keep, since salsa evicts nothing within one revision.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Counts up to `MOST` units of something.
#[derive(Default)]
pub struct Budget<const MOST: usize>(Arc<AtomicUsize>);

/// Gives its units back when it is dropped.
pub struct Reservation {
    used: Arc<AtomicUsize>,
    units: usize,
}

impl<const MOST: usize> Budget<MOST> {
    /// `None` if there is no room.
    pub fn reserve(&self, units: usize) -> Option<Reservation> {
        let reservation = Reservation { used: Arc::clone(&self.0), units };
        (self.0.fetch_add(units, Ordering::Relaxed) + units <= MOST).then_some(reservation)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.used.fetch_sub(self.units, Ordering::Relaxed);
    }
}
