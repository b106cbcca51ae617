//! One allocation or variable.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use warpwise_ptx::Type;

use super::written::Written;
use super::{Element, POISON, Space, try_filled};

/// The bytes are kept in atomic words, which lets blocks on different cores share them in safe
/// Rust: a race in a kernel is no race in the emulator.
///
/// Offsets are from the buffer's start. The caller has checked their range and alignment.
pub struct Buffer {
    pub space: Space,
    pub name: Option<String>,
    pub element_bytes: Option<u32>,
    /// What the host meant it to hold, if it has said.
    pub number_type: Option<Type>,
    base: u64,
    bytes: u64,
    words: Vec<AtomicU32>,
    /// `None` if every byte counts as written.
    written: Option<Written>,
}

impl Buffer {
    /// `None` if the host has no room.
    pub fn new(space: Space, base: u64, bytes: u64, tracks_writes: bool) -> Option<Self> {
        Some(Self {
            space,
            name: None,
            element_bytes: None,
            number_type: None,
            base,
            bytes,
            words: try_filled(bytes.div_ceil(4), || AtomicU32::new(POISON))?,
            written: if tracks_writes {
                Some(Written::nothing(bytes)?)
            } else {
                None
            },
        })
    }

    /// `None` if the host has no room.
    pub fn duplicate(&self) -> Option<Self> {
        let mut values = self.words.iter().map(|word: &AtomicU32| word.load(Relaxed));
        Some(Self {
            name: self.name.clone(),
            words: try_filled(self.bytes.div_ceil(4), || values.next().unwrap_or(0).into())?,
            written: self.written.as_ref().map(Written::duplicate),
            ..*self
        })
    }

