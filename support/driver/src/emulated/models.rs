//! The two devices that the emulator offers. They differ, so that choosing between them means
//! something, and have few multiprocessors, so that grids sized from them stay small.

use std::mem::transmute;

use cust_raw::CUdevice_attribute;

use super::texture_limits;
use crate::failure::{Failure, Result};

/// CUDA 13.0.
pub const DRIVER_VERSION: i32 = 13_000;

pub const MAX_THREADS_PER_BLOCK: u32 = 1024;
pub const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];
pub const MAX_SHARED_PER_BLOCK: u32 = 48 * 1024;
/// For a kernel that asks for more. It is what the largest GPUs give, so that programs for them run.
pub const MAX_SHARED_ON_REQUEST: u32 = 227 * 1024;
const SHARED_PER_MULTIPROCESSOR: u32 = 228 * 1024;
const MAX_BLOCKS_PER_MULTIPROCESSOR: u32 = 16;
/// The number of the last attribute in CUDA 13.0.
const LAST_ATTRIBUTE: u32 = 147;
pub const PITCH_ALIGNMENT: usize = 512;

pub struct Model {
    pub name: &'static str,
    /// Its memory is the emulator's budget divided by this.
    pub memory_divisor: u64,
    threads_per_multiprocessor: u32,
    pub multiprocessors: u32,
    capability: (u32, u32),
    kilohertz: u32,
    integrated: bool,
}

pub const MODELS: [Model; 2] = [
    Model {
        name: "Warpwise emulator (discrete)",
        memory_divisor: 1,
        threads_per_multiprocessor: 1024,
        multiprocessors: 8,
        capability: (7, 5),
        kilohertz: 1_500_000,
        integrated: false,
    },
    Model {
        name: "Warpwise emulator (integrated)",
        memory_divisor: 4,
        threads_per_multiprocessor: 1536,
        multiprocessors: 2,
        capability: (8, 7),
        kilohertz: 900_000,
        integrated: true,
    },
];

impl Model {
    /// By its number, which may be newer than `cust`'s enum.
    pub fn numbered_attribute(&self, number: u32) -> Result<i32> {
        const KNOWN: u32 = CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX as u32;
        match number {
            // SAFETY: the enum is 32 bits wide, and has all these values.
            1..KNOWN => Ok(self.attribute(unsafe { transmute::<u32, CUdevice_attribute>(number) })),
            KNOWN..=LAST_ATTRIBUTE => Ok(0),
            _ => Err(Failure::invalid_value(format!(
                "there is no attribute {number}"
            ))),
        }
    }

    /// How many such blocks fit one multiprocessor. Registers set no limit: PTX has any number.
    pub fn resident_blocks(&self, threads: u32, shared_bytes: u32) -> u32 {
        let by_threads: u32 = self.threads_per_multiprocessor / threads.max(1).next_multiple_of(32);
        let by_memory: u32 = SHARED_PER_MULTIPROCESSOR / shared_bytes.max(1);
        by_threads.min(by_memory).min(MAX_BLOCKS_PER_MULTIPROCESSOR)
    }

    pub fn attribute(&self, attribute: CUdevice_attribute) -> i32 {
        use CUdevice_attribute::*;
        let value = match attribute {
            CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK => MAX_THREADS_PER_BLOCK,
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X => MAX_BLOCK[0],
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y => MAX_BLOCK[1],
            CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z => MAX_BLOCK[2],
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X => MAX_GRID[0],
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y => MAX_GRID[1],
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z => MAX_GRID[2],
            CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK => MAX_SHARED_PER_BLOCK,
            CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN => MAX_SHARED_ON_REQUEST,
            CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY
            | CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK
            | CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR => 65_536,
            CU_DEVICE_ATTRIBUTE_WARP_SIZE => 32,
            CU_DEVICE_ATTRIBUTE_MAX_PITCH => i32::MAX as u32,
            CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY
            | CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH
            | CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING
            | CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY
            | CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS
            | CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED
            | CU_DEVICE_ATTRIBUTE_GPU_OVERLAP
            | CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT
            | CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS => 1,
            CU_DEVICE_ATTRIBUTE_CLOCK_RATE => self.kilohertz,
            CU_DEVICE_ATTRIBUTE_INTEGRATED => self.integrated.into(),
            CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR => self.capability.0,
            CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR => self.capability.1,
            CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT => self.multiprocessors,
            CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR => self.threads_per_multiprocessor,
            CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR => MAX_BLOCKS_PER_MULTIPROCESSOR,
            CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR => SHARED_PER_MULTIPROCESSOR,
            // But for textures, the rest describe what the emulator lacks: caches, a bus, memory pools.
            _ => texture_limits::attribute(attribute).unwrap_or(0),
        };
        value as i32
    }
}
