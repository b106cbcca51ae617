use warpwise_kit::prelude::*;

#[kernel]
pub fn refill_without_barrier(out: PerThread<u32>, rounds: u32, tile: Shared<[u32; 64]>) {
    let mut sum: u32 = 0;
    for round in 0..rounds {
        let cells: &[u32] = sync(tile.fill_own(round));
        sum += cells[63 - me()];
    }
    if let Some(out) = out.own() {
        *out = sum;
    }
}

fn main() {}
