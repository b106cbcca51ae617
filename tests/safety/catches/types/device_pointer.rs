use cust::memory::DeviceBuffer;

pub fn device_pointer(output: &DeviceBuffer<u32>) {
    println!("{}", output[0]);
}

fn main() {}
