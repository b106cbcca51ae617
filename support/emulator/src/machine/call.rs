//! Calls and returns.
//!
//! A call stacks the callee's registers and local memory on the caller's. Each lane keeps its own
//! way back in the callee's frame, so lanes from different call sites can run together.

use super::paths::{Path, Place};
use super::warp::Executor;
use crate::job::Run;
use crate::lanes::{self, Mask, Row};
use crate::memory::function_at;
use crate::program::{Call, Callee, Function, Pc, Slot};
use crate::registers::Register;

impl Executor<'_, '_> {
    pub fn call(&mut self, path: Path, call: &Call) -> Run {
        let functions = &self.job.program.functions;
        match call.callee {
            Callee::Function(index) => self.enter(path, call, functions.get(&index)),
            Callee::System(system) => {
                for lane in lanes::each(path.lanes) {
                    self.system_call(path.place.pc, lane, system, call)?;
                }
                self.warp.paths.push(path.next());
                Ok(())
            }
            Callee::Pointer(pointers) => {
                let pointers = *self.warp.registers.read(pointers);
                for (pointer, lanes) in lanes::groups(&pointers, path.lanes) {
                    if lanes != path.lanes {
                        self.warp.paths.expect(path.next());
                    }
                    let callee = function_at(pointer).and_then(|index| functions.get(&index));
                    self.enter(path.only(lanes), call, callee)?;
                }
                Ok(())
            }
        }
    }

    fn enter(&mut self, path: Path, call: &Call, callee: Option<&Function>) -> Run {
        let Path {
            place: Place { pc, frame },
            lanes,
        } = path;
        let fits = |callee: &&Function| {
            callee.params.len() == call.args.len() && callee.returns.len() >= call.returns.len()
        };
        let callee = callee
            .filter(fits)
            .ok_or_else(|| self.bad_call(pc, lanes))?;

        self.warp.registers.frame = frame;
        let caller_ends = *self.warp.registers.read(Register::FRAME_END);
        let ends = Row::from_fn(|lane| {
            let align = u64::from(callee.local_align);
            caller_ends[lane].wrapping_add(u64::from(callee.local_bytes) + align - 1) & !(align - 1)
        });
        let local_bytes = lanes::each(lanes).map(|lane| ends[lane]).max().unwrap_or(0);
        let frame = frame + call.caller_registers;
        if let Err(fault) = self.job.check_stack(frame + callee.registers, local_bytes) {
            return Err(fault
                .with(self.label(pc, lanes, "makes one call too many"))
                .into());
        }
        self.warp.local.grow_to(local_bytes);
        if let Some(checker) = &mut self.watchers.checker {
            checker.enter(self.warp.index, lanes, callee, frame, [&caller_ends, &ends]);
        }
        self.copy_slots(lanes, (&callee.params, &ends), (&call.args, &caller_ends));

        let registers = &mut self.warp.registers;
        registers.grow_to(frame + callee.registers);
        registers.frame = frame;
        registers.write(Register::FRAME_END, &ends, lanes);
        registers.write(Register::CALLER, &Row::splat(pc.into()), lanes);
        self.warp.paths.push(Path {
            place: Place {
                pc: callee.entry,
                frame,
            },
            lanes,
        });
        Ok(())
    }

    /// `results` are the returning function's.
    pub fn return_from(&mut self, path: Path, results: &[Slot]) {
        let ends = *self.warp.registers.read(Register::FRAME_END);
        let callers = *self.warp.registers.read(Register::CALLER);
        for (pc, lanes) in lanes::groups(&callers, path.lanes) {
            if let Some(call) = self.job.program.call_at(pc as Pc) {
                let frame = path.place.frame - call.caller_registers;
                self.warp.registers.frame = frame;
                let caller_ends = *self.warp.registers.read(Register::FRAME_END);
                self.copy_slots(lanes, (&call.returns, &caller_ends), (results, &ends));
                self.warp.paths.push(Path {
                    place: Place {
                        pc: pc as Pc + 1,
                        frame,
                    },
                    lanes,
                });
            }
        }
    }

    /// Each side is some slots and the ends of the frames that they lie in.
    fn copy_slots(
        &mut self,
        lanes: Mask,
        (to, to_ends): (&[Slot], &Row),
        (from, from_ends): (&[Slot], &Row),
    ) {
        for (to, from) in to.iter().zip(from) {
            let bytes = to.bytes.min(from.bytes);
            // Arguments take time, which the budgets must see.
            self.activity.instructions += 1 + u64::from(bytes / 8);
            for lane in lanes::each(lanes) {
                let (to, from): (u64, u64) =
                    (to.address(to_ends[lane]), from.address(from_ends[lane]));
                self.warp.local.copy(lane, to, from, bytes);
                if let Some(checker) = &mut self.watchers.checker {
                    checker.pass((self.warp.index, lane), to, Some(from), bytes);
                }
            }
        }
    }
}
