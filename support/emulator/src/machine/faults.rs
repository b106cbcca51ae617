//! Putting into words what stopped a kernel.

use super::block::Block;
use super::route::Intent;
use super::warp::Executor;
use crate::FindingKind::{BarrierDivergence, Hang, Misaligned, OutOfBounds};
use crate::job::{Job, Run};
use crate::lanes::{self, Mask};
use crate::memory::{self, Footprint, SHARED_WINDOW};
use crate::program::Pc;
use crate::registers::Registers;
use crate::{Element, Finding, Label, Space};

/// Addresses below this are taken for a null pointer plus an offset.
const NULL_REACH: u64 = 1 << 24;

fn out_of_time(message: String, budget: &str) -> Finding {
    let cure =
        format!("look for a loop that never ends; if there is none, raise the budget `{budget}`");
    Finding::new(Hang, message, cure)
}

impl Executor<'_, '_> {
    /// Blames the first of `lanes`, at the innermost of its calls that has a source line.
    pub fn label(&self, pc: Pc, lanes: Mask, action: impl Into<String>) -> Label {
        let lane = lanes::first(lanes);
        let (registers, frame): (&Registers, u32) =
            (&self.warp.registers, self.warp.registers.frame);
        let pc: Pc = self.job.program.blamed(registers, (pc, frame), lane);
        self.job
            .label(self.block, self.warp.thread(lane), pc, action)
    }

    pub fn bad_call(&self, pc: Pc, lanes: Mask) -> Finding {
        let message = "a call goes to no function that takes these arguments";
        let cure =
            "check that the function pointer was set, on the device, to a function of this type";
        Finding::new(OutOfBounds, message, cure).with(self.label(pc, lanes, "calls"))
    }

    /// Explains why the one lane of `footprint` has no target.
    pub fn bad_access(&self, intent: Intent, footprint: &Footprint) -> Finding {
        let (address, bytes) = (footprint.first(), footprint.bytes);
        let unit = self.job.element_bytes(intent.pc, bytes);
        let element = memory::nearest_element(self.buffers(Space::of(address)), address, unit);
        let is_freed = self.job.device.memory.was_freed(address);
        let element = element.filter(|_| !is_freed);
        let (kind, (message, cure)) = if footprint.is_aligned
            || element.as_ref().is_some_and(is_outside)
        {
            (
                OutOfBounds,
                self.why_stray(intent, address, element.as_ref()),
            )
        } else {
            let excess = address % u64::from(bytes);
            let message =
                format!("an access of {bytes} bytes starts {excess} past a multiple of {bytes}");
            let cure =
                "round each offset up to the size of its type, or put the widest types first";
            (Misaligned, (message, cure))
        };
        let verb = intent.kind.verb();
        let action = match &element {
            Some(element) => format!("{verb} `{element}`"),
            None if Space::of(address) == Space::Global => {
                format!("{verb} {bytes} bytes at {address:#x}")
            }
            None => format!("{verb} {bytes} bytes"),
        };
        let label = self.label(intent.pc, footprint.lanes, action);
        Finding {
            element,
            stray: Some(address).filter(|_| kind == OutOfBounds),
            ..Finding::new(kind, message, cure).with(label)
        }
    }

    /// A message and a cure.
    fn why_stray(
        &self,
        intent: Intent,
        address: u64,
        element: Option<&Element>,
    ) -> (String, &'static str) {
        let space = Space::of(address);
        let holder = memory::find(self.buffers(space), address);
        let actual = holder.map_or(space, |buffer| buffer.space);
        let (message, cure) = match element {
            _ if !intent.may_reach(actual) => {
                let message = format!(
                    "this instruction cannot be used on {} memory",
                    actual.name()
                );
                return (message, "check which memory the pointer points into");
            }
            _ if holder.is_some_and(|buffer| self.job.is_heap(buffer)) => (
                "an access lies outside everything that `malloc` has handed out",
                "check the size given to `malloc`, and that the memory has not been freed",
            ),
            Some(element) => return self.why_outside(address, element),
            None if space == Space::Local => (
                "an access lies outside the thread's local memory",
                "check the index into the local array",
            ),
            None if address < NULL_REACH => (
                "an access goes through a null pointer",
                "allocate the buffer and pass it to the kernel",
            ),
            None if self.job.device.memory.was_freed(address) => (
                "an access goes to memory that has been freed",
                "keep the buffer until the kernel has finished",
            ),
            None => (
                "an access lies in no device buffer",
                "check the index, and that the pointer is to the device's memory, not the host's",
            ),
        };
        (message.into(), cure)
    }

