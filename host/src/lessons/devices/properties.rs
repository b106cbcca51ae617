use std::fmt;

use cust::device::{Device, DeviceAttribute};
use cust::error::CudaResult;

use warpwise_words::grouped;

/// C's `cudaDeviceProp`. The driver tells one attribute at a time.
pub struct Properties {
    pub ordinal: u32,
    pub capability: (u32, u32),
    pub multiprocessors: u32,
    pub kilohertz: u32,
    name: String,
    integrated: bool,
    threads_per_block: u32,
    block: [u32; 3],
    grid: [u32; 3],
    constant_bytes: u32,
}

impl Properties {
    pub fn of(device: Device) -> CudaResult<Self> {
        use DeviceAttribute::*;
        let get = |attribute| device.get_attribute(attribute).map(i32::unsigned_abs);
        Ok(Self {
            ordinal: device.as_raw() as u32,
            name: device.name()?,
            capability: (get(ComputeCapabilityMajor)?, get(ComputeCapabilityMinor)?),
            multiprocessors: get(MultiprocessorCount)?,
            kilohertz: get(ClockRate)?,
            integrated: get(Integrated)? != 0,
            threads_per_block: get(MaxThreadsPerBlock)?,
            block: [get(MaxBlockDimX)?, get(MaxBlockDimY)?, get(MaxBlockDimZ)?],
            grid: [get(MaxGridDimX)?, get(MaxGridDimY)?, get(MaxGridDimZ)?],
            constant_bytes: get(TotalConstantMemory)?,
        })
    }

    /// Whether its limits are what the other lessons count on.
    pub fn can_run_the_lessons(&self) -> bool {
        self.threads_per_block >= 1024 && self.grid[1] >= 65_535 && self.constant_bytes >= 65_536
    }
}

impl fmt::Display for Properties {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            ordinal,
            name,
            multiprocessors,
            ..
        } = self;
        let ((major, minor), megahertz) = (self.capability, self.kilohertz / 1000);
        let memory = if self.integrated {
            "the host's memory"
        } else {
            "its own memory"
        };
        let [threads, constant] = [self.threads_per_block, self.constant_bytes].map(grouped);
        let [block, grid] = [self.block, self.grid].map(|sizes| sizes.map(grouped).join(" × "));
        writeln!(
            f,
            "Device {ordinal}: {name}, capability {major}.{minor}, with {memory}"
        )?;
        writeln!(
            f,
            "  {multiprocessors} multiprocessors at {megahertz} MHz, {constant} bytes of constant memory"
        )?;
        write!(
            f,
            "  {threads} threads a block, within {block}; grids up to {grid}"
        )
    }
}
