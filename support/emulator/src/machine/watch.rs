//! Showing a warp's steps to the tools.

use super::paths::Path;
use super::route::Target;
use super::warp::Executor;
use crate::check::{Checker, Step};
use crate::job::Run;
use crate::lanes::Mask;
use crate::memory::Footprint;
use crate::program::Pc;
use crate::registers::Condition;

/// How many of the grid's first blocks give way, and how often each of their warps does.
const YIELDING_BLOCKS: u64 = 2;
const YIELDS: u32 = 16;

impl<'job> Executor<'_, 'job> {
    /// The checker, if there is one, and what it may see of `lanes` at `pc`.
    #[inline]
    pub fn checker(&mut self, pc: Pc, lanes: Mask) -> Option<(&mut Checker<'job>, Step<'_>)> {
        let step: Step = Step {
            job: self.job,
            block: self.block,
            warp: self.warp.index,
            pc,
            lanes,
            registers: &mut self.warp.registers,
            shared: self.shared,
        };
        Some((self.watchers.checker.as_mut()?, step))
    }

    /// `lanes` are those of `path` that `guard` lets through.
    #[inline(never)]
    pub fn show_step(&mut self, path: Path, lanes: Mask, guard: Condition) {
        if self.watchers.tape.is_some() {
            self.tape_step(path);
        }
        if let Some(profiler) = &mut self.watchers.profiler
            && self.job.program.origins[path.place.pc as usize].is_counted
        {
            self.warp.chain += 1;
            profiler.instruction(path.place.pc, path.lanes, self.warp.chain);
        }
        if let Some((checker, mut step)) = self.checker(path.place.pc, lanes) {
            checker.step(&mut step, guard, path.lanes);
        }
    }

    #[inline(never)]
    pub fn show_access(&mut self, pc: Pc, target: Target, footprint: &Footprint) -> Run {
        match self.checker(pc, footprint.lanes) {
            Some((checker, step)) => checker.touch(&step, target.buffer(), footprint),
            None => Ok(()),
        }
    }

    /// Whether to let all others go first, now that this warp has read a lock or a signal.
    ///
    /// A warp that runs undisturbed always finds a lock free, and so a broken one would seem to
    /// order everything. Under the checker the first blocks therefore go in step for a while, and
    /// the rest one after another: one run tries both schedules.
    pub fn gives_way(&mut self) -> bool {
        let does: bool = self.watchers.checker.is_some()
            && self.block < YIELDING_BLOCKS
            && self.warp.times_given_way < YIELDS;
        self.warp.times_given_way += u32::from(does);
        self.activity.gives_way |= does;
        does
    }
}
