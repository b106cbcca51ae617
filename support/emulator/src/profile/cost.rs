//! What one warp's access costs a GPU's memory.

use super::{AccessKind, Counters};
use crate::Space;
use crate::lanes::{self, LANES, Mask, has};
use crate::memory::Footprint;

const SECTOR_BYTES: u64 = 32;
const BANKS: usize = 32;
const BANK_BYTES: u32 = 4;

/// `lanes` are those of `footprint` that go to `space`, which is global or shared.
pub fn of_access(space: Space, kind: AccessKind, footprint: &Footprint, lanes: Mask) -> Counters {
    let mut cost = Counters::default();
    let addresses = Distinct::of(footprint, lanes, 1);
    if kind == AccessKind::Atomic {
        cost.atomic_collisions = u64::from(lanes.count_ones()) - addresses.count as u64;
    }
    if space == Space::Shared {
        cost.shared_bank_conflicts = bank_conflicts(kind, footprint, lanes);
        return cost;
    }
    let bytes = u64::from(footprint.bytes);
    let sectors =
        Distinct::of(footprint, lanes, SECTOR_BYTES).count as u64 * bytes.div_ceil(SECTOR_BYTES);
    let fewest = (addresses.count as u64 * bytes).div_ceil(SECTOR_BYTES);
    cost.global_sectors = sectors;
    match kind {
        AccessKind::Load => {
            (cost.global_load_sectors, cost.fewest_load_sectors) = (sectors, fewest)
        }
        AccessKind::Store => {
            (cost.global_store_sectors, cost.fewest_store_sectors) = (sectors, fewest)
        }
        AccessKind::Atomic => {}
    }
    cost
}

/// The banks serve 128 bytes a pass, so 8-byte accesses go by half warps and 16-byte ones by
/// quarters. Within such a group, each bank needs a pass for each different word asked of it.
fn bank_conflicts(kind: AccessKind, footprint: &Footprint, lanes: Mask) -> u64 {
    let words_per_lane = footprint.bytes.div_ceil(BANK_BYTES) as usize;
    let mut group_lanes = LANES / words_per_lane;
    if group_lanes < LANES && kind == AccessKind::Load && lanes_pair_up(footprint, lanes) {
        group_lanes *= 2;
    }
    let conflicts = |first_lane: usize| {
        let group = Mask::MAX >> (LANES - group_lanes) << first_lane;
        let words = Distinct::of(footprint, lanes & group, BANK_BYTES.into());
        // Accesses are aligned, so two that clash in any bank clash in their first.
        let mut passes = [0u64; BANKS];
        for &word in &words.values[..words.count] {
            passes[word as usize % BANKS] += 1;
        }
        passes.into_iter().max().unwrap_or(0).saturating_sub(1)
    };
    (0..LANES).step_by(group_lanes).map(conflicts).sum()
}

/// Whether no lane asks for another address than its neighbour, or else than the lane two away.
/// Such a load brings half as much data, so its groups are twice as large.
fn lanes_pair_up(footprint: &Footprint, lanes: Mask) -> bool {
    let agree = |lane: usize, partner: usize| {
        !has(lanes, partner) || footprint.addresses[lane] == footprint.addresses[partner]
    };
    [1, 2]
        .into_iter()
        .any(|distance| lanes::each(lanes).all(|lane| agree(lane, lane ^ distance)))
}

/// The different units of memory that some lanes touch.
struct Distinct {
    values: [u64; LANES],
    count: usize,
}

impl Distinct {
    #[inline(always)]
    fn of(footprint: &Footprint, lanes: Mask, unit_bytes: u64) -> Self {
        let (mut values, mut count, mut highest) = ([0; LANES], 0, None);
        for lane in lanes::each(lanes) {
            let unit = footprint.addresses[lane] / unit_bytes;
            // Addresses mostly rise with the lane, which saves the search.
            if Some(unit) > highest || Some(unit) < highest && !values[..count].contains(&unit) {
                values[count] = unit;
                count += 1;
                highest = highest.max(Some(unit));
            }
        }
        Self { values, count }
    }
}
