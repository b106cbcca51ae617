use cust::memory::{AsyncCopyDestination, DeviceBuffer};
use cust::stream::Stream;
use warpwise::Result;

pub fn read_before_waiting(output: &DeviceBuffer<u32>, stream: &Stream) -> Result<u32> {
    let mut on_host: Vec<u32> = vec![0; 1000];
    output.async_copy_to(&mut on_host, stream)?;
    Ok(on_host[0])
}

fn main() {}
