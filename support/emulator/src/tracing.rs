//! Running a launch for its trace.

use std::sync::{Mutex, PoisonError};

use crate::job::DeviceView;
use crate::memory::{GlobalMemory, Heap};
use crate::program::Program;
use crate::trace::{Plan, Recorder, Trace};
use crate::{Finding, Launch, Outcome, machine};

/// Which steps a finding speaks of is known only afterwards. If they were not recorded, the launch
/// runs again on a copy of the memory: under the checker, it does the same each time.
pub fn run(device: DeviceView, program: &Program, launch: &Launch, plan: &Plan) -> Outcome {
    let sides = launch.grid.into_iter().chain(launch.block);
    let threads: u64 = sides.map(u64::from).fold(1, u64::saturating_mul);
    let mut launch: Launch = *launch;
    launch.tools.check |= threads <= Plan::CHECKED_THREADS;
    let copy: Option<GlobalMemory> = launch
        .tools
        .check
        .then(|| device.memory.duplicate())
        .flatten();
    let heap: Option<(u64, Mutex<Heap>)> = device.heap.map(|(base, heap): &(u64, Mutex<Heap>)| {
        (
            *base,
            heap.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .clone()
                .into(),
        )
    });

    let shapes: [[u32; 3]; 2] = [launch.grid, launch.block];
    let mut recorder: Recorder = Recorder::new(plan, shapes, &[]);
    let watched: DeviceView = DeviceView {
        recorder: Some(&recorder),
        ..device
    };
    let mut outcome: Outcome = machine::run(watched, program, &launch);

    let findings: Vec<&Finding> = outcome.fault.iter().chain(&outcome.findings).collect();
    if let Some(memory) = &copy
        && findings
            .iter()
            .any(|finding: &&Finding| recorder.may_lack(finding))
    {
        recorder = Recorder::new(plan, shapes, &findings);
        let again: DeviceView = DeviceView {
            memory,
            heap: heap.as_ref(),
            recorder: Some(&recorder),
            ..device
        };
        machine::run(again, program, &launch);
    }
    outcome.trace = Some(Trace {
        kernel: program.signature.name.clone(),
        was_checked: launch.tools.check,
        printed: outcome.printed.clone(),
        ..recorder.finish(launch.params, outcome.fault.as_ref(), &outcome.findings)
    });
    outcome
}
