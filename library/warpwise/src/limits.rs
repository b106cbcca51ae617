//! What launch shapes a device allows, and the shapes that cover a job.

use cust::device::{Device, DeviceAttribute};
use cust::error::CudaResult;
use cust::sys::{self, CUdevice_attribute};
use warpwise_words::grouped;

#[derive(Debug)]
#[allow(missing_docs, reason = "it is not public")]
pub struct Limits {
    pub threads_per_block: u32,
    pub block: [u32; 3],
    pub grid: [u32; 3],
    pub shared_bytes: u32,
    /// For a kernel that asks for more.
    pub(crate) most_shared_bytes: u32,
    pub multiprocessors: u32,
    /// The newest PTX that it runs: 75 for sm_75. The emulator refuses only what it cannot decode.
    pub architecture: u32,
    threads_per_multiprocessor: u32,
}

impl Limits {
    pub(crate) fn of(device: Device, is_emulated: bool) -> CudaResult<Self> {
        use DeviceAttribute::*;
        let get = |attribute| device.get_attribute(attribute).map(i32::unsigned_abs);
        Ok(Self {
            threads_per_block: get(MaxThreadsPerBlock)?,
            block: [get(MaxBlockDimX)?, get(MaxBlockDimY)?, get(MaxBlockDimZ)?],
            grid: [get(MaxGridDimX)?, get(MaxGridDimY)?, get(MaxGridDimZ)?],
            shared_bytes: get(MaxSharedMemoryPerBlock)?,
            most_shared_bytes: most_shared_bytes(device),
            multiprocessors: get(MultiprocessorCount)?,
            architecture: match is_emulated {
                true => u32::MAX,
                false => 10 * get(ComputeCapabilityMajor)? + get(ComputeCapabilityMinor)?,
            },
            threads_per_multiprocessor: get(MaxThreadsPerMultiprocessor)?,
        })
    }

    pub(crate) fn blocks_to_fill(&self, elements: usize, threads: u32) -> u32 {
        // Every GPU since sm_75 holds 16 blocks a multiprocessor, and some hold no more.
        let resident: u32 = (self.threads_per_multiprocessor / threads.max(1)).clamp(1, 16);
        blocks_for(elements, threads).min(self.multiprocessors * resident)
    }

    pub(crate) fn check_shape(&self, grid: [u32; 3], block: [u32; 3]) -> Result<(), String> {
        let threads: u128 = block.iter().map(|&size| u128::from(size)).product();
        if threads > self.threads_per_block.into() {
            let (threads, limit) = (grouped(threads), grouped(self.threads_per_block));
            return Err(format!(
                "{threads} threads a block is past the device's limit of {limit}"
            ));
        }
        for (what, sizes, limits) in [("block", block, self.block), ("grid", grid, self.grid)] {
            for ((size, limit), extent) in
                sizes.into_iter().zip(limits).zip(["wide", "high", "deep"])
            {
                if !(1..=limit).contains(&size) {
                    let (size, limit) = (grouped(size), grouped(limit));
                    return Err(format!(
                        "a {what} {size} {extent} is outside the device's limit of 1 to {limit}"
                    ));
                }
            }
        }
        Ok(())
    }
}

/// `cust` has no name for this attribute. 0 if the driver does not tell.
fn most_shared_bytes(device: Device) -> u32 {
    let attribute: CUdevice_attribute =
        CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
    let mut bytes: i32 = 0;
    // SAFETY: it writes one `i32`, or nothing.
    unsafe { sys::cuDeviceGetAttribute(&mut bytes, attribute, device.as_raw()) };
    bytes.unsigned_abs()
}

/// The blocks for one thread an element. It rounds up, since 20 elements in blocks of 32 need one
/// block, and is never 0, since a launch of no blocks is an error.
pub fn blocks_for(elements: usize, threads: u32) -> u32 {
    let blocks: usize = elements.div_ceil(threads.max(1) as usize).max(1);
    blocks.try_into().unwrap_or(u32::MAX)
}

/// The 2-D grid in which each block covers `tile` of a `width` by `height` job.
pub fn grid_over(width: u32, height: u32, tile: (u32, u32)) -> (u32, u32) {
    (
        blocks_for(width as usize, tile.0),
        blocks_for(height as usize, tile.1),
    )
}
