//! The device's allocations, and the host's way into them.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Buffer, CONST_WINDOW, GLOBAL_START, MAX_CONST_BYTES, SHARED_WINDOW, Space};

/// The distance between allocations: no 32-bit index into floats reaches from one to the next.
pub(super) const GAP: u64 = 1 << 36;
const CONST_STRIDE: u64 = 8 * MAX_CONST_BYTES;
const CONST_SLOTS: u64 = (1 << 32) / CONST_STRIDE - 1;
const FREED_REMEMBERED: usize = 256;
/// The host copies and fills in pieces of this size.
const PIECE_BYTES: u64 = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MemoryError {
    /// `available` is what the budget leaves. If that is enough, it was the host that refused.
    #[error(
        "cannot allocate {requested} bytes of device memory; {}",
        if requested > available { format!("the budget leaves {available}") }
        else { "the host has no room for them".to_owned() }
    )]
    OutOfMemory { requested: u64, available: u64 },
    #[error("the {bytes} bytes at {address:#x} are not part of one device allocation")]
    InvalidRange { address: u64, bytes: u64 },
}

type Result<T> = std::result::Result<T, MemoryError>;

#[derive(Default)]
pub struct GlobalMemory {
    /// In order of address.
    buffers: Vec<Buffer>,
    addresses_used: u64,
    last_const_slot: u64,
    bytes_in_use: u64,
    freed: VecDeque<Range<u64>>,
}

impl GlobalMemory {
    pub fn buffers(&self) -> &[Buffer] {
        &self.buffers
    }

    /// `None` if the host has no room.
    pub fn duplicate(&self) -> Option<Self> {
        Some(Self {
            buffers: self
                .buffers
                .iter()
                .map(Buffer::duplicate)
                .collect::<Option<_>>()?,
            freed: self.freed.clone(),
            ..*self
        })
    }

    pub fn bytes_in_use(&self) -> u64 {
        self.bytes_in_use
    }

    /// `space` is global or constant.
    pub fn allocate(&mut self, space: Space, bytes: u64, budget: u64) -> Result<&mut Buffer> {
        let available = budget.saturating_sub(self.bytes_in_use);
        let base = match space {
            _ if bytes > available => None,
            Space::Const => self.next_const_address(),
            _ => self.next_global_address(bytes),
        };
        self.place(space, base, bytes, available)
    }

    /// At an address of the host's, which all lie below the device's own.
    pub fn allocate_at(&mut self, base: u64, bytes: u64, budget: u64) -> Result<&mut Buffer> {
        let available: u64 = budget.saturating_sub(self.bytes_in_use);
        let end: u64 = base.saturating_add(bytes);
        let before: usize = self
            .buffers
            .partition_point(|other: &Buffer| other.base() < end);
        let is_taken: bool = self.buffers[..before]
            .last()
            .is_some_and(|last: &Buffer| last.end() > base);
        if is_taken || end > SHARED_WINDOW || !base.is_multiple_of(256) {
            return Err(MemoryError::InvalidRange {
                address: base,
                bytes,
            });
        }
        self.freed
            .retain(|old: &Range<u64>| old.end <= base || end <= old.start);
        self.place(
            Space::Global,
            Some(base).filter(|_| bytes <= available),
            bytes,
            available,
        )
    }

    fn place(
        &mut self,
        space: Space,
        base: Option<u64>,
        bytes: u64,
        available: u64,
    ) -> Result<&mut Buffer> {
        let buffer = base.and_then(|base| Buffer::new(space, base, bytes, true));
        let buffer = buffer.ok_or(MemoryError::OutOfMemory {
            requested: bytes,
            available,
        })?;
        self.bytes_in_use += bytes;
        let position = self
            .buffers
            .partition_point(|other| other.base() < buffer.base());
        Ok(self.buffers.insert_mut(position, buffer))
    }

    fn next_global_address(&mut self, bytes: u64) -> Option<u64> {
        let base = GLOBAL_START + self.addresses_used;
        let next = base
            .checked_add(bytes)?
            .checked_add(GAP)?
            .checked_next_multiple_of(GAP)?;
        self.addresses_used = Some(next).filter(|&next| next < 1 << 63)? - GLOBAL_START;
        Some(base)
    }

