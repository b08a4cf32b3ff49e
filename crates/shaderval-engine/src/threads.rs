//! Shares the functions of one large shader among the threads that no file keeps busy.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::thread;

use crate::inputs::Db;

/// As large as a main thread's, so that no verdict depends on the thread.
pub const STACK_BYTES: usize = 8 << 20;

/// A thread is worth starting for this many functions.
const LEAST_SHARE: usize = 128;

/// Runs `work` on consecutive parts of `0..count`, and joins their results in order. `work` must ask only for
/// queries that read no input, since salsa does not see what another thread reads for this one.
pub fn in_shares<T: Send>(
    db: &dyn Db,
    count: usize,
    work: impl Fn(&dyn Db, Range<usize>) -> Vec<T> + Sync,
) -> Vec<T> {
    let wanted = (count / LEAST_SHARE).saturating_sub(1);
    if wanted == 0 || db.work().spare_threads.load(Ordering::Relaxed) == 0 {
        return work(db, 0..count);
    }
    let wanted = wanted.min(thread::available_parallelism().map_or(0, |cores| cores.get() - 1));
    let spare = &db.work().spare_threads;
    let taken =
        spare.update(Ordering::Relaxed, Ordering::Relaxed, |spare| spare.saturating_sub(wanted)).min(wanted);
    let share = |n: usize| count * n / (taken + 1)..count * (n + 1) / (taken + 1);
    let results = thread::scope(|scope| {
        let start = |n| {
            let (db, work) = (db.fork(), &work);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || work(&*db, share(n)))
        };
        let others: Vec<_> = (1..=taken).map(|n| (n, start(n))).collect();
        let mut results = work(db, share(0));
        for (n, other) in others {
            results.append(&mut match other {
                Ok(other) => other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                // A thread that cannot start only makes the run slower.
                Err(_) => work(db, share(n)),
            });
        }
        results
    });
    spare.fetch_add(taken, Ordering::Relaxed);
    results
}
