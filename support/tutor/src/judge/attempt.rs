//! One launch of a case, and what came of it.

use anyhow::{Error, Result};
use warpwise::internal::Watched;
use warpwise::{Gpu, Kernels, Launch};

use super::memory::Memory;
use crate::case::Case;
use crate::course::Exercise;

pub struct Attempt {
    pub watched: Watched,
    /// The first wrong element, in words. Nothing is compared after a fault.
    pub wrong: Option<String>,
}

impl Attempt {
    /// The inner error says why the launch was refused.
    pub(super) fn make(
        gpu: &Gpu,
        kernels: &Kernels,
        kernel: &str,
        case: &Case,
    ) -> Result<Result<Self, String>> {
        let memory: Memory = Memory::fill(gpu, &case.parameters)?;
        let [grid, block] = [case.grid, case.block].map(<(u32, u32, u32)>::from);
        let launch: Launch = kernels.launch(grid, block).shared_bytes(case.shared_bytes);
        // SAFETY: the kernel is given no memory of the host's.
        let watched: Watched = match unsafe { gpu.watch(launch, kernel, &memory.arguments) } {
            Err(warpwise::Error::Refused(why)) => return Ok(Err(why)),
            other => other?,
        };
        let wrong: Option<String> = match watched.fault {
            None => memory.first_wrong()?,
            Some(_) => None,
        };
        Ok(Ok(Self { watched, wrong }))
    }
}

/// For measuring the checker: every case, on any device, as far as the first fault.
pub fn attempt_all(gpu: &Gpu, kernels: &Kernels, exercise: &Exercise) -> Result<Vec<Attempt>> {
    let mut attempts: Vec<Attempt> = Vec::new();
    for case in (exercise.cases)() {
        let attempt: Attempt =
            Attempt::make(gpu, kernels, exercise.kernel, &case)?.map_err(Error::msg)?;
        let has_faulted: bool = attempt.watched.fault.is_some();
        attempts.push(attempt);
        if has_faulted {
            break;
        }
    }
    Ok(attempts)
}
