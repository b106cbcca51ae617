//! Running a kernel, and keeping what the emulator saw.

use std::io::{self, Write};

use cust_raw::{CUresult, CUstream};
use warpwise_emulator::{Finding, FindingKind, Launch, Outcome, Profile, Tools};

use super::Emulator;
use super::models::{MAX_BLOCK, MAX_GRID};
use super::modules::Function;
use crate::failure::{Failure, Result};

/// What the emulator saw in one or more launches.
#[derive(Default)]
pub struct Observations {
    /// The checker's findings, and the fault that stopped a kernel, with or without the checker.
    pub findings: Vec<Finding>,
    /// What is only worth a remark.
    pub notes: Vec<Finding>,
    pub profile: Option<Profile>,
}

/// What the program has asked to be told about launches.
#[derive(Default)]
pub struct Observer {
    pub tools: Tools,
    pub seen: Observations,
    /// Each kernel's name once, in the order of their first launches.
    pub launched: Vec<String>,
    pub progress: Option<Box<dyn Fn(u64, u64) + Sync>>,
    /// Where kernels' text goes instead of standard output.
    pub captured: Option<Vec<u8>>,
}

impl Observer {
    fn keep(&mut self, outcome: Outcome) {
        match &mut self.captured {
            Some(text) => text.extend(outcome.printed),
            // A closed pipe loses the text on a GPU too, without failing the launch.
            None => _ = io::stdout().write_all(&outcome.printed),
        }
        let all: [Vec<Finding>; 2] = [outcome.notes, outcome.findings];
        for finding in all.into_iter().flatten().chain(outcome.fault) {
            let list: &mut Vec<Finding> = match finding.kind.is_note() {
                true => &mut self.seen.notes,
                false => &mut self.seen.findings,
            };
            // A kernel that is launched again makes the same mistakes again.
            if !list.contains(&finding) {
                list.push(finding);
            }
        }
        if let Some(profile) = outcome.profile {
            *self.seen.profile.get_or_insert_default() += &profile;
        }
    }
}

pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
}

impl Shape {
    fn fits(&self, function: &Function) -> bool {
        let within = |sizes: [u32; 3], limits: [u32; 3]| {
            (0..3).all(|axis| (1..=limits[axis]).contains(&sizes[axis]))
        };
        within(self.grid, MAX_GRID)
            && within(self.block, MAX_BLOCK)
            && self.block.iter().product::<u32>() <= function.max_threads()
            && self.dynamic_shared_bytes <= function.max_dynamic_shared()
    }
}

impl Emulator {
    pub fn launch(
        &mut self,
        function: Function,
        shape: Shape,
        params: Vec<Vec<u8>>,
        stream: CUstream,
    ) -> Result {
        let Shape {
            grid,
            block,
            dynamic_shared_bytes,
        } = shape;
        if !shape.fits(&function) {
            return Err(Failure::invalid_value(format!(
                "a grid of {grid:?} blocks of {block:?} threads, with {dynamic_shared_bytes} bytes \
                 of dynamic shared memory, is past the device's limits"
            )));
        }
        let name = &function.kernel.signature().name;
        if !self.observer.launched.contains(name) {
            self.observer.launched.push(name.clone());
        }
        let tools = self.observer.tools;
        self.enqueue(stream, move |context, observer| {
            let (params, progress) = (&params[..], observer.progress.as_deref());
            let launch = Launch {
                grid,
                block,
                dynamic_shared_bytes,
                params,
                tools,
                progress,
            };
            let outcome =
                context.touching_anything(|device| Ok(device.launch(&function.kernel, &launch)))?;
            context.fault = outcome.fault.as_ref().map(as_failure);
            observer.keep(outcome);
            context.fault.clone().map_or(Ok(()), Err)
        })
    }
}

fn as_failure(fault: &Finding) -> Failure {
    let code = match fault.kind {
        FindingKind::OutOfBounds => CUresult::CUDA_ERROR_ILLEGAL_ADDRESS,
        FindingKind::Misaligned => CUresult::CUDA_ERROR_MISALIGNED_ADDRESS,
        FindingKind::Hang | FindingKind::BarrierDivergence => CUresult::CUDA_ERROR_LAUNCH_TIMEOUT,
        _ => CUresult::CUDA_ERROR_LAUNCH_FAILED,
    };
    Failure::new(code, fault)
}
