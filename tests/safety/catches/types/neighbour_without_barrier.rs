use warpwise_kit::prelude::*;

#[kernel]
pub fn neighbour_without_barrier(out: PerThread<u32>, cells: Shared<[u32; 64]>) {
    let cells: Filled<u32> = cells.fill_own(me() as u32);
    if let Some(out) = out.own() {
        *out = cells[(me() + 32) % 64];
    }
}

fn main() {}
