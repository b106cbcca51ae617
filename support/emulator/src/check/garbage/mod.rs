//! Following values that nothing has written, bit by bit, through registers and memory.
//!
//! Loading one is no mistake: compilers do it all the time, and drop it. It is reported when it
//! reaches an output, an address or a branch.

mod access;
mod compute;
mod copy;
mod exchange;
mod marks;
mod stored;
mod trace;
mod words;

pub use copy::Cargo;
pub use stored::Stored;

use super::meetings::Meetings;
use super::report::Report;
use super::step::{Step, thread};
use crate::job::Job;
use crate::lanes::{self, ALL, Mask, Row};
use crate::memory::LOCAL_WINDOW;
use crate::program::{Callee, Cell, Function, Op};
use crate::registers::{Condition, Source};
use marks::Marks;
use stored::LocalWrites;
use trace::{Birth, Cause, Trace};
use words::Use;

#[derive(Default)]
pub struct BlockGarbage {
    marks: Vec<Marks>,
    local: Vec<LocalWrites>,
    /// In shared and local memory.
    stored: Stored,
    births: u32,
}

/// All that following garbage in the running block takes.
pub struct Garbage<'c, 'a> {
    pub block: &'c mut BlockGarbage,
    pub heap: &'c mut Stored,
    pub meetings: &'c Meetings,
    pub report: &'c mut Report<'a>,
}

impl BlockGarbage {
    pub fn start(&mut self, job: &Job) {
        let (kernel, warps): (&Function, usize) = (&job.program.kernel, job.thread_indices.len());
        self.marks.resize_with(warps, Marks::default);
        self.local.resize_with(warps, LocalWrites::default);
        self.stored.clear();
        self.births = 0;
        let ends: [Row; 2] = [0, kernel.frame_end()].map(Row::splat);
        for warp in 0..warps {
            self.enter(warp, ALL, kernel, 0, ends.each_ref());
        }
    }

    pub fn bytes(&self) -> u64 {
        self.stored.bytes()
    }

    pub fn enter(
        &mut self,
        warp: usize,
        lanes: Mask,
        callee: &Function,
        frame: u32,
        [starts, ends]: [&Row; 2],
    ) {
        self.marks[warp].enter(lanes, callee, frame);
        for lane in lanes::each(if callee.local_bytes > 0 { lanes } else { 0 }) {
            self.local[warp].forget(lane, starts[lane]..ends[lane]);
            let key = |offset: u64| local_key(warp, lane, LOCAL_WINDOW + offset);
            self.stored.forget(key(starts[lane])..key(ends[lane]));
        }
    }

    /// Copies whole words of local memory, or without `from` fills them.
    pub fn pass(&mut self, (warp, lane): (usize, usize), to: u64, from: Option<u64>, bytes: u32) {
        let key = |offset: u64| local_key(warp, lane, LOCAL_WINDOW + offset);
        for skip in (0..bytes.into()).step_by(8) {
            let (written, trace): (u8, Trace) =
                from.map_or((u8::MAX, Trace::default()), |from: u64| {
                    (
                        *self.local[warp].around(lane, from + skip),
                        self.stored.get(key(from + skip), 8),
                    )
                });
            *self.local[warp].around(lane, to + skip) = written;
            self.stored.set(key(to + skip), 8, trace);
        }
    }

    fn birth(&mut self, step: &Step, lane: usize, cause: Cause) -> Birth {
        self.births = self.births.saturating_add(1);
        Birth {
            reader: step.actor(lane),
            cause,
            serial: self.births,
        }
    }
}

/// A local address has 32 bits, which leaves room in its window for the thread's number.
fn local_key(warp: usize, lane: usize, address: u64) -> u64 {
    address | u64::from(thread(warp, lane)) << 32
}

impl Garbage<'_, '_> {
    /// `guard` has left `step` some of the lanes of `path`, or none.
    #[inline]
    pub fn step(&mut self, step: &mut Step, guard: Condition, path: Mask) {
        let guard: Option<Cell> = guard.predicate().map(Cell::Truth);
        let marks: &mut Marks = &mut self.block.marks[step.warp];
        if let Some(flow) = &step.origin().flow {
            let read = |all: Mask, &cell: &Cell| all | marks.lanes(step, cell);
            match flow.reads.iter().fold(0, read) & step.lanes {
                0 => (flow.writes.iter()).for_each(|write| marks.clear(step, write.0, step.lanes)),
                lanes => compute::spread(marks, step, flow, lanes),
            }
            // As with a choice, it is not yet a mistake if garbage decides what a register holds.
            let Some(guard) = guard else { return };
            for lane in lanes::each(path & marks.lanes(step, guard)) {
                let trace: Trace = marks.get(step, guard, lane);
                for &(cell, width) in &flow.writes {
                    marks.set(step, cell, lane, trace.smeared(width));
                }
            }
            return;
        }
        match step.op() {
            Op::Compute(_) | Op::Special(..) => {}
            Op::Branch { .. } => self.require(step, guard, path, &Use::Branch),
            _ => {
                self.require(step, guard, path, &Use::Branch);
                self.require_operands(step);
            }
        }
    }

    fn require_operands(&mut self, step: &Step) {
        let cell = |source: Source| source.register().map(Cell::Value);
        let (cells, purpose): ([Option<Cell>; 2], Use) = match step.op() {
            Op::Texture(fetch) => {
                for coordinate in fetch.coordinates {
                    self.require(step, cell(coordinate), step.lanes, &Use::Address);
                }
                ([cell(fetch.texture), None], Use::Address)
            }
            Op::Call(call) if let Callee::Pointer(pointer) = call.callee => {
                ([cell(pointer), None], Use::Address)
            }
            Op::Barrier(barrier) => {
                let vote = barrier.tally.and_then(|(_, vote)| vote.predicate());
                ([vote.map(Cell::Truth), cell(barrier.id)], Use::Branch)
            }
            // Its results come when the lanes have met.
            Op::Collective(collective) => {
                return self.require(
                    step,
                    collective.members.and_then(cell),
                    step.lanes,
                    &Use::Mask,
                );
            }
            op => (
                [op.access().and_then(|access| cell(access.base)), None],
                Use::Address,
            ),
        };
        for cell in cells {
            self.require(step, cell, step.lanes, &purpose);
        }
        // A result may be an atomic's operand too, so an atomic clears its own.
        if !matches!(step.op(), Op::Atomic(_)) {
            for result in step.op().results() {
                self.block.marks[step.warp].clear(step, result, step.lanes);
            }
        }
    }

    #[inline]
    fn require(&mut self, step: &Step, cell: Option<Cell>, lanes: Mask, purpose: &Use) {
        let Some(cell) = cell else { return };
        for lane in lanes::each(lanes & self.block.marks[step.warp].lanes(step, cell)) {
            let trace: Trace = self.block.marks[step.warp].get(step, cell, lane);
            self.blame(step, lane, trace.birth, purpose);
        }
    }
}
