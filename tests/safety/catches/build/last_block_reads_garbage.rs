use warpwise_kit::prelude::*;

#[kernel]
pub fn last_block_reads_garbage(sums: PerBlock<u32>, n: usize, cells: Shared<[u32; 8]>) {
    if global_id() >= n {
        return;
    }
    let cells: &[u32] = sync(cells.fill_own(global_id() as u32));
    if let Some(sum) = sums.own() {
        *sum = cells.iter().sum();
    }
}
