//! Moving a warp's values to and from a buffer, once the addresses are known to be good.

use std::sync::atomic::Ordering::Relaxed;

use crate::lanes::{self, ALL, LANES, Row};
use crate::memory::{Buffer, Footprint, Shape};

/// Reads the element of `bytes` that lies `skip` bytes past each lane's address.
#[inline(always)]
pub fn gather(buffer: &Buffer, footprint: &Footprint, skip: u32, bytes: u32) -> Row {
    let origin = buffer.base() - u64::from(skip);
    let first = footprint.first() - origin;
    if footprint.shape == Shape::Uniform {
        return Row::splat(buffer.load(first, bytes));
    }
    if is_dense(footprint, bytes) && bytes == 4 {
        let words = &buffer.words()[first as usize / 4..][..LANES];
        return Row::from_fn(|lane| words[lane].load(Relaxed).into());
    }
    if is_dense(footprint, bytes) && bytes == 1 && first.is_multiple_of(4) {
        let mut all = [[0; 4]; LANES / 4];
        for (four, word) in all
            .iter_mut()
            .zip(&buffer.words()[first as usize / 4..][..LANES / 4])
        {
            *four = word.load(Relaxed).to_le_bytes();
        }
        return Row::from_fn(|lane| all.as_flattened()[lane].into());
    }
    let offset = |lane: usize| footprint.addresses[lane] - origin;
    // A loop for each width, so that none tests it.
    match bytes {
        1 => Row::from_fn(|lane| buffer.load(offset(lane), 1)),
        2 => Row::from_fn(|lane| buffer.load(offset(lane), 2)),
        4 => Row::from_fn(|lane| buffer.load(offset(lane), 4)),
        _ => Row::from_fn(|lane| buffer.load(offset(lane), 8)),
    }
}

/// Writes the element of `bytes` that lies `skip` bytes past each lane's address.
#[inline(always)]
pub fn scatter(buffer: &Buffer, footprint: &Footprint, skip: u32, bytes: u32, values: &Row) {
    let origin = buffer.base() - u64::from(skip);
    let first = footprint.first() - origin;
    let offset = |lane: usize| footprint.addresses[lane] - origin;
    if is_dense(footprint, bytes) && bytes <= 4 && first.is_multiple_of(4) {
        let words = &buffer.words()[first as usize / 4..];
        if bytes == 4 {
            words
                .iter()
                .zip(values.iter())
                .for_each(|(word, &value)| word.store(value as u32, Relaxed));
            return;
        }
        // Whole words need no read-modify-write.
        for (word, parts) in words.iter().zip(values.chunks(4 / bytes as usize)) {
            word.store(pack(parts.iter().copied(), bytes) as u32, Relaxed);
        }
    } else if bytes == 4 {
        lanes::for_each(
            footprint.lanes,
            #[inline(always)]
            |lane| buffer.store(offset(lane), 4, values[lane]),
        );
    } else {
        lanes::each(footprint.lanes)
            .for_each(|lane| buffer.store(offset(lane), bytes, values[lane]));
    }
}

/// Joins narrow values of `bytes` each, the first lowest.
#[inline(always)]
pub fn pack(parts: impl DoubleEndedIterator<Item = u64>, bytes: u32) -> u64 {
    let bits = 8 * bytes;
    parts.rfold(0, |packed, part| packed << bits | part & ((1 << bits) - 1))
}

#[inline(always)]
pub fn mark_written(buffer: &Buffer, footprint: &Footprint) {
    if !buffer.tracks_writes() {
        return;
    }
    if let Some(span) = footprint.span(buffer) {
        return buffer.mark_written(span);
    }
    // A warp of a 2-D block still writes runs of neighbours.
    let mut run = 0..0;
    for lane in lanes::each(footprint.lanes) {
        let offset = footprint.addresses[lane] - buffer.base();
        if offset != run.end {
            buffer.mark_written(run);
            run = offset..offset;
        }
        run.end += u64::from(footprint.bytes);
    }
    buffer.mark_written(run);
}

/// Whether a whole warp's elements lie side by side.
fn is_dense(footprint: &Footprint, bytes: u32) -> bool {
    footprint.shape == Shape::Contiguous && footprint.lanes == ALL && footprint.bytes == bytes
}
