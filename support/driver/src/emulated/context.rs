use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use cust_raw::CUlimit::{
    CU_LIMIT_MALLOC_HEAP_SIZE, CU_LIMIT_PRINTF_FIFO_SIZE, CU_LIMIT_STACK_SIZE,
};
use cust_raw::CUresult;
use warpwise_emulator::{Budgets, Device};

use super::audit::Audit;
use super::events::Event;
use super::handles::Handles;
use super::modules::{Function, Module};
use super::order::Order;
use super::pinned::Pinned;
use super::queue::Work;
use super::{Array, Resource};
use crate::failure::{Failure, Result};
use crate::host::Host;

/// Everything that a program has made on one device.
pub struct Context {
    pub device: Device,
    pub(super) budgets: Budgets,
    pub(super) host: Rc<dyn Host>,
    pub(super) modules: Handles<Module>,
    pub functions: Handles<Function>,
    pub events: Handles<Event>,
    pub arrays: Handles<Array>,
    /// What each texture object was made over.
    pub(super) resources: BTreeMap<u64, Resource>,
    /// By their addresses on the host.
    pub(super) pinned: BTreeMap<u64, Pinned>,
    pub order: Order,
    pub(super) queue: VecDeque<Work>,
    /// What kernels have printed since the last wait.
    pub(super) printed: Vec<u8>,
    pub(super) fault: Option<Failure>,
    pub(super) has_shown_fault: bool,
    pub(super) audit: Option<Audit>,
}

impl Context {
    pub(super) fn new(budgets: Budgets, host: Rc<dyn Host>, is_audited: bool) -> Self {
        Self {
            device: Device::new(budgets.clone()),
            budgets,
            host,
            modules: Handles::of("module"),
            functions: Handles::of("function"),
            events: Handles::of("event"),
            arrays: Handles::of("array"),
            resources: BTreeMap::new(),
            pinned: BTreeMap::new(),
            order: Order::new(),
            queue: VecDeque::new(),
            printed: Vec::new(),
            fault: None,
            has_shown_fault: false,
            audit: is_audited.then(Audit::default),
        }
    }

    /// The budget that stands for one of the driver's limits.
    pub fn limit(&mut self, limit: u32) -> Result<&mut u64> {
        const STACK: u32 = CU_LIMIT_STACK_SIZE as u32;
        const PRINTED: u32 = CU_LIMIT_PRINTF_FIFO_SIZE as u32;
        const HEAP: u32 = CU_LIMIT_MALLOC_HEAP_SIZE as u32;
        match limit {
            STACK => Ok(&mut self.budgets.stack_bytes),
            PRINTED => Ok(&mut self.budgets.printed_bytes),
            HEAP => Ok(&mut self.budgets.heap_bytes),
            _ => Err(Failure::new(
                CUresult::CUDA_ERROR_UNSUPPORTED_LIMIT,
                format!("the emulator has no limit {limit}"),
            )),
        }
    }

    /// Never lowers it: a thread's stack holds its registers too here, and so needs more room.
    pub fn raise_limit(&mut self, limit: u32, value: u64) -> Result {
        let budget: &mut u64 = self.limit(limit)?;
        *budget = value.max(*budget);
        Ok(())
    }
}
