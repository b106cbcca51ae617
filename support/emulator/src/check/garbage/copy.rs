//! The target of an asynchronous copy is garbage until the thread has waited for it.

use super::BlockGarbage;
use super::trace::{Cause, Trace, bits_of};
use crate::check::step::Step;
use crate::lanes::{self, Mask, has};
use crate::memory::Footprint;
use crate::program::Cell;
use crate::registers::Register;

/// The garbage that a copy itself carries: for each such word its lane and its target.
#[derive(Default)]
pub struct Cargo(Vec<(usize, u64, Trace)>);

impl BlockGarbage {
    pub fn start_copy(&mut self, step: &Step, to: &Footprint, words: &[Register]) -> Cargo {
        let mut cargo: Cargo = Cargo::default();
        for lane in lanes::each(to.lanes) {
            let on_its_way: Trace = Trace {
                bits: bits_of(4),
                may_be_padding: false,
                birth: self.birth(step, lane, Cause::Copy(to.addresses[lane])),
            };
            for (address, &word) in (to.addresses[lane]..).step_by(4).zip(words) {
                self.stored.set(address, 4, on_its_way);
                let carried: Trace = self.marks[step.warp].get(step, Cell::Value(word), lane);
                cargo
                    .0
                    .extend(carried.is_garbage().then_some((lane, address, carried)));
            }
        }
        cargo
    }

    pub fn finish_copy(&mut self, cargo: &Cargo, lanes: Mask) {
        for &(_, address, trace) in cargo.0.iter().filter(|word| has(lanes, word.0)) {
            self.stored.set(address, 4, trace);
        }
    }
}
