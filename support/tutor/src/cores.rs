//! Sharing work among the machine's cores.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::{iter, panic};

thread_local! {
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// Each item's result, in order. Each thread can have a device of its own. Work that is shared
/// already is not shared again.
pub fn on_all_cores<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    if IS_WORKER.get() || items.len() < 2 {
        return items.iter().map(work).collect();
    }
    let taken: AtomicUsize = AtomicUsize::new(0);
    let worker = || {
        IS_WORKER.set(true);
        let indices = iter::repeat_with(|| taken.fetch_add(1, Relaxed));
        Vec::from_iter(indices.map_while(|index: usize| Some((index, work(items.get(index)?)))))
    };
    let cores: usize = thread::available_parallelism().map_or(1, NonZero::get);
    let mut results: Vec<(usize, R)> = thread::scope(|scope: &Scope| {
        let threads: Vec<ScopedJoinHandle<Vec<(usize, R)>>> =
            (0..cores).map(|_| scope.spawn(worker)).collect();
        let join = |one: ScopedJoinHandle<Vec<(usize, R)>>| {
            one.join().unwrap_or_else(|why| panic::resume_unwind(why))
        };
        threads.into_iter().flat_map(join).collect()
    });
    results.sort_by_key(|&(index, _): &(usize, R)| index);
    results
        .into_iter()
        .map(|(_, result): (usize, R)| result)
        .collect()
}
