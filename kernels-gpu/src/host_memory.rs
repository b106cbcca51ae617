//! This lesson is about the host's side: how data gets to the device and back. Its one kernel
//! only shows that the data did. It cannot tell a buffer on the device from mapped host memory.

use warpwise_kit::prelude::*;

#[kernel(same_len(input, output))]
pub fn triple(input: &[u32], output: GridStride<u32>) {
    for (i, output) in output.own() {
        *output = 3 * input[i];
    }
}
