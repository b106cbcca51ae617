//! The last element is `len - 1`, so the guard is `<`.

use cuda_std::kernel;
use warpwise_kit::global_id;

#[kernel]
pub unsafe fn one_too_many(values: *mut u32, len: usize) {
    // The number that you worked out in `first-index`.
    let i = global_id();
    if i < len {
        // SAFETY: the guard keeps `i` inside the buffer, and each element has one thread.
        unsafe { *values.add(i) *= 2 };
    }
}
