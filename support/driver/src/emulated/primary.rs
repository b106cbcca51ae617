//! Making contexts, and choosing the current one. A device has only its primary context, so all
//! that a program creates on it are that one.

use std::rc::Rc;

use cust_raw::{CUdevice, CUresult};
use warpwise_emulator::Budgets;

use super::{Context, Emulator, Observer};
use crate::failure::{Failure, Result};

/// A device's one context, which lasts while anyone retains it.
#[derive(Default)]
pub struct Primary {
    retained: u32,
    flags: u32,
    pub context: Option<Context>,
}

impl Emulator {
    fn primary(&mut self, device: CUdevice) -> Result<&mut Primary> {
        self.model(device)?;
        Ok(&mut self.primaries[device as usize])
    }

    pub fn retain(&mut self, device: CUdevice) -> Result<u64> {
        let budgets: Budgets = Budgets {
            memory_bytes: self.memory_bytes(device)?,
            ..self.budgets.clone()
        };
        let primary: &mut Primary = &mut self.primaries[device as usize];
        primary.retained += 1;
        (primary.context)
            .get_or_insert_with(|| Context::new(budgets, Rc::clone(&self.host), self.is_audited));
        Ok(handle_of(device))
    }

    pub fn release(&mut self, device: CUdevice) -> Result {
        let primary: &mut Primary = self.primary(device)?;
        primary.retained = primary.retained.checked_sub(1).ok_or_else(no_context)?;
        if primary.retained == 0 {
            if let Some(context) = &self.primaries[device as usize].context {
                context.note_leaks(&mut self.observer);
            }
            self.reset(device)?;
        }
        Ok(())
    }

    /// Destroys the context with all that it holds. Retaining it again makes a new one.
    pub fn reset(&mut self, device: CUdevice) -> Result {
        if let Some(mut context) = self.primary(device)?.context.take() {
            // Queued kernels still run and print. Their faults end with the context.
            _ = context.wait_for(&context.order.everything(), &mut self.observer);
            context.note_short_copies(&mut self.observer);
        }
        Ok(())
    }

    pub fn create_context(&mut self, device: CUdevice, flags: u32) -> Result<u64> {
        self.set_flags(device, flags)?;
        let context: u64 = self.retain(device)?;
        self.push_current(context).map(|()| context)
    }

    pub fn destroy_context(&mut self, context: u64) -> Result {
        if self.current_handle() == context {
            self.pop_current()?;
        }
        self.release(self.device_of(context)?)
    }

    pub fn set_flags(&mut self, device: CUdevice, flags: u32) -> Result {
        self.primary(device)?.flags = flags;
        Ok(())
    }

    /// The primary context's flags, and whether it exists.
    pub fn state(&mut self, device: CUdevice) -> Result<(u32, bool)> {
        let primary: &mut Primary = self.primary(device)?;
        Ok((primary.flags, primary.context.is_some()))
    }

    fn device_of(&self, context: u64) -> Result<CUdevice> {
        let mut devices = 0..self.models()?.len() as CUdevice;
        (devices.find(|&device: &CUdevice| handle_of(device) == context)).ok_or_else(no_context)
    }

    pub fn push_current(&mut self, context: u64) -> Result {
        let device: CUdevice = self.device_of(context)?;
        self.current.entry(self.thread).or_default().push(device);
        Ok(())
    }

    pub fn pop_current(&mut self) -> Result<u64> {
        let device: Option<CUdevice> = self.current.get_mut(&self.thread).and_then(Vec::pop);
        device.map(handle_of).ok_or_else(no_context)
    }

    pub fn set_current(&mut self, context: u64) -> Result {
        self.models()?;
        let device: Option<CUdevice> = match context {
            0 => None,
            _ => Some(self.device_of(context)?),
        };
        let stack: &mut Vec<CUdevice> = self.current.entry(self.thread).or_default();
        stack.pop();
        stack.extend(device);
        Ok(())
    }

    pub fn current_handle(&self) -> u64 {
        self.current_device().map_or(0, handle_of)
    }

    pub fn current_device(&self) -> Result<CUdevice> {
        self.models()?;
        let stack: Option<&Vec<CUdevice>> = self.current.get(&self.thread);
        (stack.and_then(|stack: &Vec<CUdevice>| stack.last().copied())).ok_or_else(no_context)
    }

    /// The current context, unless a wait has met a kernel's fault: that error sticks, as on a GPU.
    pub(super) fn context_and_observer(&mut self) -> Result<(&mut Context, &mut Observer)> {
        let primary: &mut Primary = &mut self.primaries[self.current_device()? as usize];
        let context: &mut Context = primary.context.as_mut().ok_or_else(|| {
            let reason: &str = "the current context has been reset or released";
            Failure::new(CUresult::CUDA_ERROR_CONTEXT_IS_DESTROYED, reason)
        })?;
        match &context.fault {
            Some(fault) if context.has_shown_fault => Err(fault.clone()),
            _ => Ok((context, &mut self.observer)),
        }
    }

    pub fn context(&mut self) -> Result<&mut Context> {
        Ok(self.context_and_observer()?.0)
    }
}

fn handle_of(device: CUdevice) -> u64 {
    device as u64 + 1
}

fn no_context() -> Failure {
    let reason: &str = "there is no current context";
    Failure::new(CUresult::CUDA_ERROR_INVALID_CONTEXT, reason)
}
