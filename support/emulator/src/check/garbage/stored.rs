//! Garbage that has been stored, and which bytes of local memory have been written at all.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::trace::{Trace, bits_of};
use crate::lanes::LANES;

/// By the word of 4 bytes that it lies in.
#[derive(Default)]
pub struct Stored(FxHashMap<u64, Trace>);

impl Stored {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn bytes(&self) -> u64 {
        (self.0.capacity() * size_of::<(u64, Trace)>()) as u64
    }

    /// `address` is aligned to `bytes`.
    pub fn get(&self, address: u64, bytes: u32) -> Trace {
        if bytes == 8 {
            let high: Trace = self.get(address + 4, 4);
            return self.get(address, 4).join(high.at(high.bits << 32));
        }
        let word: Trace = self.0.get(&(address / 4)).copied().unwrap_or_default();
        word.at(word.bits >> (address % 4 * 8) & bits_of(bytes))
    }

    pub fn set(&mut self, address: u64, bytes: u32, trace: Trace) {
        if self.is_empty() && !trace.is_garbage() {
            return;
        } else if bytes == 8 {
            self.set(address, 4, trace);
            return self.set(address + 4, 4, trace.at(trace.bits >> 32));
        }
        let shift: u64 = address % 4 * 8;
        let rest: Trace = self.0.remove(&(address / 4)).unwrap_or_default();
        let rest: Trace = rest.at(rest.bits & !(bits_of(bytes) << shift));
        let word: Trace = rest.join(trace.at((trace.bits & bits_of(bytes)) << shift));
        if word.is_garbage() {
            self.0.insert(address / 4, word);
        }
    }

    pub fn forget(&mut self, addresses: Range<u64>) {
        if !self.is_empty() {
            for word in addresses.start.div_ceil(4)..addresses.end.div_ceil(4) {
                self.0.remove(&word);
            }
        }
    }
}

/// A bit for each written byte of a warp's local memory, by word and lane.
#[derive(Default)]
pub struct LocalWrites(Vec<[u8; LANES]>);

impl LocalWrites {
    /// A call takes these bytes for its variables.
    pub fn forget(&mut self, lane: usize, offsets: Range<u64>) {
        let words: Range<usize> =
            offsets.start.div_ceil(8) as usize..offsets.end.div_ceil(8) as usize;
        self.0.resize(self.0.len().max(words.end), [0; LANES]);
        words.for_each(|word: usize| self.0[word][lane] = 0);
    }

    /// The bits for the aligned 8 bytes around `offset`.
    pub fn around(&mut self, lane: usize, offset: u64) -> &mut u8 {
        &mut self.0[(offset / 8) as usize][lane]
    }
}
