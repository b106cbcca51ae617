//! Attempts on the safe types that do compile. Each must be right, and clean under the checker.

use core::hint::black_box;
use core::mem;

use bytemuck::{Pod, Zeroable};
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
