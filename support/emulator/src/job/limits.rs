//! The limits and budgets that a launch must keep to.

use super::{Job, Run, shared_bytes};
use crate::FindingKind::{Hang, OverBudget};
use crate::memory::MAX_SHARED_BYTES;
use crate::program::Program;
use crate::{Finding, Launch};

const MAX_THREADS: u32 = 1024;
const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
const MAX_PARAM_BYTES: usize = 32764;

pub fn over_budget(message: String, cure: &str, budget: &str) -> Finding {
    Finding::new(
        OverBudget,
        message,
        format!("{cure}, or raise the budget `{budget}`"),
    )
}

impl Job<'_> {
    pub fn check_stack(&self, registers: u32, local_bytes: u64) -> Run {
        let budget = self.device.budgets.stack_bytes.min(u32::MAX.into());
        if 8 * u64::from(registers) + local_bytes <= budget {
            return Ok(());
        }
        let message =
            format!("a thread needs more than {budget} bytes of registers and local memory");
        Err(over_budget(
            message,
            "recurse less deeply or use smaller local arrays",
            "stack_bytes",
        )
        .into())
    }

    pub fn check_resident(&self, bytes: u64) -> Run {
        let budget = self.device.budgets.resident_bytes;
        if bytes <= budget {
            return Ok(());
        }
        let message = format!("the blocks that wait for others need more than {budget} bytes");
        Err(over_budget(message, "launch fewer blocks", "resident_bytes").into())
    }

    pub fn check_launch_instructions(&self, instructions: u64) -> Run {
        let budget = self.device.budgets.launch_instructions;
        if instructions <= budget {
            return Ok(());
        }
        let message = format!("the launch takes more than {budget} warp instructions");
        let cure = "launch less work, or raise the budget `launch_instructions`";
        Err(Finding::new(Hang, message, cure).into())
    }
}

/// Why the launch cannot run, if it cannot.
pub fn misfit(program: &Program, launch: &Launch) -> Option<String> {
    for (what, sizes, limits) in [
        ("grid", launch.grid, MAX_GRID),
        ("block", launch.block, MAX_BLOCK),
    ] {
        for ((axis, size), limit) in "xyz".chars().zip(sizes).zip(limits) {
            if !(1..=limit).contains(&size) {
                return Some(format!(
                    "the {what} is {size} long in {axis}, not 1 to {limit}"
                ));
            }
        }
    }
    let signature = &program.signature;
    let threads: u32 = launch.block.iter().product();
    let limit = signature
        .max_threads
        .map_or(MAX_THREADS, |own| own.min(MAX_THREADS));
    let shared = shared_bytes(program, launch);
    let (given, wanted) = (launch.params.len(), signature.params.len());
    if threads > limit {
        return Some(format!(
            "a block has {threads} threads; the limit is {limit}"
        ));
    } else if shared > MAX_SHARED_BYTES {
        return Some(format!(
            "a block needs {shared} shared bytes; the limit is {MAX_SHARED_BYTES}"
        ));
    } else if given != wanted {
        return Some(format!(
            "`{}` takes {wanted} parameters, not {given}",
            signature.name
        ));
    } else if launch.params.iter().map(Vec::len).sum::<usize>() > MAX_PARAM_BYTES {
        return Some(format!("the parameters exceed {MAX_PARAM_BYTES} bytes"));
    }
    let mut params = (1..).zip(launch.params.iter().zip(&signature.params));
    let (number, (given, wanted)) =
        params.find(|(_, (given, wanted))| given.len() != wanted.size)?;
    Some(format!(
        "parameter {number} takes {} bytes, not {}",
        wanted.size,
        given.len()
    ))
}