    /// Constants have 32-bit addresses, so theirs come round again.
    fn next_const_address(&mut self) -> Option<u64> {
        (0..CONST_SLOTS).find_map(|_| {
            self.last_const_slot = self.last_const_slot % CONST_SLOTS + 1;
            let base = CONST_WINDOW + self.last_const_slot * CONST_STRIDE;
            self.buffers
                .binary_search_by_key(&base, Buffer::base)
                .is_err()
                .then_some(base)
        })
    }

    pub fn free(&mut self, address: u64) -> Result<()> {
        let index = self.buffers.binary_search_by_key(&address, Buffer::base);
        let index = index.or(Err(MemoryError::InvalidRange { address, bytes: 0 }))?;
        let buffer = self.buffers.remove(index);
        self.bytes_in_use -= buffer.bytes();
        self.freed.truncate(FREED_REMEMBERED);
        self.freed.push_front(buffer.base()..buffer.end());
        Ok(())
    }

    pub fn was_freed(&self, address: u64) -> bool {
        self.freed.iter().any(|range| range.contains(&address))
    }

    /// The index of the buffer that holds the whole range, and the range's offset in it.
    fn locate(&self, address: u64, bytes: u64) -> Result<(usize, u64)> {
        let after = self
            .buffers
            .partition_point(|buffer| buffer.base() <= address);
        match (self.buffers[..after].last(), address.checked_add(bytes)) {
            (Some(buffer), Some(end)) if end <= buffer.end() => {
                Ok((after - 1, address - buffer.base()))
            }
            _ => Err(MemoryError::InvalidRange { address, bytes }),
        }
    }

    pub fn buffer_mut(&mut self, address: u64, bytes: u64) -> Result<(&mut Buffer, u64)> {
        let (index, offset) = self.locate(address, bytes)?;
        Ok((&mut self.buffers[index], offset))
    }

    pub fn read(&self, address: u64, into: &mut [u8]) -> Result<()> {
        let (index, offset) = self.locate(address, into.len() as u64)?;
        self.buffers[index].read_bytes(offset, into);
        Ok(())
    }

    pub fn write(&mut self, address: u64, from: &[u8]) -> Result<()> {
        let bytes = from.len() as u64;
        let (buffer, offset) = self.buffer_mut(address, bytes)?;
        buffer.write_bytes(offset, from);
        buffer.mark_written_by_host(offset..offset + bytes);
        Ok(())
    }

    pub fn fill(&mut self, address: u64, pattern: &[u8], count: u64) -> Result<()> {
        let bytes = count.saturating_mul(pattern.len() as u64);
        let (buffer, start) = self.buffer_mut(address, bytes)?;
        if bytes == 0 {
            return Ok(());
        }
        let piece = pattern.repeat(PIECE_BYTES.div_ceil(pattern.len() as u64).min(count) as usize);
        for done in (0..bytes).step_by(piece.len()) {
            let length = (bytes - done).min(piece.len() as u64);
            buffer.write_bytes(start + done, &piece[..length as usize]);
        }
        buffer.mark_written_by_host(start..start + bytes);
        Ok(())
    }

    /// The ranges may overlap. A copy of unwritten bytes does not count as writing.
    pub fn copy(&mut self, to: u64, from: u64, bytes: u64) -> Result<()> {
        let (target, target_start) = self.locate(to, bytes)?;
        let (source, source_start) = self.locate(from, bytes)?;
        let mut piece = vec![0; bytes.min(PIECE_BYTES) as usize];
        let pieces = bytes.div_ceil(PIECE_BYTES);
        for step in 0..pieces {
            let done = PIECE_BYTES * if to > from { pieces - 1 - step } else { step };
            let piece = &mut piece[..(bytes - done).min(PIECE_BYTES) as usize];
            self.buffers[source].read_bytes(source_start + done, piece);
            self.buffers[target].write_bytes(target_start + done, piece);
        }
        if self.buffers[source].is_all_written(source_start..source_start + bytes) {
            self.buffers[target].mark_written_by_host(target_start..target_start + bytes);
            return Ok(());
        }
        for step in 0..bytes {
            let done = if to > from { bytes - 1 - step } else { step };
            let byte = |start: u64| start + done..start + done + 1;
            if self.buffers[source].is_any_written(byte(source_start)) {
                self.buffers[target].mark_written(byte(target_start));
            }
        }
        Ok(())
    }
}
