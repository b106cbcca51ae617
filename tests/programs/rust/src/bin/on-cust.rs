//! The argument names a case. The comments are as in mistakes.cu.

use cust::memory::{AsyncCopyDestination, LockedBuffer};
use cust::prelude::*;
use cust::sys;

#[rustfmt::skip]
fn main() -> cust::error::CudaResult<()> {
    let _context = cust::quick_init()?;
    let module = Module::from_ptx(include_str!("../kernels.ptx"), &[])?;
    let (first, second) = (Stream::new(StreamFlags::DEFAULT, None)?, Stream::new(StreamFlags::DEFAULT, None)?);
    let mut host = [1_u32; 64];
    let values = DeviceBuffer::from_slice(&host)?;
    let data = values.as_device_ptr().as_raw();
    unsafe {
        match &*std::env::args().nth(1).unwrap() {
            "right" => {
                launch!(module.twice<<<1, 64, 0, first>>>(data))?;
                assert_eq!(values.as_host_vec()?, [2; 64]);
            }
            "copy_in_elements" => {
                let fresh = DeviceBuffer::<u32>::uninitialized(64)?;
                sys::cuMemcpyHtoD_v2(fresh.as_device_ptr().as_raw(), host.as_ptr().cast(), 64); // uninitialized-read 2
                launch!(module.twice<<<1, 64, 0, first>>>(fresh.as_device_ptr()))?; // uninitialized-read 1
            }
            "copy_too_long" => {
                sys::cuMemcpyDtoH_v2(host.as_mut_ptr().cast(), data + 4, 256); // out-of-bounds 1
            }
            "pointers_swapped" => {
                sys::cuMemcpyHtoD_v2(host.as_mut_ptr() as u64, data as *const _, 256); // wrong-pointer 1
            }
            "block_too_large" => {
                _ = launch!(module.twice<<<1, 2000, 0, first>>>(data)); // invalid-launch 1
            }
            "failure_unseen" => {
                let _ = module.get_function("thrice"); // failed-call 1
            }
            "host_pointer_in_kernel" => {
                launch!(module.twice<<<1, 64, 0, first>>>(host.as_mut_ptr() as u64))?; // wrong-pointer 1
            }
            "device_pointer_on_host" => {
                println!("{}", { *(data as *const u32) }); // wrong-pointer 1
            }
            "kernel_after_free" => {
                drop(values); // use-after-free 2
                launch!(module.twice<<<1, 64, 0, first>>>(data))?; // use-after-free 1
            }
            "freed_twice" => {
                sys::cuMemFree_v2(data); // use-after-free 2
                drop(values); // use-after-free 1
            }
            "managed_read_early" => {
                let mut managed = UnifiedBuffer::from_slice(&host)?;
                launch!(module.twice<<<1, 64, 0, first>>>(managed.as_unified_ptr()))?; // race 2
                host[0] = managed[5]; // race 1
            }
            "wait_for_the_wrong_stream" => {
                let mut pinned = LockedBuffer::from_slice(&host)?;
                values.async_copy_to(&mut pinned, &first)?; // race 2
                second.synchronize()?;
                host[0] = pinned[5]; // race 1
            }
            "never_freed" => {
                std::mem::forget(DeviceBuffer::from_slice(&host)?); // leak 1
            }
            _ => unreachable!(),
        }
    }
    std::hint::black_box(host);
    Ok(())
}
