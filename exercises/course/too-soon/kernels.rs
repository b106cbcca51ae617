//! The kernel that the program launches.

use warpwise_kit::prelude::*;

#[kernel(same_len(input, output))]
pub fn triple(input: &[u32], output: PerThread<u32>) {
    if let Some(own) = output.own() {
        *own = 3 * input[global_id()];
    }
}
