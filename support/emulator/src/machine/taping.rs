//! Showing a warp's steps and accesses to the tape of a trace.

use std::cell::RefCell;

use super::barrier::Waiter;
use super::paths::Path;
use super::route::{Intent, Target};
use super::warp::Executor;
use crate::job::Run;
use crate::lanes::{self, Mask};
use crate::memory::{Buffer, Footprint};
use crate::program::Pc;
use crate::trace::{self, Bytes, Moment, Tape, Use};
use crate::{Location, Space};

impl<'a> Executor<'a, '_> {
    #[cold]
    pub fn tape_step(&mut self, path: Path) {
        let Some(tape) = &mut self.watchers.tape else {
            return;
        };
        let waiters = self.warp.at_barrier.iter();
        tape.note(&Moment {
            program: self.job.program,
            pc: path.place.pc,
            warp: self.warp.index,
            registers: &self.warp.registers,
            active: path.lanes,
            live: self.warp.paths.live(),
            at_barrier: waiters.fold(0, |all: Mask, one: &Waiter| all | one.path.lanes),
        });
    }

    /// Rust's `println!` copies its text from literals to the heap, in scores of steps.
    fn is_worth_showing(&self, buffer: &Buffer, is_rust: bool) -> bool {
        let is_literal: bool =
            (buffer.name.as_ref()).is_some_and(|name: &String| name.starts_with("literal_"));
        buffer.space != Space::Param && !(is_rust && (is_literal || self.job.is_heap(buffer)))
    }

    /// As [`Self::reach`]. The lanes act one by one, so that each has its own before and after.
    #[cold]
    pub fn reach_on_tape(
        &mut self,
        intent: Intent,
        footprint: &Footprint,
        act: &dyn Fn(&mut Self, Target<'a>, &Footprint),
    ) -> Run {
        let Some(tape) = self.watchers.tape.take() else {
            return Ok(());
        };
        let is_rust: Option<bool> = tape.location().map(Location::is_rust);
        let (tape, uses): (RefCell<Box<Tape>>, RefCell<Vec<Use<'a>>>) =
            (tape.into(), RefCell::default());
        let result: Run = self.reach(
            intent,
            footprint,
            |this: &mut Self, target: Target<'a>, part: &Footprint| {
                let is_shown = |buffer: &&Buffer| {
                    is_rust.is_some_and(|is_rust: bool| this.is_worth_showing(buffer, is_rust))
                };
                let Some(buffer) = target.buffer().filter(is_shown) else {
                    return act(this, target, part);
                };
                this.held_adds.settle();
                tape.borrow_mut().meet(buffer);
                for lane in lanes::each(part.lanes) {
                    let read = || trace::read(buffer, part.addresses[lane], part.bytes.into());
                    let before: Bytes = read();
                    act(this, target, &part.only(lane));
                    uses.borrow_mut().push(Use {
                        lane,
                        buffer,
                        before,
                        after: read(),
                    });
                }
            },
        );

        let (mut tape, mut uses): (Box<Tape>, Vec<Use>) = (tape.into_inner(), uses.into_inner());
        let place: (Pc, u32) = (intent.pc, self.warp.registers.frame);
        let blamed: Pc =
            (self.job.program).blamed(&self.warp.registers, place, lanes::first(footprint.lanes));
        uses.sort_by_key(|one: &Use| one.buffer.base());
        for alike in uses.chunk_by(|a: &Use, b: &Use| a.buffer.base() == b.buffer.base()) {
            tape.note_access(
                self.job.program,
                [intent.pc, blamed],
                intent.kind,
                footprint,
                alike,
            );
        }
        self.watchers.tape = Some(tape);
        result
    }
}
