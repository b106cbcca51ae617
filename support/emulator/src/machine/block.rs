//! One block: its warps, taking turns, and its shared memory.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Watchers;
use super::counting::HeldAdds;
use super::stall::Stall;
use super::warp::{Executor, Pause, Warp};
use crate::Space;
use crate::job::{Job, Run, unflatten};
use crate::memory::{Buffer, SHARED_WINDOW};

/// How long a block runs before its worker looks at budgets and at other blocks.
const TURN_INSTRUCTIONS: u64 = 1 << 20;
/// A block whose warps only spin for this many rounds ends its turn.
const IDLE_ROUNDS: u32 = 4;

pub struct Block {
    /// Its place in the grid, counted along x first.
    pub number: u64,
    pub warps: Vec<Warp>,
    pub activity: Activity,
    /// `blockIdx`
    index: [u32; 3],
    shared: Vec<Buffer>,
    stall: Stall,
}

/// What a block has done. The flags are for its latest turn.
#[derive(Default)]
pub struct Activity {
    pub instructions: u64,
    pub printed: Vec<u8>,
    pub changed_global: bool,
    pub changed_shared: bool,
    /// It read memory in a way that sees other threads' writes, as waiting loops do.
    pub polled: bool,
    /// It polled the same value again.
    pub spun: bool,
    /// By the end, all its warps spun or waited at barriers.
    pub is_idle: bool,
    /// A warp lets other blocks go first.
    pub gives_way: bool,
}

impl Activity {
    pub fn has_changed(&self) -> bool {
        self.changed_global || self.changed_shared
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Finished,
    Busy,
    /// The block may be waiting for another.
    Waiting,
    /// It could go on, but wants another block to run beside it.
    GivingWay,
}

impl Block {
    pub fn new(job: &Job) -> Self {
        let shared = job.program.shared.iter().flat_map(|variable| {
            let bytes = variable
                .bytes
                .unwrap_or(job.launch.dynamic_shared_bytes)
                .into();
            let base = SHARED_WINDOW + variable.address;
            let mut buffer = Buffer::new(Space::Shared, base, bytes, job.launch.tools.check)?;
            buffer.name = Some(variable.name.clone());
            Some(buffer)
        });
        Self {
            number: 0,
            warps: (0..job.thread_indices.len())
                .map(|index| Warp::new(job, index))
                .collect(),
            activity: Activity::default(),
            index: [0; 3],
            shared: shared.collect(),
            stall: Stall::default(),
        }
    }

    pub fn start(&mut self, job: &Job, number: u64) {
        self.number = number;
        self.index = unflatten(number, job.launch.grid);
        self.activity = Activity::default();
        self.stall = Stall::default();
        self.shared.iter_mut().for_each(Buffer::reset);
        self.warps.iter_mut().for_each(|warp| warp.start(job));
    }

    pub fn bytes(&self) -> u64 {
        let warps = self
            .warps
            .iter()
            .map(|warp| (warp.registers.bytes() + warp.local.bytes()) as u64);
        warps.chain(self.shared.iter().map(Buffer::bytes)).sum()
    }

    /// Whether the block will go round in circles until another changes global memory.
    pub fn is_stuck(&self) -> bool {
        self.stall.is_proven()
    }

    pub fn forget_stall(&mut self) {
        self.stall = Stall::default();
    }

    pub fn take_turn(&mut self, job: &Job, watchers: &mut Watchers) -> Run<Turn> {
        let (instructions, printed) = (
            self.activity.instructions,
            std::mem::take(&mut self.activity.printed),
        );
        self.activity = Activity {
            instructions,
            printed,
            ..Activity::default()
        };
        let mut idle_rounds = 0;
        while self.activity.instructions < instructions + TURN_INSTRUCTIONS
            && idle_rounds < IDLE_ROUNDS
        {
            let pause = self.round(job, watchers)?;
            if self.warps.iter().all(|warp| warp.paths.live() == 0) {
                return Ok(Turn::Finished);
            }
            let has_released = self.release_barriers(job, watchers);
            if pause == Pause::Blocked && !has_released {
                return Err(self.deadlock(job).into());
            }
            idle_rounds = if pause == Pause::Spinning {
                idle_rounds + 1
            } else {
                0
            };
            self.check_instructions(job, self.activity.instructions)?;
            if self.activity.gives_way {
                return Ok(Turn::GivingWay);
            }
        }
        self.activity.is_idle = idle_rounds == IDLE_ROUNDS;
        self.end_turn(job)
    }

    /// Runs each warp for a while, and returns the liveliest of their reasons to pause.
    fn round(&mut self, job: &Job, watchers: &mut Watchers) -> Run<Pause> {
        let mut liveliest = Pause::Blocked;
        for warp in self.warps.iter_mut().filter(|warp| warp.paths.live() != 0) {
            let mut executor = Executor {
                job,
                block: self.number,
                block_index: self.index,
                shared: &self.shared,
                activity: &mut self.activity,
                watchers,
                warp,
                held_adds: HeldAdds::default(),
                deadline: 0,
                is_giving_way: false,
            };
            liveliest = liveliest.max(executor.run()?);
        }
        Ok(liveliest)
    }

    fn end_turn(&mut self, job: &Job) -> Run<Turn> {
        if self.activity.polled {
            // The lanes that poll may be waiting for lanes that wait to rejoin them.
            for warp in &mut self.warps {
                while warp.paths.release_innermost() {}
            }
        }
        let bytes = self.bytes();
        let fingerprint = || FxBuildHasher.hash_one((&self.warps, &self.shared));
        self.stall.observe(&self.activity, bytes, fingerprint);
        if self.stall.is_proven() && !self.stall.has_polled() {
            return Err(self.endless_loop(job).into());
        }
        Ok(if self.activity.polled || self.stall.is_proven() {
            Turn::Waiting
        } else {
            Turn::Busy
        })
    }
}
