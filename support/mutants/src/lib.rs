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

use anyhow::Result;

/// Shares `items` among all cores. Each thread has a device of its own.
pub fn on_all_cores<T: Sync>(items: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    warpwise_tutor::on_all_cores(items, work)
        .into_iter()
        .collect()
}
