use warpwise_kit::prelude::*;

#[kernel]
pub fn warp_in_step(sums: Shared<[u32; 32]>) {
    let sums: &[u32] = sync(sums.fill_own(1));
    for half in halvings(threads()) {
        if me() < half {
            sums[me()] += sums[me() + half];
        }
    }
}

fn main() {}
