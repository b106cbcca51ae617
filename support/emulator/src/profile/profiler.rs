//! Counting while a worker runs.

use std::cmp::Reverse;

use super::{AccessKind, Counters, LineProfile, Profile, SampleAccess, cost};
use crate::Space;
use crate::lanes::{Mask, has, mask_of};
use crate::memory::Footprint;
use crate::program::{Pc, Program};

/// The lists are indexed by instruction.
pub struct Profiler {
    counters: Vec<Counters>,
    samples: Vec<Option<(Rank, Box<SampleAccess>)>>,
    longest_chain: u64,
}

/// Waste, lanes and the block. The block settles ties the same way whichever worker ran it.
type Rank = (u64, u32, Reverse<u64>);

impl Profiler {
    pub fn new(program: &Program) -> Self {
        let length = program.code.len();
        Self {
            counters: vec![Counters::default(); length],
            samples: vec![None; length],
            longest_chain: 0,
        }
    }

    /// `chain` is the warp's, with this instruction.
    #[inline]
    pub fn instruction(&mut self, pc: Pc, lanes: Mask, chain: u64) {
        self.longest_chain = self.longest_chain.max(chain);
        let counters = &mut self.counters[pc as usize];
        counters.warp_instructions += 1;
        counters.active_lanes += u64::from(lanes.count_ones());
    }

    pub fn divergence(&mut self, pc: Pc) {
        self.counters[pc as usize].divergent_branches += 1;
    }

    /// `stated` is the instruction's space, or `None` if its addresses are generic.
    pub fn access(
        &mut self,
        pc: Pc,
        kind: AccessKind,
        stated: Option<Space>,
        block: u64,
        footprint: &Footprint,
    ) {
        for space in [Space::Global, Space::Shared] {
            let lanes = match stated {
                Some(stated) if stated == space => footprint.lanes,
                Some(_) => 0,
                None => {
                    footprint.lanes & mask_of(|lane| Space::of(footprint.addresses[lane]) == space)
                }
            };
            if lanes == 0 {
                continue;
            }
            let cost = cost::of_access(space, kind, footprint, lanes);
            self.counters[pc as usize] += cost;
            let waste = (cost.global_load_sectors + cost.global_store_sectors)
                .saturating_sub(cost.fewest_load_sectors + cost.fewest_store_sectors)
                + cost.shared_bank_conflicts
                + cost.atomic_collisions;
            self.offer(
                pc as usize,
                (waste, lanes.count_ones(), Reverse(block)),
                || {
                    let address =
                        |lane| has(lanes, lane).then(|| footprint.addresses[lane] - space.window());
                    let addresses = std::array::from_fn(address);
                    Box::new(SampleAccess {
                        space,
                        kind,
                        bytes: footprint.bytes,
                        addresses,
                        waste,
                    })
                },
            );
        }
    }

    fn offer(&mut self, pc: usize, rank: Rank, sample: impl FnOnce() -> Box<SampleAccess>) {
        if self.samples[pc]
            .as_ref()
            .is_none_or(|(best, _)| rank > *best)
        {
            self.samples[pc] = Some((rank, sample()));
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.longest_chain = self.longest_chain.max(other.longest_chain);
        for (pc, (counters, sample)) in other.counters.into_iter().zip(other.samples).enumerate() {
            self.counters[pc] += counters;
            if let Some((rank, sample)) = sample {
                self.offer(pc, rank, || sample);
            }
        }
    }

    pub fn finish(self, program: &Program) -> Profile {
        let instructions = self
            .counters
            .into_iter()
            .zip(self.samples)
            .zip(&program.origins);
        let lines = instructions.filter_map(|((counters, sample), origin)| {
            let samples = sample.into_iter().map(|(_, sample)| *sample).collect();
            let location = origin.location.clone();
            (counters != Counters::default()).then_some(LineProfile {
                location,
                counters,
                samples,
            })
        });
        Profile::from_lines(lines, self.longest_chain)
    }
}
