//! Measures the checker, as `docs/check-measured.md` describes.
//!
//! The `operators` break the kernels of each `subject`, which makes a `mutant`. That runs on the
//! emulator and on a `gpu`, and the `record` keeps what came of it.

pub mod gpu;
pub mod mutant;
pub mod operators;
pub mod record;
mod statement;
pub mod subject;

use std::sync::Mutex;
use std::thread::{self, Scope, ScopedJoinHandle};

use anyhow::Result;

/// Shares `items` among all cores. Each thread has a device of its own.
pub fn on_all_cores<T: Sync>(items: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    let queue: Mutex<std::slice::Iter<T>> = Mutex::new(items.iter());
    let next = || queue.lock().ok()?.next();
    let cores: usize = thread::available_parallelism()?.get();
    thread::scope(|scope: &Scope| {
        let threads: Vec<ScopedJoinHandle<Result<()>>> = (0..cores)
            .map(|_| scope.spawn(|| std::iter::from_fn(next).try_for_each(&work)))
            .collect();
        (threads.into_iter()).try_for_each(|one: ScopedJoinHandle<Result<()>>| {
            one.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}
