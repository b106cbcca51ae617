//! Whether threads come to a barrier, a shuffle or a vote as PTX requires.

mod barriers;
mod masks;

pub use barriers::Arrival;
pub use masks::{Party, compare_masks};

use super::step::{Actor, Step, thread};
use crate::job::Job;
use crate::lanes::{self, ALL, LANES, Mask};
use crate::program::{Bypass, Pc};

/// The ways that the threads of one block have taken.
#[derive(Default)]
pub struct Meetings {
    block: u64,
    warps: Vec<Ways>,
    /// The first thread that returned before a barrier which others came to.
    early_return: Option<Actor>,
}

#[derive(Clone, Default)]
struct Ways {
    /// The lanes that had not returned by the warp's last barrier.
    live: Mask,
    /// Each lane's latest branch that could go either way.
    last_branch: [Option<Pc>; LANES],
    /// How often each lane has taken each bypass since the warp's last barrier.
    bypassed: Vec<(usize, [u32; LANES])>,
}

impl Meetings {
    pub fn start(&mut self, job: &Job, block: u64) {
        let ways = |warp: usize| Ways {
            live: ALL >> thread(warp, LANES).saturating_sub(job.threads),
            ..Ways::default()
        };
        (self.block, self.early_return) = (block, None);
        self.warps.clear();
        self.warps.extend((0..job.thread_indices.len()).map(ways));
    }

    /// The lanes of `step` jump, and the rest of `path` does not.
    pub fn branch(&mut self, step: &Step, path: Mask) {
        let ways: &mut Ways = &mut self.warps[step.warp];
        lanes::for_each(path, |lane: usize| ways.last_branch[lane] = Some(step.pc));
        let all: &[Bypass] = &step.job.program.bypasses;
        let first: usize = all.partition_point(|bypass: &Bypass| bypass.branch < step.pc);
        let here = (first..all.len()).take_while(|&index: &usize| all[index].branch == step.pc);
        for index in here {
            let lanes: Mask = path
                & if all[index].is_taken {
                    step.lanes
                } else {
                    !step.lanes
                };
            if lanes != 0 {
                let counts: &mut [u32; LANES] = ways.counts_mut(index);
                lanes::for_each(lanes, |lane: usize| {
                    counts[lane] = counts[lane].wrapping_add(1)
                });
            }
        }
    }

    pub fn early_return(&self) -> Option<Actor> {
        self.early_return
    }

    /// For a lane that has returned, the branch at which it parted from the others.
    pub fn parting(&self, warp: usize, lane: usize) -> Option<Actor> {
        Some(self.actor(warp, lane, self.warps[warp].last_branch[lane]?))
    }

    fn actor(&self, warp: usize, lane: usize, pc: Pc) -> Actor {
        Actor {
            block: self.block,
            thread: thread(warp, lane),
            pc,
        }
    }
}

impl Ways {
    fn counts(&self, bypass: usize) -> &[u32; LANES] {
        let known = self.bypassed.iter().find(|entry| entry.0 == bypass);
        known.map_or(&[0; LANES], |entry: &(usize, [u32; LANES])| &entry.1)
    }

    fn counts_mut(&mut self, bypass: usize) -> &mut [u32; LANES] {
        let known: Option<usize> = self.bypassed.iter().rposition(|entry| entry.0 == bypass);
        let position: usize = known.unwrap_or_else(|| {
            self.bypassed.push((bypass, [0; LANES]));
            self.bypassed.len() - 1
        });
        &mut self.bypassed[position].1
    }
}
