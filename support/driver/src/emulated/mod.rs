//! The driver's side of the emulator: devices, contexts, streams and host memory, as the CUDA
//! Driver API manual describes them. `warpwise-emulator` runs the kernels.

mod arrays;
mod audit;
mod context;
mod events;
mod fill;
mod handles;
mod image;
mod launch;
mod memory;
mod mirrors;
mod models;
mod modules;
mod observer;
mod order;
mod pinned;
mod primary;
mod queue;
mod rows;
mod slices;
mod texture_limits;
mod textures;
mod tracer;
mod transfer;

use std::collections::HashMap;
use std::rc::Rc;

use cust_raw::{CUdevice, CUresult};
use warpwise_emulator::Budgets;

pub use arrays::{Array, ArrayShape};
pub use audit::Verdict;
pub use context::Context;
pub use fill::Fill;
pub use launch::Shape;
pub use memory::Kind;
pub use models::{DRIVER_VERSION, Model};
pub use modules::Function;
pub use observer::{Observations, Observer};
pub use order::Clock;
pub use rows::{Rows, Side};
pub use slices::Slices;
pub use textures::{Resource, Sampler};
pub use tracer::Tracer;
pub use transfer::Transfer;

use crate::failure::{Failure, Result};
use crate::host::{Call, Host};
use models::MODELS;
use primary::Primary;

pub struct Emulator {
    budgets: Budgets,
    host: Rc<dyn Host>,
    initialised: bool,
    is_audited: bool,
    primaries: [Primary; MODELS.len()],
    /// Each thread's stack of current contexts.
    current: HashMap<u64, Vec<CUdevice>>,
    pub observer: Observer,
    /// The call that is being made, and the thread that makes it.
    pub call: Call,
    pub thread: u64,
}

impl Emulator {
    pub fn new(budgets: Budgets, host: Rc<dyn Host>) -> Self {
        Self {
            budgets,
            host,
            initialised: false,
            is_audited: false,
            primaries: Default::default(),
            current: HashMap::new(),
            observer: Observer::default(),
            call: Call::default(),
            thread: 0,
        }
    }

    /// For a whole program, whose calls are looked at too. It has one device, since the addresses
    /// of two would be the same.
    pub fn audited(budgets: Budgets, host: Rc<dyn Host>) -> Self {
        Self {
            is_audited: true,
            ..Self::new(budgets, host)
        }
    }

    pub fn host(&self) -> &Rc<dyn Host> {
        &self.host
    }

    pub fn init(&mut self, flags: u32) -> Result {
        if flags != 0 {
            return Err(Failure::invalid_value("the flags of cuInit must be 0"));
        }
        self.initialised = true;
        Ok(())
    }

    pub fn models(&self) -> Result<&'static [Model]> {
        match (self.initialised, self.is_audited) {
            (false, _) => Err(Failure::new(
                CUresult::CUDA_ERROR_NOT_INITIALIZED,
                "call cuInit first",
            )),
            (true, true) => Ok(&MODELS[..1]),
            (true, false) => Ok(&MODELS),
        }
    }

    pub fn model(&self, device: CUdevice) -> Result<&'static Model> {
        let models: &[Model] = self.models()?;
        models.get(device as usize).ok_or_else(|| {
            let count: usize = models.len();
            let reason: String = format!("there is no device {device}: the emulator has {count}");
            Failure::new(CUresult::CUDA_ERROR_INVALID_DEVICE, reason)
        })
    }

    pub fn memory_bytes(&self, device: CUdevice) -> Result<u64> {
        Ok(self.budgets.memory_bytes / self.model(device)?.memory_divisor)
    }
}
