use warpwise_kit::prelude::*;

#[kernel]
pub fn add_without_atomic(total: &u32) {
    *total += thread::thread_idx_x();
}

fn main() {}
