//! A database for any number of threads that check files once each, within a bound on memory.

use std::sync::{Mutex, PoisonError};

use crate::database::Database;

/// salsa keeps a report for each file, and a summary for each distinct function. Together these come to some
/// tens of MB.
const MOST_FILES: u32 = 1 << 14;
const MOST_FUNCTIONS: u64 = 1 << 16;

/// A source of handles that starts over with an empty database whenever the present one is full.
pub struct BoundedDatabase {
    make: Box<dyn Fn() -> Database + Send + Sync>,
    present: Mutex<Present>,
}

struct Present {
    db: Database,
    files: u32,
    /// The functions that earlier databases checked.
    checked_earlier: u64,
}

impl BoundedDatabase {
    pub fn new(make: impl Fn() -> Database + Send + Sync + 'static) -> Self {
        Self {
            present: Mutex::new(Present { db: make(), files: 0, checked_earlier: 0 }),
            make: Box::new(make),
        }
    }

    /// A handle to check one file with.
    pub fn handle(&self) -> Database {
        let mut present = self.present.lock().unwrap_or_else(PoisonError::into_inner);
        if present.files == MOST_FILES || present.db.functions_known() >= MOST_FUNCTIONS {
            self.replace(&mut present);
        }
        present.files += 1;
        present.db.clone()
    }

    /// Forgets everything now.
    pub fn renew(&self) {
        self.replace(&mut self.present.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn replace(&self, present: &mut Present) {
        let checked_earlier = present.checked_earlier + present.db.functions_checked();
        *present = Present { db: (self.make)(), files: 0, checked_earlier };
    }

    pub fn functions_checked(&self) -> u64 {
        let present = self.present.lock().unwrap_or_else(PoisonError::into_inner);
        present.checked_earlier + present.db.functions_checked()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;
    use crate::inputs::{Db, SharedState};

    #[test]
    fn a_full_database_gives_way_to_a_new_one() {
        let made = Arc::new(AtomicU32::new(0));
        let counter = Arc::clone(&made);
        let bounded = BoundedDatabase::new(move || {
            counter.fetch_add(1, Ordering::Relaxed);
            Database::new(|_, _| None, SharedState::default(), None)
        });
        (0..=MOST_FILES).for_each(|_| drop(bounded.handle()));
        assert_eq!(made.load(Ordering::Relaxed), 2);
        bounded.handle().shared().functions_known.store(MOST_FUNCTIONS, Ordering::Relaxed);
        bounded.handle();
        assert_eq!(made.load(Ordering::Relaxed), 3);
    }
}
