//! Reversing an array in place. Shared memory is where the threads of a block hand values to each
//! other, and a barrier is how they know that the values are there.
//!
//! - `static`: its size is fixed when the kernel is compiled.
//! - `dynamic`: the launch gives its size, in bytes.
//! - `carved`: a kernel has only one dynamic allocation, so three arrays must divide it.
//!
//! Each takes one block, with a thread for each element.

use bytemuck::Pod;
use warpwise_kit::prelude::*;

#[kernel(one_block)]
pub fn reverse_static(values: PerThread<i32>, staging: Shared<[i32; MAX_BLOCK]>) {
    reverse(values, staging.into());
}

/// The launch reserves 4 bytes an element.
#[kernel(one_block)]
pub fn reverse_dynamic(values: PerThread<i32>, staging: Shared<[i32]>) {
    reverse(values, staging);
}

/// The launch reserves 4 + 4 + 1 bytes an element.
#[kernel(one_block)]
pub fn reverse_carved(
    ints: PerThread<i32>,
    floats: PerThread<f32>,
    bytes: PerThread<u8>,
    memory: Shared<[u8]>,
) {
    // The widest go first. After an odd number of bytes, some would be skipped to align a float.
    let (for_ints, memory): (Shared<[i32]>, Shared<[u8]>) = memory.carve(ints.len());
    let (for_floats, for_bytes): (Shared<[f32]>, Shared<[u8]>) = memory.carve(floats.len());

    reverse(ints, for_ints);
    reverse(floats, for_floats);
    reverse(bytes, for_bytes);
}

fn reverse<T: Pod>(values: PerThread<T>, staging: Shared<[T]>) {
    let len: usize = values.len();
    let mine: &mut T = values.own().expect("there is an element for each thread");
    let staging: Filled<T> = staging.fill_own(*mine);
    // The cell that this thread reads next is another thread's, perhaps in another warp.
    let staging: &[T] = sync(staging);
    *mine = staging[len - 1 - me()];
}
