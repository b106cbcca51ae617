//! The functions that a driver supplies to kernels, for one lane at a time.

use std::sync::atomic::Ordering::Relaxed;

use super::printf;
use super::printf::Console;
use super::route::{Intent, Target};
use super::warp::Executor;
use crate::job::{Run, over_budget};
use crate::memory::{self, Footprint, LOCAL_WINDOW};
use crate::program::{Call, Pc, SystemCall};
use crate::registers::Register;
use crate::{Finding, FindingKind};

/// What the budgets charge for a call, beside the bytes that it reads.
const CALL_INSTRUCTIONS: u64 = 32;

impl Executor<'_, '_> {
    pub fn system_call(&mut self, pc: Pc, lane: usize, system: SystemCall, call: &Call) -> Run {
        self.held_adds.settle();
        let frame_end = self.warp.registers.read(Register::FRAME_END)[lane];
        let args: Vec<u64> = (call.args.iter())
            .map(|slot| {
                self.warp
                    .local
                    .load(lane, slot.address(frame_end), slot.bytes.clamp(1, 8))
            })
            .collect();
        let mut caller = Caller {
            executor: self,
            pc,
            lane,
        };
        let result = match system {
            SystemCall::Printf => caller.print(args[0], args[1])?,
            SystemCall::Malloc => caller.allocate(args[0]),
            SystemCall::Free => caller.free(args[0]).map(|()| 0)?,
            SystemCall::AssertFail => return Err(caller.failed_assertion(args[0])?.into()),
        };
        if let Some(slot) = call.returns.first() {
            self.warp
                .local
                .store(lane, slot.address(frame_end), 8, result);
            if let Some(checker) = &mut self.watchers.checker {
                checker.pass((self.warp.index, lane), slot.address(frame_end), None, 8);
            }
        }
        self.activity.instructions += CALL_INSTRUCTIONS;
        self.note_change(false);
        Ok(())
    }
}

/// One thread in a system call.
struct Caller<'e, 'a, 'job> {
    executor: &'e mut Executor<'a, 'job>,
    pc: Pc,
    lane: usize,
}

impl Console for Caller<'_, '_, '_> {
    fn read(&mut self, address: u64, bytes: u32) -> Run<u64> {
        let executor = &mut *self.executor;
        executor.activity.instructions += 1;
        let intent = Intent::plain_load(self.pc, None);
        let footprint = Footprint::of_lane(self.lane, address, bytes);
        let target: Target = (executor.target(intent, &footprint))
            .ok_or_else(|| executor.bad_access(intent, &footprint))?;
        if let Some((checker, step)) = executor.checker(self.pc, footprint.lanes) {
            checker.print(&step, target.buffer(), &footprint);
        }
        Ok(match target {
            Target::Buffer(buffer) => buffer.load(address - buffer.base(), bytes),
            Target::Local => (executor.warp.local).load(self.lane, address - LOCAL_WINDOW, bytes),
        })
    }

    fn write(&mut self, text: &[u8]) -> Run {
        let job = self.executor.job;
        let (bytes, budget) = (text.len() as u64, job.device.budgets.printed_bytes);
        if job.printed_bytes.fetch_add(bytes, Relaxed) + bytes > budget {
            let message = format!("the kernel prints more than {budget} bytes");
            let fault = over_budget(message, "print from fewer threads", "printed_bytes");
            return Err(self.blame(fault, "prints the excess").into());
        }
        self.executor.activity.printed.extend(text);
        Ok(())
    }
}

impl Caller<'_, '_, '_> {
    /// Returns the number of arguments used, or -1 without a format.
    fn print(&mut self, format: u64, args: u64) -> Run<u64> {
        if format == 0 {
            return Ok(u64::MAX);
        }
        let limit = self
            .executor
            .job
            .device
            .budgets
            .printed_bytes
            .saturating_add(1);
        let limit = usize::try_from(limit).unwrap_or(usize::MAX);
        let format = self.read_string(format, limit)?;
        printf::print(self, &format, args, limit)
    }

    /// Returns a null pointer if the heap is full.
    fn allocate(&mut self, bytes: u64) -> u64 {
        let Executor { job, watchers, .. } = self.executor;
        let Some(address) = job.heap().and_then(|mut heap| heap.allocate(bytes)) else {
            return 0;
        };
        let Some(heap) = memory::find(job.device.memory.buffers(), address) else {
            return 0;
        };
        heap.mark_unwritten(address - heap.base()..address - heap.base() + bytes);
        let mut bytes_an_instruction: u64 = 512;
        if let Some(checker) = &mut watchers.checker {
            checker.forget(heap.base(), address, bytes);
            bytes_an_instruction = 16;
        }
        self.executor.activity.instructions += bytes / bytes_an_instruction;
        address
    }

    fn free(&mut self, address: u64) -> Run {
        if address == 0
            || self
                .executor
                .job
                .heap()
                .and_then(|mut heap| heap.free(address))
                .is_some()
        {
            return Ok(());
        }
        let message = "`free` is given a pointer that is not from `malloc`, or was freed before";
        let fault = Finding::new(
            FindingKind::OutOfBounds,
            message,
            "free each allocation once",
        );
        Err(self.blame(fault, format!("frees {address:#x}")).into())
    }

    fn failed_assertion(&mut self, condition: u64) -> Run<Finding> {
        let condition = self.read_string(condition, 1000)?;
        let message = format!(
            "the assertion `{}` failed",
            String::from_utf8_lossy(&condition)
        );
        let fault = Finding::new(
            FindingKind::Trap,
            message,
            "find out why it is false for this thread",
        );
        Ok(self.blame(fault, "stops"))
    }

    fn blame(&self, fault: Finding, action: impl Into<String>) -> Finding {
        fault.with(self.executor.label(self.pc, 1 << self.lane, action))
    }
}
