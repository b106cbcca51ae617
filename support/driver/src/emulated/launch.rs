//! Running a kernel.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use cust_raw::CUresult;
use warpwise_emulator::{Budgets, Finding, FindingKind, Launch, Outcome, Reach, Tools};

use super::models::{MAX_BLOCK, MAX_GRID};
use super::queue::Task;
use super::{Context, Emulator, Function, Observer, Tracer};
use crate::failure::{Blame, Failure, Result};
use crate::host::{Call, Host};

/// Starting threads for a launch that takes less would cost more than it gains.
const BRIEF: Duration = Duration::from_micros(500);

#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// Whether its blocks may wait for each other.
    pub is_cooperative: bool,
}

impl Shape {
    /// Whether any kernel could be launched so, leaving shared memory aside.
    pub fn fits_device(&self) -> bool {
        self.misfit(MAX_BLOCK[0], u32::MAX).is_none()
    }

    fn misfit(&self, max_threads: u32, max_shared: u32) -> Option<String> {
        let Self {
            grid,
            block,
            dynamic_shared_bytes: shared,
            ..
        }: Self = *self;
        let within = |sizes: [u32; 3], limits: [u32; 3]| {
            (0..3).all(|axis: usize| (1..=limits[axis]).contains(&sizes[axis]))
        };
        let threads: u128 = block.map(u128::from).iter().product();
        let why: String = if threads > max_threads.into() {
            format!("a block of {threads} threads, where {max_threads} is the most,")
        } else if !within(block, MAX_BLOCK) {
            format!("a block of {block:?} threads, where each side is from 1 to {MAX_BLOCK:?},")
        } else if !within(grid, MAX_GRID) {
            format!("a grid of {grid:?} blocks, where each side is from 1 to {MAX_GRID:?},")
        } else if shared > max_shared {
            format!("dynamic shared memory of {shared} bytes, where {max_shared} is the most,")
        } else {
            return None;
        };
        Some(format!("{why} is past the device's limits"))
    }
}

impl Emulator {
    fn require_resident(&mut self, function: u64, shape: Shape) -> Result {
        let (threads, shared): (u32, usize) = (
            shape.block.iter().product(),
            shape.dynamic_shared_bytes as usize,
        );
        let room: u32 = self.resident_blocks(function, threads, shared)?
            * self.model(self.current_device()?)?.multiprocessors;
        let blocks: u64 = shape.grid.map(u64::from).iter().product();
        if blocks <= room.into() {
            return Ok(());
        }
        let finding: Finding = Finding::new(
            FindingKind::InvalidLaunch,
            format!(
                "a cooperative launch has {blocks} blocks, where this device holds {room} at once"
            ),
            "size the grid from the kernel's occupancy and the number of multiprocessors",
        );
        Err(Failure {
            code: CUresult::CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
            ..Failure::mistake(finding)
        })
    }

    /// `params` is the address of a list of pointers, one to each argument.
    pub fn launch(&mut self, handle: u64, shape: Shape, params: u64, stream: u64) -> Result {
        let function: Function = self.context()?.functions.get(handle)?.clone();
        if let Some(why) = shape.misfit(function.max_threads(), function.max_dynamic_shared) {
            let cure: &str = "the kernel does not run: change the launch to fit, with more blocks \
                in place of larger ones";
            return Err(Failure::mistake(Finding::new(
                FindingKind::InvalidLaunch,
                why,
                cure,
            )));
        }
        if shape.is_cooperative {
            self.require_resident(handle, shape)?;
        }
        let mut params: Vec<Vec<u8>> = copy_params(&**self.host(), params, &function)?;
        self.context()?.expose(&mut params)?;

        let name: &String = &function.kernel.signature().name;
        if !self.observer.launched.contains(name) {
            self.observer.launched.push(name.clone());
        }
        let (tools, call): (Tools, Call) = (self.observer.tools, self.call.clone());
        let action = move |context: &mut Context, observer: &mut Observer| {
            context.load_mirrors()?;
            let launch: Launch = Launch {
                grid: shape.grid,
                block: shape.block,
                dynamic_shared_bytes: shape.dynamic_shared_bytes,
                params: &params,
                tools,
                progress: observer.progress.as_deref(),
            };
            context
                .device
                .record_reach(context.looks_for_races(observer));
            let tracer: Option<&mut Tracer> = observer.tracer.as_mut();
            (context.device)
                .trace_next(tracer.and_then(|tracer: &mut Tracer| tracer.plan_next(tools.check)));
            let outcome: Outcome = context.run_kernel(&function, &launch, shape.is_cooperative);
            Ok(context.keep(outcome, &call, observer))
        };
        self.enqueue(stream, Task::Device("launch", Box::new(action)))
            .map(drop)
    }
}

