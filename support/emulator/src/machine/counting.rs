//! Atomic adds of 32 bits whose old value nobody wants: what histograms are made of.

use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use crate::Space;
use crate::lanes::{self, Row};
use crate::memory::{Buffer, Footprint};

/// Cores fight over a buffer this small; and going through all of it takes little time.
const MAX_HELD_WORDS: usize = 1024;

/// Sums the adds to a small global buffer on the side, and makes them later in one go.
///
/// A relaxed atomic may take effect late, as long as it does before the same block uses the buffer
/// in another way, and before any fence or barrier.
#[derive(Default)]
pub struct HeldAdds<'a> {
    buffer: Option<&'a Buffer>,
    sums: Vec<u32>,
}

impl<'a> HeldAdds<'a> {
    /// Adds each lane's term to its word, now or later.
    #[inline(always)]
    pub fn add(&mut self, buffer: &'a Buffer, footprint: &Footprint, terms: &Row) {
        let (words, base) = (buffer.words(), buffer.base());
        let index = |lane: usize| (footprint.addresses[lane] - base) as usize / 4;
        if buffer.space == Space::Shared {
            // A block runs on one core at a time.
            lanes::for_each(footprint.lanes, |lane| {
                let word = &words[index(lane)];
                word.store(word.load(Relaxed).wrapping_add(terms[lane] as u32), Relaxed);
            });
        } else if words.len() <= MAX_HELD_WORDS && footprint.lanes.count_ones() > 1 {
            if !self.are_for(buffer) {
                self.settle();
                self.buffer = Some(buffer);
                self.sums.resize(words.len(), 0);
            }
            let sums = self.sums.as_mut_slice();
            lanes::for_each(footprint.lanes, |lane| {
                sums[index(lane)] = sums[index(lane)].wrapping_add(terms[lane] as u32);
            });
        } else {
            lanes::for_each(footprint.lanes, |lane| {
                _ = words[index(lane)].fetch_add(terms[lane] as u32, AcqRel)
            });
        }
    }

    #[inline(always)]
    pub fn are_for(&self, buffer: &Buffer) -> bool {
        self.buffer.is_some_and(|held| std::ptr::eq(held, buffer))
    }

    /// Makes the adds that have been held back.
    pub fn settle(&mut self) {
        let Some(buffer) = self.buffer.take() else {
            return;
        };
        for (word, sum) in buffer.words().iter().zip(self.sums.drain(..)) {
            if sum != 0 {
                word.fetch_add(sum, AcqRel);
            }
        }
    }
}

impl Drop for HeldAdds<'_> {
    fn drop(&mut self) {
        self.settle();
    }
}
