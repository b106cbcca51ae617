//! Wrong on purpose. The tests find the lines to blame by their `@` marks.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed};

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, dynamic_shared, global_id, halvings, shared};

#[kernel]
pub unsafe fn neighbour_without_barrier(out: *mut u32) {
    let cells = shared!(Slot<u32>; 64);
    let me = thread::thread_idx_x() as usize;
    cells[me].set(me as u32); // @write-own
    *out.add(me) = cells[(me + 32) % 64].get(); // @read-neighbour
}

#[kernel]
pub unsafe fn refill_without_barrier(out: *mut u32, rounds: u32) {
    let tile = shared!(Slot<u32>; 64);
    let me = thread::thread_idx_x() as usize;
    let mut sum = 0;
    for round in 0..rounds {
        tile[me].set(round); // @refill
        thread::sync_threads();
        sum += tile[63 - me].get(); // @read-tile
    }
    *out.add(me) = sum;
}

#[kernel]
pub unsafe fn warp_in_step(total: *mut u32) {
    let sums = shared!(Slot<u32>; 32);
    let me = thread::thread_idx_x() as usize;
    sums[me].set(1);
    thread::sync_threads();
    for half in halvings(thread::block_dim_x() as usize) {
        if me < half {
            sums[me].set(sums[me].get() + sums[me + half].get()); // @in-step
        }
    }
    if me == 0 {
        *total = sums[0].get();
    }
}

#[kernel]
pub unsafe fn barrier_across_blocks(partials: *mut u32, total: *mut u32) {
    let block = thread::block_idx_x() as usize;
    *partials.add(block) = 1; // @write-partial
    thread::sync_threads();
    if block == 0 {
        *total = *partials.add(1) + 1; // @read-partial
    }
}

#[kernel]
pub unsafe fn add_without_atomic(total: *mut u32) {
    *total += thread::thread_idx_x(); // @plain-add
}

#[kernel]
pub unsafe fn different_barriers(out: *mut u32) {
    let me = thread::thread_idx_x() as usize;
    if me < 32 {
        *out.add(me) = 1;
        thread::sync_threads(); // @first-barrier
        *out.add(me) += 2;
    }
    thread::sync_threads(); // @second-barrier
}

#[kernel]
pub unsafe fn last_block_reads_garbage(sums: *mut u32, n: u32) {
    let cells = shared!(Slot<u32>; 8);
    let me = thread::thread_idx_x() as usize;
    if global_id() < n as usize {
        cells[me].set(global_id() as u32);
    }
    thread::sync_threads();
    if me == 0 {
        let sum = cells.iter().map(|cell| cell.get()).sum(); // @read-garbage
        *sums.add(thread::block_idx_x() as usize) = sum; // @sum-garbage
    }
}

#[kernel]
pub unsafe fn count_into_bins(bins: &[AtomicU32; 4]) {
    bins[global_id() % 4].fetch_add(1, Relaxed); // @count
}

#[kernel]
pub unsafe fn guard_too_wide(out: *mut u32, n: u32) {
    let i = global_id();
    if i <= n as usize {
        *out.add(i) = 1; // @one-too-many
    }
}

#[kernel]
pub unsafe fn carve_floats(offset: u32) {
    let floats = dynamic_shared::<Slot<f32>>(offset as usize, thread::block_dim_x() as usize);
    floats[thread::thread_idx_x() as usize].set(1.0); // @carved
}

#[kernel]
pub unsafe fn index_out_of_range(out: &[Slot<u32>]) {
    out[global_id()].set(1); // @index
}

#[kernel]
pub unsafe fn wait_for_nobody(flag: &AtomicU32) {
    while flag.load(Acquire) == 0 {} // @wait
}

#[kernel]
pub unsafe fn step_over_the_end(position: &AtomicU32) {
    while position.fetch_add(2, Relaxed) != 7 {} // @never-equal
}
