//! One number for an instruction and the one that is blamed for it, so that a record stays small.

use rustc_hash::FxHashMap;

use crate::check::step::Step;
use crate::lanes;
use crate::program::Pc;

/// Mostly the two are the same, and then so is this.
pub type Site = u32;

/// No program has as many operations.
const FIRST_PAIR: Site = 1 << 31;

#[derive(Default)]
pub struct Sites {
    pairs: Vec<[Pc; 2]>,
    numbers: FxHashMap<[Pc; 2], Site>,
}

impl Sites {
    pub fn of(&mut self, step: &Step) -> Site {
        let pair: [Pc; 2] = [step.pc, step.actor(lanes::first(step.lanes)).pc];
        if pair[0] == pair[1] {
            return step.pc;
        }
        *self.numbers.entry(pair).or_insert_with(|| {
            self.pairs.push(pair);
            FIRST_PAIR + self.pairs.len() as Site - 1
        })
    }

    /// The instruction, and the one to blame.
    pub fn resolve(&self, site: Site) -> [Pc; 2] {
        let pair: Option<Site> = site.checked_sub(FIRST_PAIR);
        pair.map_or([site; 2], |index: Site| self.pairs[index as usize])
    }
}
