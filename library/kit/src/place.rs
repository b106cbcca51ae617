//! A thread's place in its block, and a block's in the grid, counted row by row in any shape.

use core::hint::assert_unchecked;

use cuda_std::thread;

/// The most threads that a block can have, on every GPU so far.
pub const MAX_BLOCK: usize = 1024;

/// This thread's number within its block. In a 1-D block that is C's `threadIdx.x`.
#[inline(always)]
pub fn me() -> usize {
    let me: u32 = thread::thread_idx_x() + thread::block_dim_x() * my_row();
    // SAFETY: threads are numbered from 0, and no block has more.
    unsafe {
        assert_unchecked(me < MAX_BLOCK as u32);
        assert_unchecked(me < threads() as u32);
    }
    me as usize
}

/// How many threads a block has. In a 1-D block that is C's `blockDim.x`.
#[inline(always)]
pub fn threads() -> usize {
    let threads: u32 = thread::block_dim_x() * rows();
    // SAFETY: no block is empty, or has more threads.
    unsafe { assert_unchecked(threads.wrapping_sub(1) < MAX_BLOCK as u32) };
    threads as usize
}

#[inline(always)]
pub fn my_row() -> u32 {
    thread::thread_idx_y() + thread::block_dim_y() * thread::thread_idx_z()
}

#[inline(always)]
pub fn rows() -> u32 {
    thread::block_dim_y() * thread::block_dim_z()
}

#[inline(always)]
pub fn my_block() -> usize {
    let layer: usize = thread::block_idx_z() as usize * thread::grid_dim_y() as usize;
    let row: usize = layer + thread::block_idx_y() as usize;
    row * thread::grid_dim_x() as usize + thread::block_idx_x() as usize
}

/// Visits this thread's share of the `(x, y)` in a rectangle, which its block covers as often as it
/// takes. With a block of a fixed shape the steps are constants, and so the loops unroll.
#[inline(always)]
pub fn cover(width: u32, height: u32, mut visit: impl FnMut(u32, u32)) {
    for down in 0..height.div_ceil(rows()) {
        for across in 0..width.div_ceil(thread::block_dim_x()) {
            let x: u32 = thread::thread_idx_x() + across * thread::block_dim_x();
            let y: u32 = my_row() + down * rows();
            if x < width && y < height {
                visit(x, y);
            }
        }
    }
}

/// Lets the compiler drop the arithmetic for dimensions that the launch does not have.
///
/// # Safety
/// The grid and its blocks have no more than these `dimensions`.
#[inline(always)]
pub unsafe fn assume_dimensions(dimensions: u32) {
    // SAFETY: the caller's promise.
    unsafe {
        if dimensions < 3 {
            assume_flat(thread::thread_idx_z(), thread::block_dim_z());
            assume_flat(thread::block_idx_z(), thread::grid_dim_z());
        }
        if dimensions < 2 {
            assume_flat(thread::thread_idx_y(), thread::block_dim_y());
            assume_flat(thread::block_idx_y(), thread::grid_dim_y());
        }
    }
}

/// # Safety
/// The grid is one block wide.
#[inline(always)]
pub unsafe fn assume_one_block() {
    // SAFETY: the caller's promise.
    unsafe { assume_flat(thread::block_idx_x(), thread::grid_dim_x()) }
}

/// # Safety
/// Blocks have this shape.
#[inline(always)]
pub unsafe fn assume_block([x, y, z]: [u32; 3]) {
    // SAFETY: the caller's promise.
    unsafe {
        assume_side(thread::thread_idx_x(), thread::block_dim_x(), x);
        assume_side(thread::thread_idx_y(), thread::block_dim_y(), y);
        assume_side(thread::thread_idx_z(), thread::block_dim_z(), z);
    }
}

/// # Safety
/// `side` is 1, and `index` below it.
#[inline(always)]
unsafe fn assume_flat(index: u32, side: u32) {
    // SAFETY: the caller's promise.
    unsafe { assume_side(index, side, 1) }
}

/// # Safety
/// `side` is `known`, and `index` below it.
#[inline(always)]
unsafe fn assume_side(index: u32, side: u32, known: u32) {
    // SAFETY: the caller's promise.
    unsafe {
        assert_unchecked(side == known);
        assert_unchecked(index < known);
    }
}
