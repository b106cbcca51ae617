//! Choosing the device, when some options make sense only on the emulator.

use anyhow::Result;
use warpwise_emulator::{Budgets, Tools};

use crate::cli::DeviceArguments;
use warpwise::Gpu;
use warpwise_harness::device::Device;
use warpwise_harness::error::bad_input;
use warpwise_nvidia::DeviceChoice;

/// With a tool or a budget, `auto` means the emulator. `budgets` are the command's defaults.
pub fn open(
    arguments: &DeviceArguments,
    tools: Tools,
    traces: bool,
    budgets: Budgets,
) -> Result<(Device, Gpu)> {
    let (choice, budgets): (DeviceChoice, Budgets) = choose(arguments, tools, traces, budgets)?;
    Device::find(choice, budgets, tools)
}

pub fn choose(
    arguments: &DeviceArguments,
    tools: Tools,
    traces: bool,
    mut budgets: Budgets,
) -> Result<(DeviceChoice, Budgets)> {
    for budget in &arguments.budget {
        budget.apply_to(&mut budgets);
    }
    if tools.profile {
        // Blocks that wait for each other would otherwise count differently each time.
        budgets.workers = 1;
    }
    let needs = [
        (tools.check, "checking"),
        (tools.profile, "profiling"),
        (traces, "tracing"),
        (!arguments.budget.is_empty(), "--budget"),
    ];
    match (arguments.device, needs.iter().find(|(wanted, _)| *wanted)) {
        (choice, None) => Ok((choice, budgets)),
        (DeviceChoice::Gpu(number), Some((_, what))) => Err(bad_input!(
            "{what} needs the emulator, so it cannot go with --device {number}"
        )),
        (_, Some(_)) => Ok((DeviceChoice::Emulator, budgets)),
    }
}
