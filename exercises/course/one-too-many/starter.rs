//! Mend: this should double each of `len` values, and touch nothing else.
//!
//! Blocks come whole, so 20 elements in blocks of 32 leave 12 threads with nothing to do. This
//! kernel takes a raw pointer as C would, so nothing stops a thread that strays. A GPU would most
//! likely say nothing, and spoil whatever lies next in memory.

use cuda_std::kernel;
use warpwise_kit::global_id;

#[kernel]
pub unsafe fn one_too_many(values: *mut u32, len: usize) {
    // The number that you worked out in `first-index`.
    let i = global_id();
    if i <= len {
        // SAFETY: the guard keeps `i` inside the buffer, and each element has one thread.
        unsafe { *values.add(i) *= 2 };
    }
}
