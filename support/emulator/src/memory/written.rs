use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::try_filled;

/// Which bytes of a buffer have ever been written, at a bit a byte.
pub struct Written(Vec<AtomicU64>);

impl Written {
    pub fn nothing(bytes: u64) -> Option<Self> {
        try_filled(bytes.div_ceil(64), AtomicU64::default).map(Self)
    }

    pub fn duplicate(&self) -> Self {
        Self(
            self.0
                .iter()
                .map(|word: &AtomicU64| word.load(Relaxed).into())
                .collect(),
        )
    }

    pub fn clear(&mut self) {
        self.0.fill_with(AtomicU64::default);
    }

    #[inline]
    pub fn mark(&self, bytes: Range<u64>) {
        for (word, bits) in self.words(bytes) {
            // The read-modify-write is slow, and can mostly be avoided.
            if bits == u64::MAX {
                word.store(bits, Relaxed);
            } else if word.load(Relaxed) & bits != bits {
                word.fetch_or(bits, Relaxed);
            }
        }
    }

    pub fn unmark(&self, bytes: Range<u64>) {
        for (word, bits) in self.words(bytes) {
            word.fetch_and(!bits, Relaxed);
        }
    }

    #[inline]
    pub fn any(&self, bytes: Range<u64>) -> bool {
        self.words(bytes)
            .any(|(word, bits)| word.load(Relaxed) & bits != 0)
    }

    /// A bit for each of the 8 bytes from `offset`, which is a multiple of 8.
    #[inline]
    pub fn eight(&self, offset: u64) -> u8 {
        (self.0[(offset / 64) as usize].load(Relaxed) >> (offset % 64)) as u8
    }

    pub fn all(&self, bytes: Range<u64>) -> bool {
        self.words(bytes)
            .all(|(word, bits)| word.load(Relaxed) & bits == bits)
    }

    /// The words that cover `bytes`, each with the bits that do.
    #[inline]
    fn words(&self, bytes: Range<u64>) -> impl Iterator<Item = (&AtomicU64, u64)> {
        let mut next = bytes.start;
        std::iter::from_fn(move || {
            let start = next;
            next = bytes.end.min((start | 63) + 1);
            (start < next).then(|| {
                let bits = u64::MAX >> (64 - (next - start)) << (start % 64);
                (&self.0[(start / 64) as usize], bits)
            })
        })
    }
}
