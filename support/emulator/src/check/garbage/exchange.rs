//! Garbage that goes from lane to lane, or comes from a lane that is not there.

use super::Garbage;
use super::trace::{Absence, Cause, Trace};
use crate::check::meetings::Party;
use crate::check::step::{Step, thread};
use crate::compute::{Collective, Exchange};
use crate::lanes::{self, LANES, Mask, has};
use crate::program::Cell;

const WORD: u64 = u32::MAX as u64;

/// What each lane puts into an exchange.
struct Offers {
    traces: [Trace; LANES],
    garbage: Mask,
    /// The lanes that vote yes.
    ayes: Mask,
}

impl Garbage<'_, '_> {
    /// The lanes of `step` are those of all the `parties`.
    pub fn exchange(&mut self, step: &mut Step, parties: &[Party], live: Mask) {
        let mut offers: Offers = Offers {
            traces: Default::default(),
            garbage: 0,
            ayes: 0,
        };
        for party in parties {
            party.take_over(step);
            let offered: Option<Cell> = match party.collective.exchange {
                Exchange::Barrier => return,
                Exchange::Vote { condition, .. } => {
                    offers.ayes |= step.registers.test(condition) & party.lanes;
                    condition.predicate().map(Cell::Truth)
                }
                _ => party.collective.value.register().map(Cell::Value),
            };
            let Some(cell) = offered else { continue };
            for lane in lanes::each(party.lanes & self.block.marks[step.warp].lanes(step, cell)) {
                offers.traces[lane] = self.block.marks[step.warp].get(step, cell, lane);
                offers.garbage |= 1 << lane;
            }
        }
        for party in parties {
            party.take_over(step);
            let collective: &Collective = party.collective;
            let cells: [Option<Cell>; 2] = [
                collective.into.map(Cell::Value),
                collective.truth.map(Cell::Truth),
            ];
            for lane in lanes::each(party.lanes) {
                let results: [Trace; 2] = self.receive(step, collective, lane, &offers, live);
                for (cell, trace) in cells.iter().zip(results) {
                    if let Some(cell) = cell {
                        self.block.marks[step.warp].set(step, *cell, lane, trace);
                    }
                }
            }
        }
    }

    /// The garbage in a lane's value and in its truth.
    fn receive(
        &mut self,
        step: &Step,
        collective: &Collective,
        lane: usize,
        offers: &Offers,
        live: Mask,
    ) -> [Trace; 2] {
        let mask: Mask = collective.mask(step.registers, lane);
        if let Exchange::Shuffle { lane: chosen, .. } = collective.exchange {
            let choice: Trace = self.block.marks[step.warp].get_of(step, chosen, lane);
            let source: usize = collective.source(step.registers, lane).unwrap_or(lane);
            let value: Trace = if has(mask & step.lanes, source) {
                offers.traces[source].at(offers.traces[source].bits & WORD)
            } else {
                let why: Absence = match () {
                    _ if thread(step.warp, source) >= step.job.threads => Absence::NotInBlock,
                    _ if !has(mask, source) => Absence::NotInMask,
                    _ if !has(live, source) => Absence::Ended,
                    _ => Absence::Elsewhere,
                };
                Trace {
                    bits: WORD,
                    may_be_padding: false,
                    birth: self.block.birth(step, lane, Cause::Lane(source as u8, why)),
                }
            };
            return [value.join(choice.smeared(WORD)), choice.smeared(1)];
        }
        let members: Mask = mask & step.lanes;
        let unsure: Mask = offers.garbage & members;
        let traces = lanes::each(unsure).map(|member: usize| offers.traces[member]);
        let all: Trace = traces.fold(Trace::default(), Trace::join);
        let Exchange::Vote { verdict, .. } = collective.exchange else {
            return [all.smeared(WORD), all.smeared(1)];
        };
        let ayes: Mask = offers.ayes & members;
        let is_open: bool = verdict(ayes | unsure, members) != verdict(ayes & !unsure, members);
        [all.smeared(unsure.into()), all.smeared(is_open.into())]
    }
}
