//! What all the workers of one launch share.

mod limits;

pub use limits::over_budget;

use std::sync::atomic::AtomicU64;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::lanes::{LANES, Row};
use crate::memory::{Buffer, GlobalMemory, Heap, Texture, param_address};
use crate::program::{Pc, Program};
use crate::trace::Recorder;
use crate::{Budgets, Finding, FindingKind, Label, Launch, Space, Thread};

/// The error stops the kernel.
pub type Run<T = ()> = Result<T, Box<Finding>>;

/// The parts of a device that a launch uses.
#[derive(Clone, Copy)]
pub struct DeviceView<'a> {
    pub budgets: &'a Budgets,
    pub memory: &'a GlobalMemory,
    pub textures: &'a FxHashMap<u64, Texture>,
    pub heap: Option<&'a (u64, Mutex<Heap>)>,
    pub cores: usize,
    /// Where a cooperative launch keeps the barrier of its grid, or else 0.
    pub grid_workspace: u64,
    pub records_reach: bool,
    pub recorder: Option<&'a Recorder>,
}

pub struct Job<'a> {
    pub device: DeviceView<'a>,
    pub program: &'a Program,
    pub launch: &'a Launch<'a>,
    pub params: Vec<Buffer>,
    pub blocks: u64,
    /// In each block.
    pub threads: u32,
    /// `threadIdx`, by warp and axis.
    pub thread_indices: Vec<[Row; 3]>,
    pub workers: usize,
    pub next_block: AtomicU64,
    /// The lowest block that has faulted. Those above it are abandoned and those below go on, so
    /// the same fault is reported however the workers were timed.
    pub first_faulty_block: AtomicU64,
    pub blocks_done: AtomicU64,
    pub instructions: AtomicU64,
    pub printed_bytes: AtomicU64,
    /// Memory is kept in 32-bit words, so a 64-bit atomic access to global memory takes this.
    wide_lock: Mutex<()>,
}

impl<'a> Job<'a> {
    pub fn new(device: DeviceView<'a>, program: &'a Program, launch: &'a Launch<'a>) -> Run<Self> {
        if let Some(message) = limits::misfit(program, launch) {
            let cure = "change the launch to fit the kernel and the limits";
            return Err(Finding::new(FindingKind::InvalidLaunch, message, cure).into());
        }
        let blocks = launch.grid.map(u64::from).iter().product();
        let threads: u32 = launch.block.iter().product();
        let indices = |warp: u32| {
            let index =
                |lane| unflatten(u64::from(warp) * LANES as u64 + lane as u64, launch.block);
            [0, 1, 2].map(|axis| Row::from_fn(|lane| index(lane)[axis].into()))
        };
        let workers = match device.budgets.workers {
            // The checker's report must not depend on timing.
            _ if launch.tools.check => 1,
            0 => device.cores,
            workers => workers,
        };
        let job = Self {
            device,
            program,
            launch,
            params: launch
                .params
                .iter()
                .enumerate()
                .flat_map(param_buffer)
                .collect(),
            blocks,
            threads,
            thread_indices: (0..threads.div_ceil(LANES as u32)).map(indices).collect(),
            workers: blocks.min(workers as u64) as usize,
            next_block: AtomicU64::new(0),
            first_faulty_block: AtomicU64::new(u64::MAX),
            blocks_done: AtomicU64::new(0),
            instructions: AtomicU64::new(0),
            printed_bytes: AtomicU64::new(0),
            wide_lock: Mutex::new(()),
        };
        let kernel = &program.kernel;
        job.check_stack(kernel.registers, kernel.local_bytes.into())?;
        job.check_launch_instructions(blocks.saturating_mul(job.setup_instructions()))?;
        Ok(job)
    }

    /// What starting a block costs, in instructions that would take about as long.
    pub fn setup_instructions(&self) -> u64 {
        let kernel = &self.program.kernel;
        let rows = kernel.registers + kernel.local_bytes / 8;
        let warps = self.thread_indices.len() as u64;
        warps * u64::from(4 + rows / 4) + shared_bytes(self.program, self.launch) / 256
    }

    /// `thread` counts within the block, as `block` does within the grid.
    pub fn label(&self, block: u64, thread: u32, pc: Pc, action: impl Into<String>) -> Label {
        Label {
            location: self.program.origins[pc as usize].location.clone(),
            thread: Thread {
                block: unflatten(block, self.launch.grid),
                index: unflatten(thread.into(), self.launch.block),
                dimensions: [self.launch.grid, self.launch.block].map(dimensions),
            },
            action: action.into(),
        }
    }

    /// The size of one element of an access, which a compiler may have widened to several.
    pub fn element_bytes(&self, pc: Pc, access_bytes: u32) -> u32 {
        access_bytes / u32::from(self.program.origins[pc as usize].vector_length)
    }

    pub fn heap(&self) -> Option<MutexGuard<'a, Heap>> {
        let (_, heap) = self.device.heap?;
        Some(heap.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn is_heap(&self, buffer: &Buffer) -> bool {
        self.device
            .heap
            .is_some_and(|(base, _)| *base == buffer.base())
    }

    pub fn lock_wide(&self) -> MutexGuard<'_, ()> {
        self.wide_lock
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn unflatten(number: u64, [width, height, _]: [u32; 3]) -> [u32; 3] {
    let (width, height) = (u64::from(width), u64::from(height));
    [
        number % width,
        number / width % height,
        number / width / height,
    ]
    .map(|index| index as u32)
}

fn dimensions(shape: [u32; 3]) -> usize {
    1 + shape.iter().rposition(|&size: &u32| size > 1).unwrap_or(0)
}

fn param_buffer((position, bytes): (usize, &Vec<u8>)) -> Option<Buffer> {
    let mut buffer = Buffer::new(
        Space::Param,
        param_address(position),
        bytes.len() as u64,
        false,
    )?;
    buffer.name = Some(format!("parameter {}", position + 1));
    buffer.write_bytes(0, bytes);
    Some(buffer)
}

fn shared_bytes(program: &Program, launch: &Launch) -> u64 {
    u64::from(program.static_shared_bytes()) + u64::from(launch.dynamic_shared_bytes)
}
