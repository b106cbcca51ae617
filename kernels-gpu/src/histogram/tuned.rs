//! Two ideas bring the histogram close to the speed of only reading its input.
//!
//! A thread loads 64 bytes at a time, so far more data is on its way at once. And each lane has a
//! column of counters to itself: shared memory has 32 banks, a column lies in one bank, and so no
//! two lanes of a warp ever wait for each other, whatever the data.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use warpwise_kit::prelude::*;
use warpwise_kit::{byte_of, equal_parts};

use super::BINS;

/// As much as a thread can load with one instruction.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Chunk([u32; 4]);

#[kernel]
pub fn histogram_tuned(
    bytes: &[u8],
    bins: &[AtomicU32; BINS],
    counts: Shared<[u32; BINS * LANES]>,
) {
    let mut counts: Filled<u32> = counts.fill(BINS * LANES, |_| 0);

    let counters: &[AtomicU32] = sync(counts.atomics());
    let lane: usize = me() % LANES;
    let count = |byte: usize| counters[byte * LANES + lane].fetch_add(1, Relaxed);
    let count_chunk = |Chunk(words)| {
        for word in words {
            for place in 0..4 {
                count(byte_of(word, place));
            }
        }
    };

    // A chunk must start at an address that divides by 16, which leaves a few bytes at each end.
    let (head, chunks, _) = bytemuck::pod_align_to::<u8, Chunk>(bytes);
    let parts = equal_parts::<_, 4>(chunks);
    let tail = &bytes[head.len() + 4 * size_of_val(parts[0])..];

    for i in grid_stride(parts[0].len()) {
        let [a, b, c, d] = parts.map(|part| part[i]);
        count_chunk(a);
        count_chunk(b);
        count_chunk(c);
        count_chunk(d);
    }
    for i in grid_stride(head.len()) {
        count(head[i].into());
    }
    for i in grid_stride(tail.len()) {
        count(tail[i].into());
    }

    let counts: &[u32] = sync(counts);
    for bin in block_stride(BINS) {
        // Each lane starts at its own column, so that these reads miss each other's banks too.
        let row = (0..LANES).map(|step| counts[bin * LANES + (lane + step) % LANES]);
        bins[bin].fetch_add(row.sum(), Relaxed);
    }
}
