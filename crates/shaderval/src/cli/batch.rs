//! Runs a job for each file on several threads, and hands the results over in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use shaderval_core::Worker;

/// As large as a main thread's, so that no verdict depends on the thread.
const STACK_BYTES: usize = 8 << 20;

/// Holds back the results that are finished out of order.
struct Queue<R, F> {
    /// The position of the next one to consume.
    due: usize,
    waiting: BTreeMap<usize, R>,
    consume: F,
}

/// The calling thread works too. Whichever thread completes the next result in order calls `consume`.
pub fn run<T: Sync, R: Send>(
    worker: &Worker,
    items: &[T],
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&Worker, &T) -> R + Sync,
    consume: impl FnMut(&T, R) + Send,
) {
    let next = AtomicUsize::new(0);
    let queue = Mutex::new(Queue { due: 0, waiting: BTreeMap::new(), consume });
    let take_items = |worker: Worker| loop {
        let position = next.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(position) else { break };
        let result = work(&worker, item);
        let Ok(mut queue) = queue.lock() else { break };
        let Queue { due, waiting, consume } = &mut *queue;
        waiting.insert(position, result);
        while let Some(result) = waiting.remove(due) {
            consume(&items[*due], result);
            *due += 1;
        }
    };
    // Asking for the cores takes as long as checking a small shader, so one file does without.
    let cores = || if items.len() > 1 { thread::available_parallelism().ok() } else { None };
    let threads = jobs.or_else(cores).map_or(1, NonZeroUsize::get).min(items.len());
    thread::scope(|scope| {
        for _ in 1..threads {
            let worker = worker.clone();
            // A thread that cannot start only makes the run slower.
            let _ = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || take_items(worker));
        }
        take_items(worker.clone());
    });
}
