//! Attempts on the safe types that do compile. Each must be right, and clean under the checker.

use core::hint::black_box;
use core::mem;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use warpwise_kit::prelude::*;

type Cells = [u32; 64];

fn put(out: PerThread<u32>, value: u32) {
    if let Some(mine) = out.own() {
        *mine = value;
    }
}

fn mirrored(value: u32, cells: Shared<Cells>) -> u32 {
    sync(cells.fill_own(value))[threads() - 1 - me()]
}

#[kernel]
#[expect(clippy::forget_non_drop, reason = "that is the attempt")]
pub fn forget_views(out: PerThread<u32>, cells: Shared<Cells>) {
    let mut cells = cells.reusable();
    mem::forget(sync(cells.reuse()).fill(64, |_| 9));
    let mut filled = sync(cells.reuse()).fill_own(me() as u32);
    mem::forget(sync(filled.own()));
    mem::forget(filled.split(me()));
    put(out, sync(filled)[63 - me()]);
}

#[kernel]
pub fn call_a_helper_twice(out: PerThread<u32>, cells: Shared<Cells>) {
    let mut cells = cells.reusable();
    let once = mirrored(me() as u32, sync(cells.reuse()));
    put(out, 63 - mirrored(once, sync(cells.reuse())));
}

#[kernel]
pub fn pass_an_output_through_a_pointer(out: PerThread<u32>) {
    black_box::<fn(PerThread<u32>, u32)>(put)(out, 63 - me() as u32);
}

#[kernel]
pub fn return_with_the_whole_block(out: PerThread<u32>, cells: Shared<Cells>) {
    if thread::block_idx_x() > 0 {
        return;
    }
    put(out, mirrored(me() as u32, cells));
}

#[kernel]
pub fn return_after_the_last_barrier(out: PerThread<u32>, cells: Shared<Cells>) {
    let value = mirrored(me() as u32, cells);
    if value == 0 {
        return;
    }
    put(out, value);
}

/// Each round moves the values along by one, and there are as many as the block agrees on.
#[kernel]
pub fn swap_two_arrays(out: PerThread<u32>, old: Shared<Cells>, new: Shared<Cells>) {
    let (mut old, mut new) = (old.fill_own((64 + 62 - me() as u32) % 64), new.fill_own(0));
    for _ in 0..sync(old.read())[0] + 1 {
        let (before, mine) = sync((old.read(), new.own()));
        *mine.unwrap() = before[(me() + 1) % 64];
        mem::swap(&mut old, &mut new);
    }
    put(out, sync(old)[me()]);
}

#[kernel]
pub fn ask_after_the_end(out: GridStride<u32>) {
    let mut own = out.own();
    for _ in 0..5 {
        if let Some((i, cell)) = own.next() {
            *cell += 63 - i as u32;
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Plan {
    pub halves: [u32; 6],
}

/// Split points from a struct, from memory and from an array, in a block of three dimensions.
#[kernel(dimensions = 3)]
pub fn sum_by_plan(plan: Plan, first: &u32, total: PerBlock<u32>, sums: Shared<Cells>) {
    let mut sums = sums.fill_own(me() as u32);
    for half in [*first, plan.halves[1], 8, 4, 2, 1] {
        let (mine, upper) = sync(sums.split(half as usize));
        if let (Some(mine), Some(other)) = (mine, upper.get(me() + half as usize)) {
            *mine += other;
        }
    }
    let sums = sync(sums);
    if let Some(total) = total.own() {
        *total = sums[0];
    }
}

/// A panic ends the whole launch, so it leaves nobody waiting.
#[kernel]
pub fn panic_before_a_barrier(out: PerThread<u32>, cells: Shared<Cells>) {
    assert!(me() != 40);
    put(out, mirrored(1, cells));
}

#[inline(never)]
fn mirrored_apart(value: u32, cells: Shared<Cells>) -> u32 {
    mirrored(value, cells)
}

#[kernel]
pub fn wait_in_a_function_of_its_own(out: PerThread<u32>, cells: Shared<Cells>) {
    let (mut cells, mut value, mut time) = (cells.reusable(), me() as u32, 0.0);
    while time < threads() as f32 / 64.0 {
        value = mirrored_apart(value, sync(cells.reuse()));
        time += 0.4;
    }
    put(out, value);
}

/// Each warp takes tickets until there are none, and adds up its lanes for each.
#[kernel]
pub fn share_a_queue(tickets: &AtomicU32, total: &AtomicU32, warp: Warp) {
    let take = || {
        if warp.lane() == 0 {
            tickets.fetch_add(1, Relaxed)
        } else {
            0
        }
    };
    while warp.broadcast(take()) < 10 {
        total.fetch_add(warp.shuffle_xor(warp.lane() as u32, 1), Relaxed);
    }
}

#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub enum Place {
    First,
    Second,
    #[cfg(not(target_os = "cuda"))]
    Thousandth = 999,
}

#[kernel]
pub fn look_up(place: Place, negate: bool, table: &[i32; 2], found: &mut i32) {
    *found = table[place as usize] * if negate { -1 } else { 1 };
}

/// The macros' own code must not pick these up.
pub mod hygiene {
    use super::*;

    #[allow(dead_code)]
    trait Elsewhere {
        fn as_ptr(&self) -> *const warpwise_kit::Slot<i32> {
            core::ptr::null()
        }
    }
    impl<T> Elsewhere for [T; 0] {}

    #[allow(non_camel_case_types, dead_code, clippy::upper_case_acronyms)]
    enum u32 {
        MAX = 1,
    }

    #[kernel]
    pub fn count_lanes(out: PerThread<i32>, warp: Warp) {
        let lanes = warp.ballot(true).count_ones();
        *out.own().unwrap() = lanes as i32;
    }
}

/// The first cell of shared memory has the offset 0, which must not pass for a null.
#[kernel]
pub fn find_last(wanted: u32, len: usize, found: &mut u32, cells: Shared<[u32; 64]>) {
    let cells = sync(cells.fill(len, |i| 5 + i as u32));
    let mut last = None;
    for cell in cells {
        if cell.is_multiple_of(wanted) {
            last = Some(cell);
        }
    }
    *found = last.copied().unwrap_or(0);
}
