//! What a launch cost, in the units that decide speed on a GPU.

pub(crate) mod cost;
mod profiler;

pub(crate) use profiler::Profiler;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use crate::AccessKind;
use crate::{Location, Space};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub totals: Counters,
    /// The lines that ran, in order of file and line.
    pub lines: Vec<LineProfile>,
}

/// What launches cost, in the units that decide speed on a GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// PTX instructions, each counted once for a warp however many lanes run it.
    pub warp_instructions: u64,
    /// The lanes that ran those instructions: at most 32 times as many.
    pub active_lanes: u64,
    /// Branches at which a warp's lanes went both ways.
    pub divergent_branches: u64,
    /// The 32-byte sectors that each warp's load or texture fetch touched.
    pub global_load_sectors: u64,
    /// What the same bytes would have needed, had they lain side by side.
    pub fewest_load_sectors: u64,
    /// The 32-byte sectors that each warp's store touched.
    pub global_store_sectors: u64,
    /// What the same bytes would have needed, had they lain side by side.
    pub fewest_store_sectors: u64,
    /// Passes over shared memory beyond the first that each access needed.
    pub shared_bank_conflicts: u64,
    /// Lanes whose atomic went to the same address as a lower lane's.
    pub atomic_collisions: u64,
    /// All traffic to global memory: the sectors of loads, stores and atomics.
    pub global_sectors: u64,
    /// The most instructions that any warp waits through: its own, and at a barrier those of the
    /// slowest warp. Blocks count as running side by side, and launches one after another.
    pub longest_chain: u64,
}

/// One line of the source, or of the PTX where that names no source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineProfile {
    pub location: Location,
    /// But for the longest chain, which belongs to no line.
    pub counters: Counters,
    /// The line's most wasteful access of each kind to each space, the worst first.
    pub samples: Vec<SampleAccess>,
}

/// One warp's access to global or shared memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SampleAccess {
    pub space: Space,
    pub kind: AccessKind,
    /// What each lane reads or writes.
    pub bytes: u32,
    /// By lane. An address's sector is `address / 32`, and its bank `address / 4 % 32`.
    pub addresses: [Option<u64>; 32],
    /// The needless sectors, bank conflicts and collisions of this one access.
    pub waste: u64,
}

impl Profile {
    /// Adds up the entries that are for the same line.
    fn from_lines(entries: impl Iterator<Item = LineProfile>, longest_chain: u64) -> Self {
        let mut totals: Counters = Counters {
            longest_chain,
            ..Counters::default()
        };
        let mut lines = BTreeMap::new();
        for LineProfile {
            location,
            counters,
            samples,
        } in entries
        {
            let key = match &location.source {
                Some(source) => Ok((source.file.clone(), source.line)),
                None => Err(location.ptx_line),
            };
            let empty = LineProfile {
                location,
                counters: Counters::default(),
                samples: Vec::new(),
            };
            let line = lines.entry(key).or_insert(empty);
            totals += counters;
            line.counters += counters;
            samples.into_iter().for_each(|sample| line.offer(sample));
        }
        Self {
            totals,
            lines: lines.into_values().collect(),
        }
    }
}

impl LineProfile {
    fn offer(&mut self, sample: SampleAccess) {
        let is_alike =
            |other: &&mut SampleAccess| (other.space, other.kind) == (sample.space, sample.kind);
        match self.samples.iter_mut().find(is_alike) {
            Some(other) if other.interest() < sample.interest() => *other = sample,
            Some(_) => {}
            None => self.samples.push(sample),
        }
        self.samples
            .sort_by_key(|sample| Reverse(sample.interest()));
    }
}

impl SampleAccess {
    /// Among equally wasteful accesses, the fullest makes the best picture.
    fn interest(&self) -> (u64, usize) {
        (self.waste, self.addresses.iter().flatten().count())
    }
}

impl AddAssign<&Self> for Profile {
    fn add_assign(&mut self, other: &Self) {
        let longest_chain: u64 = self.totals.longest_chain + other.totals.longest_chain;
        *self = Self::from_lines(
            self.lines.drain(..).chain(other.lines.iter().cloned()),
            longest_chain,
        );
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.warp_instructions += other.warp_instructions;
        self.active_lanes += other.active_lanes;
        self.divergent_branches += other.divergent_branches;
        self.global_load_sectors += other.global_load_sectors;
        self.fewest_load_sectors += other.fewest_load_sectors;
        self.global_store_sectors += other.global_store_sectors;
        self.fewest_store_sectors += other.fewest_store_sectors;
        self.shared_bank_conflicts += other.shared_bank_conflicts;
        self.atomic_collisions += other.atomic_collisions;
        self.global_sectors += other.global_sectors;
        self.longest_chain += other.longest_chain;
    }
}
