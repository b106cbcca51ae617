//! The checker. The machine shows it each step, and it passes that on:
//!
//! - `races` goes by what orders two accesses, not by what happened to come of them;
//! - `garbage` follows values that nothing has written until they are used;
//! - `meetings` sees that threads come to barriers and shuffles together;
//! - `arrays` and `numbers` hold an access against what it is meant for.

mod arrays;
mod garbage;
mod meetings;
mod numbers;
mod races;
mod report;
mod step;

use rustc_hash::FxHashMap;

use crate::job::{Job, Run, over_budget};
use crate::lanes::{self, Mask, Row};
use crate::memory::{Buffer, Footprint};
use crate::program::{Function, Op};
use crate::registers::{Condition, Register};
use crate::{Finding, Space};
use garbage::{BlockGarbage, Garbage, Stored};
use meetings::Meetings;
use numbers::Numbers;
use races::{BlockRaces, Races};
use report::Report;

pub use garbage::Cargo;
pub use meetings::{Arrival, Party};
pub use step::Step;

pub struct Checker<'a> {
    job: &'a Job<'a>,
    running: BlockState,
    /// The other blocks that have started and not finished.
    parked: FxHashMap<u64, BlockState>,
    races: Races,
    /// The garbage that has been stored on the heap.
    heap: Stored,
    numbers: Numbers,
    report: Report<'a>,
}

#[derive(Default)]
struct BlockState {
    races: BlockRaces,
    garbage: BlockGarbage,
    meetings: Meetings,
}

impl<'a> Checker<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self {
            job,
            running: BlockState::default(),
            parked: FxHashMap::default(),
            races: Races::default(),
            heap: Stored::default(),
            numbers: Numbers::default(),
            report: Report::new(job),
        }
    }

    pub fn resume_block(&mut self, number: u64) {
        if let Some(parked) = self.parked.remove(&number) {
            self.running = parked;
            return;
        }
        self.running.races = BlockRaces::new(self.job, number);
        self.running.garbage.start(self.job);
        self.running.meetings.start(self.job, number);
    }

    pub fn park_block(&mut self, number: u64) {
        self.parked
            .insert(number, std::mem::take(&mut self.running));
    }

    pub fn end_block(&mut self) {
        self.races.end_block(&self.running.races);
    }

    /// Called before any operation. Its guard has left `step` some of the lanes of `path`, or none.
    #[inline]
    pub fn step(&mut self, step: &mut Step, guard: Condition, path: Mask) {
        self.garbage().step(step, guard, path);
        match step.op() {
            Op::Branch { .. } if guard != Condition::ALWAYS => {
                self.running.meetings.branch(step, path);
            }
            &Op::Fence(scope) if step.lanes != 0 => {
                (self.races).fence(&mut self.running.races, step.warp, step.lanes, scope);
            }
            _ => {}
        }
    }

    /// Called before an access takes effect. Without a buffer, it goes to local memory.
    pub fn touch(&mut self, step: &Step, buffer: Option<&Buffer>, footprint: &Footprint) -> Run {
        match buffer {
            Some(buffer) if matches!(buffer.space, Space::Const | Space::Param) => return Ok(()),
            Some(buffer) => {
                self.numbers.touch(step, buffer, footprint);
                let block: &mut BlockRaces = &mut self.running.races;
                (self.races).touch(block, step, buffer, footprint, &mut self.report);
            }
            None => arrays::check_bounds(step, footprint)?,
        }
        self.garbage().touch(step, buffer, footprint);

        let budget: u64 = self.job.device.budgets.checker_bytes;
        let garbage: u64 = self.heap.bytes() + self.running.garbage.bytes();
        if self.races.bytes(&self.running.races) + garbage <= budget {
            return Ok(());
        }
        let message: String = format!("checking this launch needs more than {budget} bytes");
        Err(over_budget(message, "check a smaller size", "checker_bytes").into())
    }

    /// `printf` reads memory for the one lane of `footprint`.
    pub fn print(&mut self, step: &Step, buffer: Option<&Buffer>, footprint: &Footprint) {
        self.garbage().print(step, buffer, footprint);
    }

    /// `lanes` enter `callee`, whose registers start at `frame` and whose local memory lies
    /// between `ends`.
    pub fn enter(
        &mut self,
        warp: usize,
        lanes: Mask,
        callee: &Function,
        frame: u32,
        ends: [&Row; 2],
    ) {
        (self.running.garbage).enter(warp, lanes, callee, frame, ends);
    }

    /// An argument or a result is passed. Without `from`, it comes from the system.
    pub fn pass(&mut self, (warp, lane): (usize, usize), to: u64, from: Option<u64>, bytes: u32) {
        (self.running.garbage).pass((warp, lane), to, from, bytes);
    }

    /// An asynchronous copy sets out with the `words` of each lane.
    pub fn start_copy(&mut self, step: &Step, to: &Footprint, words: &[Register]) -> Cargo {
        self.running.garbage.start_copy(step, to, words)
    }

    /// Called after the copy of `lanes` has been shown as a store.
    pub fn finish_copy(&mut self, cargo: &Cargo, lanes: Mask) {
        self.running.garbage.finish_copy(cargo, lanes);
    }

    /// `malloc` has handed out these bytes of the heap afresh.
    pub fn forget(&mut self, heap: u64, address: u64, bytes: u64) {
        self.races
            .forget(heap, address - heap..address - heap + bytes);
        self.heap.forget(address..address + bytes);
    }

    /// Called before the `parties` of a warp, of which `live` lanes are left, exchange their values.
    pub fn exchange(&mut self, step: &mut Step, parties: &[Party], live: Mask) {
        meetings::compare_masks(step, parties, live, &mut self.report);
        self.garbage().exchange(step, parties, live);
        // Lanes that run together but name different members have not waited for each other.
        for party in parties {
            step.registers.frame = party.frame;
            let masks = (party.collective.members).map(|members| step.registers.read(members));
            for (mask, _) in masks
                .iter()
                .flat_map(|masks| lanes::groups(masks, party.lanes))
            {
                let met: Mask = mask as Mask & step.lanes;
                (self.races).warp_barrier(&mut self.running.races, step.warp, met, met == live);
            }
        }
    }

    /// A barrier opens for the `arrivals`. Each warp has its `live` lanes left.
    pub fn barrier(&mut self, arrivals: &[Arrival], live: &[Mask]) {
        (self.running.meetings).barrier(self.job, arrivals, live, &mut self.report);
        let warps: Mask = (arrivals.iter()).fold(0, |all: Mask, one: &Arrival| all | 1 << one.warp);
        let is_whole: bool = (0..live.len()).all(|w: usize| live[w] == 0 || lanes::has(warps, w));
        (self.races).block_barrier(&mut self.running.races, warps, is_whole);
    }

    /// Notes are among them.
    pub fn into_findings(mut self) -> Vec<Finding> {
        self.numbers.report(self.job, &mut self.report);
        self.report.into_findings()
    }

    #[inline]
    fn garbage(&mut self) -> Garbage<'_, 'a> {
        Garbage {
            block: &mut self.running.garbage,
            heap: &mut self.heap,
            meetings: &self.running.meetings,
            report: &mut self.report,
        }
    }
}
