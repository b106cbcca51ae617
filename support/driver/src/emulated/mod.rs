//! The driver's side of the emulator: devices, contexts, streams and host memory, as the CUDA
//! Driver API manual describes them. `warpwise-emulator` runs the kernels.

mod context;
mod handles;
mod launch;
mod memory;
mod models;
mod modules;
mod pinned;
mod queue;
mod textures;
mod transfer;

use std::ptr;

use cust_raw::{CUcontext, CUdevice, CUresult};
use warpwise_emulator::Budgets;

pub use launch::{Observations, Shape};
pub use models::{DRIVER_VERSION, MODELS, model};
pub use transfer::Transfer;

use crate::failure::{Failure, Result};
use context::Context;
use launch::Observer;

/// A device's one context, which lasts while anyone retains it.
#[derive(Default)]
struct Primary {
    retained: u32,
    flags: u32,
    context: Option<Context>,
}

pub struct Emulator {
    budgets: Budgets,
    initialised: bool,
    primaries: [Primary; MODELS.len()],
    current: Option<CUdevice>,
    pub observer: Observer,
}

impl Emulator {
    pub fn new(budgets: Budgets) -> Self {
        Self {
            budgets,
            initialised: false,
            primaries: Default::default(),
            current: None,
            observer: Observer::default(),
        }
    }

    pub fn init(&mut self, flags: u32) -> Result {
        if flags != 0 {
            return Err(Failure::invalid_value("the flags of cuInit must be 0"));
        }
        self.initialised = true;
        Ok(())
    }

    pub fn require_init(&self) -> Result {
        let failure = || Failure::new(CUresult::CUDA_ERROR_NOT_INITIALIZED, "call cuInit first");
        self.initialised.then_some(()).ok_or_else(failure)
    }

    pub fn memory_bytes(&self, device: CUdevice) -> Result<u64> {
        self.require_init()?;
        Ok(self.budgets.memory_bytes / model(device)?.memory_divisor)
    }

    fn primary(&mut self, device: CUdevice) -> Result<&mut Primary> {
        self.require_init()?;
        model(device)?;
        Ok(&mut self.primaries[device as usize])
    }

    pub fn retain(&mut self, device: CUdevice) -> Result<CUcontext> {
        let mut budgets = self.budgets.clone();
        budgets.memory_bytes = self.memory_bytes(device)?;
        let primary = self.primary(device)?;
        primary.retained += 1;
        primary.context.get_or_insert_with(|| Context::new(budgets));
        Ok(handle_of(device))
    }

    pub fn release(&mut self, device: CUdevice) -> Result {
        let primary = self.primary(device)?;
        primary.retained = primary.retained.checked_sub(1).ok_or_else(no_context)?;
        if primary.retained == 0 {
            self.reset(device)?;
        }
        Ok(())
    }

    /// Destroys the context with all that it holds. Retaining it again makes a new one.
    pub fn reset(&mut self, device: CUdevice) -> Result {
        if let Some(mut context) = self.primary(device)?.context.take() {
            // Queued kernels still run and print. Their faults end with the context.
            _ = context.drain(&mut self.observer);
        }
        Ok(())
    }

    pub fn set_flags(&mut self, device: CUdevice, flags: u32) -> Result {
        self.primary(device)?.flags = flags;
        Ok(())
    }

    /// The primary context's flags, and whether it exists.
    pub fn state(&mut self, device: CUdevice) -> Result<(u32, bool)> {
        let primary = self.primary(device)?;
        Ok((primary.flags, primary.context.is_some()))
    }

    pub fn set_current(&mut self, context: CUcontext) -> Result {
        self.require_init()?;
        let device = (0..MODELS.len() as CUdevice).find(|&device| handle_of(device) == context);
        if device.is_none() && !context.is_null() {
            return Err(no_context());
        }
        self.current = device;
        Ok(())
    }

    pub fn current_handle(&self) -> CUcontext {
        self.current.map_or(ptr::null_mut(), handle_of)
    }

    pub fn current_device(&self) -> Result<CUdevice> {
        self.require_init()?;
        self.current.ok_or_else(no_context)
    }

    /// The current context, unless a kernel has faulted in it: that error sticks, as on a GPU.
    fn context_and_observer(&mut self) -> Result<(&mut Context, &mut Observer)> {
        let primary = &mut self.primaries[self.current_device()? as usize];
        let context = primary.context.as_mut().ok_or_else(|| {
            let reason = "the current context has been reset or released";
            Failure::new(CUresult::CUDA_ERROR_CONTEXT_IS_DESTROYED, reason)
        })?;
        match &context.fault {
            Some(fault) => Err(fault.clone()),
            None => Ok((context, &mut self.observer)),
        }
    }

    pub fn context(&mut self) -> Result<&mut Context> {
        Ok(self.context_and_observer()?.0)
    }

    /// The current context, once it has done all its queued work.
    pub fn idle_context(&mut self) -> Result<&mut Context> {
        self.synchronize()?;
        self.context()
    }
}

fn handle_of(device: CUdevice) -> CUcontext {
    ptr::without_provenance_mut(device as usize + 1)
}

fn no_context() -> Failure {
    Failure::new(
        CUresult::CUDA_ERROR_INVALID_CONTEXT,
        "there is no current context",
    )
}
