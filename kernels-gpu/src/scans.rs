//! Running sums of one value from each thread: across a warp, and then a block.

use warpwise_kit::prelude::*;

use crate::Number;

/// What a scan tells one of those who took part.
pub struct Scanned<T> {
    /// The sum of the values of those before it.
    pub before: T,
    /// The sum of all values.
    pub total: T,
}

/// Doubling, from register to register.
pub fn warp_scan<T: Number>(mut sum: T, warp: Warp) -> Scanned<T> {
    for distance in doublings(LANES) {
        let left: T = warp.shuffle_up(sum, distance);
        if warp.lane() >= distance {
            sum = sum + left;
        }
    }
    // Taking off the lane's own value would do for integers, but not for floats.
    let left: T = warp.shuffle_up(sum, 1);
    Scanned {
        before: if warp.lane() > 0 { left } else { T::default() },
        total: warp.shuffle(sum, LANES - 1),
    }
}

/// Scans one `total` from each warp of the block. Every warp does so for itself, which saves a
/// second barrier.
pub fn scan_warps<T: Number>(total: T, warp: Warp, totals: Shared<[T; LANES]>) -> Scanned<T> {
    let totals: &[T] = sync(totals.fill_by_warp(warp, total));
    let warps: Scanned<T> = warp_scan(totals.get(warp.lane()).copied().unwrap_or_default(), warp);
    Scanned {
        before: warp.shuffle(warps.before, warp.index()),
        total: warps.total,
    }
}

pub fn block_scan(value: u32, warp: Warp, warp_totals: Shared<[u32; LANES]>) -> Scanned<u32> {
    let lanes: Scanned<u32> = warp_scan(value, warp);
    let warps: Scanned<u32> = scan_warps(lanes.total, warp, warp_totals);
    Scanned {
        before: warps.before + lanes.before,
        total: warps.total,
    }
}

/// Given where each part `ends`, where this one starts.
pub fn start_of(part: usize, ends: &[u32]) -> u32 {
    if part > 0 { ends[part - 1] } else { 0 }
}

/// The scan of a ballot: how many of the lanes before this one have their bit set.
pub fn votes_before(votes: u32, warp: Warp) -> u32 {
    (votes & ((1 << warp.lane()) - 1)).count_ones()
}
