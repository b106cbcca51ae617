//! Asynchronous copies, from their start until the thread waits for them.

use super::route::Intent;
use super::transfer::scatter;
use super::warp::Executor;
use crate::AccessKind;
use crate::check::Cargo;
use crate::job::Run;
use crate::lanes::{self, Mask, Row, mask_of};
use crate::memory::Footprint;
use crate::program::{Access, AsyncCopy, Pc};
use crate::registers::Register;

/// A warp that never waits must not pile them up. Beyond this many, the oldest arrives.
const MAX_PENDING: usize = 256;

pub struct PendingCopy {
    /// The store that has spoilt the target.
    store: Pc,
    access: Access,
    target: Footprint,
    /// Those that have not waited for it yet.
    lanes: Mask,
    words: Vec<Row>,
    /// How many groups each lane has committed since.
    commits: Row,
    cargo: Cargo,
}

impl Executor<'_, '_> {
    #[inline(never)]
    pub fn copy_asynchronously(&mut self, pc: Pc, lanes: Mask, part: &AsyncCopy) -> Run {
        match *part {
            AsyncCopy::Start(ref words) => self.start_copy(pc - 1, lanes, words)?,
            AsyncCopy::Commit => {
                for copy in &mut self.warp.copies {
                    lanes::for_each(lanes, |lane: usize| copy.commits[lane] += 1);
                }
            }
            AsyncCopy::Wait(spared) => {
                for _ in 0..self.warp.copies.len() {
                    self.finish_oldest(|copy: &PendingCopy| {
                        lanes & mask_of(|lane: usize| spared < Some(copy.commits[lane]))
                    })?;
                }
            }
        }
        Ok(())
    }

    fn start_copy(&mut self, store: Pc, lanes: Mask, words: &[Register]) -> Run {
        let Some(&access) = self.job.program.code[store as usize].op.access() else {
            return Ok(());
        };
        let target: Footprint = self.footprint(&access, words.len(), lanes);
        let cargo: Option<Cargo> = (self.checker(store, lanes))
            .map(|(checker, step)| checker.start_copy(&step, &target, words));
        let words = words
            .iter()
            .map(|&word: &Register| *self.warp.registers.read(word));
        let copy: PendingCopy = PendingCopy {
            store,
            access,
            target,
            lanes,
            words: words.collect(),
            commits: Row::default(),
            cargo: cargo.unwrap_or_default(),
        };
        self.warp.copies.push_back(copy);
        if self.warp.copies.len() > MAX_PENDING {
            self.finish_oldest(|copy: &PendingCopy| copy.lanes)?;
        }
        Ok(())
    }

    /// If it is not `due` in all its lanes, it goes to the back.
    fn finish_oldest(&mut self, due: impl Fn(&PendingCopy) -> Mask) -> Run {
        let Some(mut copy) = self.warp.copies.pop_front() else {
            return Ok(());
        };
        let lanes: Mask = copy.lanes & due(&copy);
        if lanes != 0 {
            let part: Footprint =
                Footprint::new(None, &copy.target.addresses, 0, copy.target.bytes, lanes);
            let intent: Intent = Intent::new(copy.store, AccessKind::Store, &copy.access);
            // The counters have seen it already.
            let profiler = self.watchers.profiler.take();
            let stored: Run = self.reach(intent, &part, |_, target, part: &Footprint| {
                for (position, word) in (0..).zip(&copy.words) {
                    target
                        .buffer()
                        .inspect(|buffer| scatter(buffer, part, 4 * position, 4, word));
                }
            });
            self.watchers.profiler = profiler;
            stored?;
            self.note_change(true);
            if let Some(checker) = &mut self.watchers.checker {
                checker.finish_copy(&copy.cargo, lanes);
            }
        }
        copy.lanes &= !lanes;
        if copy.lanes != 0 {
            self.warp.copies.push_back(copy);
        }
        Ok(())
    }
}
