//! The device that a command runs on.

use anyhow::{Error, Result, anyhow};
use cust::error::CudaError;
use warpwise::Gpu;
use warpwise_emulator::{Budgets, Tools};
use warpwise_nvidia::DeviceChoice;

use crate::error::bad_input;

/// A fault or a reset ruins a context, so each lesson opens the device afresh.
pub struct Device {
    /// The GPU's model, or "emulator".
    pub name: String,
    pub tools: Tools,
    /// Never `Auto`, so that a warning about the driver comes only once.
    choice: DeviceChoice,
    budgets: Budgets,
}

impl Device {
    /// `budgets` and `tools` count only if the choice falls on the emulator.
    pub fn find(choice: DeviceChoice, budgets: Budgets, tools: Tools) -> Result<(Self, Gpu)> {
        let gpu: Gpu = Gpu::choose(choice, budgets.clone()).map_err(|why| explain(why.into()))?;
        gpu.driver().use_tools(tools);
        let device: Self = Self {
            name: gpu.name().to_owned(),
            tools,
            choice: match choice {
                _ if gpu.is_emulated() => DeviceChoice::Emulator,
                DeviceChoice::Auto => DeviceChoice::Gpu(0),
                chosen => chosen,
            },
            budgets,
        };
        Ok((device, gpu))
    }

    pub fn open(&self) -> Result<Gpu> {
        Ok(Self::find(self.choice, self.budgets.clone(), self.tools)?.1)
    }

    pub fn is_emulated(&self) -> bool {
        self.choice == DeviceChoice::Emulator
    }
}

/// Puts the driver's own reason in the place of a bare `cust` error code, and makes bad input of what
/// the device cannot take. The device must still be open.
pub fn explain(error: Error) -> Error {
    let is_from_device = |cause: &(dyn std::error::Error + 'static)| {
        cause.is::<CudaError>() || cause.is::<warpwise::Error>()
    };
    let contexts = error.chain().take_while(|&cause| !is_from_device(cause));
    let contexts: String = contexts.map(|context| format!("{context}: ")).collect();
    let bare: Option<warpwise::Error> = error.downcast_ref::<CudaError>().map(|&code| code.into());
    match bare.as_ref().or(error.downcast_ref()) {
        None => error,
        Some(warpwise::Error::Refused(why)) => bad_input!("{contexts}{why}"),
        Some(
            why @ warpwise::Error::Driver {
                code: CudaError::OutOfMemory,
                ..
            },
        ) => bad_input!(
            "{contexts}this size does not fit the device: {why}{}",
            budget_advice(&why.to_string())
        ),
        Some(why) => anyhow!("{contexts}{why}"),
    }
}

/// Raising the budget is no help on a GPU, or where the host has no room.
fn budget_advice(reason: &str) -> &'static str {
    match reason.contains("the budget") {
        true => " (see --budget memory_bytes=N)",
        false => "",
    }
}