/// A launch returns before its kernel runs, so it keeps copies of the arguments.
fn copy_params(host: &dyn Host, list: u64, function: &Function) -> Result<Vec<Vec<u8>>> {
    let count: usize = function.kernel.signature().params.len();
    let mut copies: Vec<Vec<u8>> = Vec::new();
    if count > 0 {
        let pointers: Cow<[u8]> = host.read(list, 8 * count)?;
        for (&pointer, param) in
            (pointers.as_chunks().0.iter()).zip(&function.kernel.signature().params)
        {
            copies.push(host.read(u64::from_le_bytes(pointer), param.size)?.into());
        }
    }
    Ok(copies)
}

impl Context {
    fn run_kernel(
        &mut self,
        function: &Function,
        launch: &Launch,
        is_cooperative: bool,
    ) -> Outcome {
        let sides = launch.grid.into_iter().chain(launch.block);
        let threads: u64 = sides.map(u64::from).fold(1, u64::saturating_mul);
        let is_brief: bool = threads <= function.brief.get();
        self.device.set_budgets(Budgets {
            workers: if is_brief { 1 } else { self.budgets.workers },
            ..self.budgets.clone()
        });
        let start: Instant = Instant::now();
        let outcome: Outcome = match is_cooperative {
            true => self.device.launch_cooperatively(&function.kernel, launch),
            false => self.device.launch(&function.kernel, launch),
        };
        function
            .brief
            .set(if start.elapsed() < BRIEF { threads } else { 0 });
        outcome
    }

    fn keep(&mut self, outcome: Outcome, call: &Call, observer: &mut Observer) -> Vec<Reach> {
        self.fault = outcome.fault.as_ref().map(as_failure);
        if !outcome.printed.is_empty() {
            self.printed.extend(outcome.printed);
            self.note_printer(call);
        }
        observer.seen.launches += 1;
        if let (Some(tracer), Some(trace)) = (&mut observer.tracer, outcome.trace) {
            observer.seen.trace = tracer.judge(trace).or(observer.seen.trace.take());
        }
        let all: [Vec<Finding>; 2] = [outcome.notes, outcome.findings];
        let all = all.into_iter().flatten().chain(outcome.fault);
        let explained = all.map(|finding: Finding| self.explain(finding, call));
        observer.keep(explained, outcome.profile);
        self.at_home(outcome.reached)
    }
}

fn as_failure(fault: &Finding) -> Failure {
    let code: CUresult = match fault.kind {
        FindingKind::OutOfBounds => CUresult::CUDA_ERROR_ILLEGAL_ADDRESS,
        FindingKind::Misaligned => CUresult::CUDA_ERROR_MISALIGNED_ADDRESS,
        FindingKind::Hang | FindingKind::BarrierDivergence => CUresult::CUDA_ERROR_LAUNCH_TIMEOUT,
        FindingKind::Trap if fault.message.starts_with("the assertion") => {
            CUresult::CUDA_ERROR_ASSERT
        }
        _ => CUresult::CUDA_ERROR_LAUNCH_FAILED,
    };
    Failure::new(code, fault).blaming(Blame::Kernel)
}