    pub fn base(&self) -> u64 {
        self.base
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn end(&self) -> u64 {
        self.base + self.bytes
    }

    pub fn words(&self) -> &[AtomicU32] {
        &self.words
    }

    /// Makes the buffer as good as new.
    pub fn reset(&mut self) {
        self.words.fill_with(|| AtomicU32::new(POISON));
        if let Some(written) = &mut self.written {
            written.clear();
        }
    }

    /// Names the place of `address`, which may lie outside the buffer.
    pub fn element(&self, address: u64, access_bytes: u32) -> Element {
        let element_bytes = self.element_bytes.unwrap_or(access_bytes).max(1);
        Element {
            space: self.space,
            buffer: self.name.clone().unwrap_or_else(|| "buffer".into()),
            address,
            index: (address.wrapping_sub(self.base) as i64).div_euclid(element_bytes.into()),
            length: self.bytes / u64::from(element_bytes),
            element_bytes,
        }
    }

    /// Reads 1, 2, 4 or 8 bytes.
    #[inline(always)]
    pub fn load(&self, offset: u64, bytes: u32) -> u64 {
        let word = |index: u64| u64::from(self.words[index as usize].load(Relaxed));
        match bytes {
            8 => word(offset / 4) | word(offset / 4 + 1) << 32,
            4 => word(offset / 4),
            _ => word(offset / 4) >> (offset % 4 * 8) & ((1 << (bytes * 8)) - 1),
        }
    }

    /// Writes 1, 2, 4 or 8 bytes, without marking them as written.
    #[inline(always)]
    pub fn store(&self, offset: u64, bytes: u32, value: u64) {
        let index = (offset / 4) as usize;
        match bytes {
            8 => {
                self.words[index].store(value as u32, Relaxed);
                self.words[index + 1].store((value >> 32) as u32, Relaxed);
            }
            4 => self.words[index].store(value as u32, Relaxed),
            _ => _ = self.update(offset, bytes, |_| value),
        }
    }

    /// Replaces a value by `change` of it, and returns the old one. Atomic for up to 4 bytes.
    #[inline(always)]
    pub fn update(&self, offset: u64, bytes: u32, change: impl Fn(u64) -> u64) -> u64 {
        if bytes == 8 {
            let old = self.load(offset, 8);
            let new = change(old);
            self.words[(offset / 4) as usize].store(new as u32, Relaxed);
            self.words[(offset / 4) as usize + 1].store((new >> 32) as u32, Relaxed);
            return old;
        }
        let word = &self.words[(offset / 4) as usize];
        let shift = if bytes == 4 { 0 } else { offset % 4 * 8 };
        let field = u32::MAX >> (32 - bytes * 8) << shift;
        let extract = |word: u32| u64::from((word & field) >> shift);
        let changed = |word: u32| word & !field | (change(extract(word)) as u32) << shift & field;
        if self.space == Space::Shared {
            // A block runs on one core at a time, so nothing can come between these two.
            let old = word.load(Relaxed);
            word.store(changed(old), Relaxed);
            return extract(old);
        }
        let unless_same = |word| Some(changed(word)).filter(|&new| new != word);
        let (Ok(old) | Err(old)) = word.fetch_update(AcqRel, Acquire, unless_same);
        extract(old)
    }

    pub fn tracks_writes(&self) -> bool {
        self.written.is_some()
    }

    #[inline]
    pub fn mark_written(&self, offsets: Range<u64>) {
        if let Some(written) = &self.written {
            written.mark(offsets);
        }
    }

    #[inline]
    pub fn is_any_written(&self, offsets: Range<u64>) -> bool {
        self.written
            .as_ref()
            .is_none_or(|written| written.any(offsets))
    }

    pub fn is_all_written(&self, offsets: Range<u64>) -> bool {
        self.written
            .as_ref()
            .is_none_or(|written| written.all(offsets))
    }

    pub fn mark_unwritten(&self, offsets: Range<u64>) {
        if let Some(written) = &self.written {
            written.unmark(offsets);
        }
    }

    /// A bit for each written byte among the aligned 8 around `offset`.
    #[inline]
    pub fn written_around(&self, offset: u64) -> u8 {
        (self.written.as_ref()).map_or(u8::MAX, |written: &Written| written.eight(offset & !7))
    }

    /// The first of two words in a row that nothing has written, or of the last. One alone may be
    /// a struct's padding.
    pub fn first_unwritten(&self, offsets: Range<u64>) -> Option<u64> {
        let mut starts = offsets.clone().step_by(4);
        let is_blank = |&start: &u64| !self.is_any_written(start..offsets.end.min(start + 8));
        (!self.is_all_written(offsets.clone())).then(|| starts.find(is_blank))?
    }

    /// The runs of elements of which no byte has been written.
    pub fn unwritten_elements(&self) -> Vec<Range<u64>> {
        let mut runs: Vec<Range<u64>> = Vec::new();
        if self.is_all_written(0..self.bytes) {
            return runs;
        }
        let width: u64 = self.element_bytes.unwrap_or(1).max(1).into();
        for index in 0..self.bytes / width {
            match runs.last_mut() {
                _ if self.is_any_written(index * width..(index + 1) * width) => {}
                Some(run) if run.end == index => run.end += 1,
                _ => runs.push(index..index + 1),
            }
        }
        runs
    }

    /// Notes a write by the host. Once that covers the buffer, kernels need not track theirs.
    pub fn mark_written_by_host(&mut self, offsets: Range<u64>) {
        if offsets == (0..self.bytes) {
            self.written = None;
        }
        self.mark_written(offsets);
    }

    pub fn read_bytes(&self, offset: u64, into: &mut [u8]) {
        let (head, rest) = into.split_at_mut(bytes_before_word(offset, into.len()));
        let (body, tail) = rest.as_chunks_mut::<4>();
        let body_start = offset + head.len() as u64;
        let tail_start = body_start + 4 * body.len() as u64;
        for (bytes, word) in body
            .iter_mut()
            .zip(&self.words[(body_start / 4) as usize..])
        {
            *bytes = word.load(Relaxed).to_le_bytes();
        }
        for (offset, byte) in (offset..).zip(head).chain((tail_start..).zip(tail)) {
            *byte = self.load(offset, 1) as u8;
        }
    }

    /// Writes any number of bytes, without marking them as written.
    pub fn write_bytes(&mut self, offset: u64, from: &[u8]) {
        let (head, rest) = from.split_at(bytes_before_word(offset, from.len()));
        let (body, tail) = rest.as_chunks::<4>();
        let body_start = offset + head.len() as u64;
        let tail_start = body_start + 4 * body.len() as u64;
        for (bytes, word) in body
            .iter()
            .zip(&mut self.words[(body_start / 4) as usize..])
        {
            *word.get_mut() = u32::from_le_bytes(*bytes);
        }
        for (offset, &byte) in (offset..).zip(head).chain((tail_start..).zip(tail)) {
            self.store(offset, 1, byte.into());
        }
    }
}

fn bytes_before_word(offset: u64, at_most: usize) -> usize {
    at_most.min((offset.wrapping_neg() % 4) as usize)
}

impl Hash for Buffer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.words
            .iter()
            .for_each(|word| word.load(Relaxed).hash(state));
    }
}
