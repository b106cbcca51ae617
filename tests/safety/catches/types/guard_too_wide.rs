use warpwise_kit::prelude::*;

#[kernel]
pub fn guard_too_wide(out: PerThread<u32>) {
    let i: usize = global_id();
    if i <= out.len() {
        out[i] = 1;
    }
}

fn main() {}
