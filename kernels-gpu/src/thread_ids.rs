//! Every thread runs the same code, and tells itself from the others only by its indices.
//!
//! - `1d`: block, thread, warp and global id.
//! - `2d`: from a block and a thread to coordinates, and from those to a flat index. It is written
//!   in rust-cuda's own idiom, which is what every safe kernel expands to.

use warpwise_kit::prelude::*;

/// Each thread writes `[block, thread, warp, global id]` to the element of its global id.
#[kernel]
pub fn ids_1d(ids: PerThread<[u32; 4]>) {
    let (block, me): (u32, u32) = (thread::block_idx_x(), thread::thread_idx_x());
    let warp: u32 = me / LANES as u32;
    let global: u32 = block * thread::block_dim_x() + me;

    // Its own is `ids[global]`. The grid is whole blocks, so some threads may have none.
    if let Some(mine) = ids.own() {
        *mine = [block, me, warp, global];
    }
}

/// Each thread writes `[block x, block y, thread x, thread y]` to its cell. Memory has only one
/// dimension, so the rows of `cells` lie end to end.
///
/// # Safety
/// `cells` points at `len` elements, which is `width * height`, and the launch is 2-D.
#[cuda_std::kernel]
pub unsafe fn ids_2d(cells: *mut [u32; 4], _len: usize, width: u32, height: u32) {
    let (block, me) = (thread::block_idx(), thread::thread_idx());
    let x = block.x * thread::block_dim_x() + me.x;
    let y = block.y * thread::block_dim_y() + me.y;

    if x < width && y < height {
        // SAFETY: the index is inside `cells`, and no two threads have the same coordinates.
        unsafe { *cells.add((y * width + x) as usize) = [block.x, block.y, me.x, me.y] };
    }
}
