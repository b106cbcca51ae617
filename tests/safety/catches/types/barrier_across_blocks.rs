use warpwise_kit::prelude::*;

#[kernel]
pub fn barrier_across_blocks(partials: PerBlock<u32>, total: PerThread<u32>) {
    if let Some(partial) = partials.own() {
        *partial = 1;
    }
    thread::sync_threads();
    if let Some(total) = total.own() {
        *total = partials[1] + 1;
    }
}

fn main() {}
