//! Shares the functions of one large shader among the threads that no file keeps busy.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::inputs::Db;

/// As large as a main thread's, so that no verdict depends on the thread.
pub const STACK_BYTES: usize = 8 << 20;

/// Threads take this many functions at a time, so that one that starts late delays nobody.
const SHARE: usize = 128;

/// Runs `work` on consecutive parts of `0..count`, and returns their results in order. Each thread has a scratch
/// value for its parts. `work` must ask only for queries that read no input, since salsa does not see what another
/// thread reads for this one.
pub fn in_shares<Scratch, T: Send>(
    db: &dyn Db,
    count: usize,
    new_scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&dyn Db, &mut Scratch, Range<usize>) -> T + Sync,
) -> Vec<T> {
    let spare = &db.work().spare_threads;
    let wanted = (count / SHARE).saturating_sub(1);
    if wanted == 0 || spare.load(Ordering::Relaxed) == 0 {
        return vec![work(db, &mut new_scratch(), 0..count)];
    }
    let wanted = wanted.min(thread::available_parallelism().map_or(0, |cores| cores.get() - 1));
    let taken =
        spare.update(Ordering::Relaxed, Ordering::Relaxed, |spare| spare.saturating_sub(wanted)).min(wanted);

    let next = AtomicUsize::new(0);
    let worker = |db: &dyn Db| -> Vec<(usize, T)> {
        let mut scratch = new_scratch();
        let starts = std::iter::repeat_with(|| next.fetch_add(SHARE, Ordering::Relaxed));
        let starts = starts.take_while(|&start| start < count);
        starts.map(|start| (start, work(db, &mut scratch, start..count.min(start + SHARE)))).collect()
    };
    let mut results = thread::scope(|scope| {
        let start = |_| {
            let db = db.fork();
            // A thread that cannot start only makes the run slower.
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || worker(&*db)).ok()
        };
        let others: Vec<_> = (0..taken).filter_map(start).collect();
        let mut results = worker(db);
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    spare.fetch_add(taken, Ordering::Relaxed);
    results.sort_unstable_by_key(|&(start, _)| start);
    results.into_iter().map(|(_, result)| result).collect()
}