    fn why_outside(&self, address: u64, element: &Element) -> (String, &'static str) {
        let side = if element.index < 0 {
            "before the start"
        } else {
            "past the end"
        };
        let message = format!(
            "an access lies {side} of `{}`, which has {} in {} memory",
            element.buffer,
            element.extent(),
            element.space.name()
        );
        let variables = self.job.program.shared.iter();
        let nearest =
            variables.min_by_key(|variable| (SHARED_WINDOW + variable.address).abs_diff(address));
        let is_dynamic =
            element.space == Space::Shared && nearest.is_some_and(|v| v.bytes.is_none());
        let cure = match element.index {
            ..0 => "guard the index against falling below zero",
            _ if is_dynamic => {
                "launch with enough dynamic shared memory for all its elements, counted in bytes"
            }
            _ => "guard the access with `index < length`",
        };
        (message, cure)
    }
}

fn is_outside(element: &Element) -> bool {
    !(0..=element.length as i64).contains(&element.index)
}

impl Block {
    pub fn deadlock(&self, job: &Job) -> Finding {
        let message =
            "threads wait for each other at barriers that do not match, so none can go on";
        let cure = "have all threads that a barrier or a mask names reach that same barrier";
        let mut finding = Finding::new(BarrierDivergence, message, cure);
        let mut seen = Vec::new();
        for warp in &self.warps {
            let in_block = warp
                .at_barrier
                .iter()
                .map(|waiter| (waiter.path, "waits for its block"));
            let in_warp = warp
                .at_collective
                .iter()
                .map(|&path| (path, "waits for lanes of its warp"));
            for (path, action) in in_block.chain(in_warp) {
                let lane: usize = lanes::first(path.lanes);
                let pc: Pc = warp.blamed(job.program, path.place, lane);
                if !seen.contains(&pc) {
                    seen.push(pc);
                    finding
                        .labels
                        .push(job.label(self.number, warp.thread(lane), pc, action));
                }
            }
        }
        finding
    }

    pub fn endless_loop(&self, job: &Job) -> Finding {
        let cure =
            "check the loop's condition; a flag that another thread sets must be read atomically";
        self.blame_runner(
            job,
            Finding::new(
                Hang,
                "a loop repeats for ever without changing anything",
                cure,
            ),
            "loops",
        )
    }

    pub fn waits_in_vain(&self, job: &Job) -> Finding {
        let cure = "make sure that some thread sets the value; \
            a block must not wait for a block that may not have started";
        let finding = if self.is_stuck() {
            Finding::new(
                Hang,
                "threads wait for a value in memory that no running thread changes",
                cure,
            )
        } else {
            let budget = job.device.budgets.waiting_instructions;
            let message = format!(
                "threads waited for {budget} warp instructions while memory stayed the same"
            );
            Finding::new(
                Hang,
                message,
                format!("{cure}; or raise the budget `waiting_instructions`"),
            )
        };
        self.blame_runner(job, finding, "waits")
    }

    pub fn check_instructions(&self, job: &Job, spent: u64) -> Run {
        let budget = job.device.budgets.block_instructions;
        if spent <= budget {
            return Ok(());
        }
        let message = format!("a block has not finished after {budget} warp instructions");
        Err(self
            .blame_runner(
                job,
                out_of_time(message, "block_instructions"),
                "is still running",
            )
            .into())
    }

    /// Blames the first thread that is not waiting at a barrier, where it last spun or else is now.
    fn blame_runner(&self, job: &Job, mut finding: Finding, action: &str) -> Finding {
        finding.labels.extend(self.warps.iter().find_map(|warp| {
            let path = warp.paths.peek()?;
            let spin = warp.last_spin.filter(|_| self.activity.spun);
            let (pc, lane) = spin.unwrap_or((path.place.pc, lanes::first(path.lanes)));
            Some(job.label(self.number, warp.thread(lane), pc, action))
        }));
        finding
    }
}
