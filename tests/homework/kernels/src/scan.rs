//! Running sums in three launches: within each block, over the blocks' totals, and the two together.

use warpwise_kit::prelude::*;

pub const BLOCK: usize = 1024;

#[kernel(block = BLOCK, same_len(values, sums))]
pub fn scan_blocks(
    values: &[u32],
    sums: PerThread<u32>,
    totals: PerBlock<u32>,
    cells: Shared<[u32; BLOCK]>,
) {
    let mut cells: Filled<u32> = cells.fill_own(values.get(global_id()).copied().unwrap_or(0));
    for distance in doublings(BLOCK) {
        let all: &[u32] = sync(cells.read());
        let earlier: u32 = me().checked_sub(distance).map_or(0, |i: usize| all[i]);
        if let Some(mine) = sync(cells.own()) {
            *mine += earlier;
        }
    }
    let cells: &[u32] = sync(cells);
    if let Some(sum) = sums.own() {
        *sum = cells[me()];
    }
    if let Some(total) = totals.own() {
        *total = cells[BLOCK - 1];
    }
}

#[kernel(block = BLOCK)]
pub fn add_earlier_blocks(running_totals: &[u32], sums: PerThread<u32>) {
    let block: usize = thread::block_idx_x() as usize;
    if let (Some(sum), Some(before)) = (sums.own(), block.checked_sub(1)) {
        *sum += running_totals[before];
    }
}
