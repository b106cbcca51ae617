//! What the tape is shown of a running warp.

use super::Bytes;
use crate::lanes::{self, Mask};
use crate::memory::{self, POISON};
use crate::program::{Pc, Program};
use crate::registers::Registers;
use crate::{Location, Space};

/// An operation that some lanes are about to carry out.
pub struct Moment<'m> {
    pub program: &'m Program,
    pub pc: Pc,
    pub warp: usize,
    pub registers: &'m Registers,
    pub active: Mask,
    pub live: Mask,
    pub at_barrier: Mask,
}

/// One lane's part in an access.
pub struct Use<'u> {
    pub lane: usize,
    pub buffer: &'u memory::Buffer,
    pub before: Bytes,
    pub after: Bytes,
}

impl<'m> Moment<'m> {
    /// Code that has no line of its own goes with the nearest line before it.
    pub(super) fn location(&self) -> &'m Location {
        const REACH: usize = 64;
        let place: (Pc, u32) = (self.pc, self.registers.frame);
        let pc: usize =
            (self.program).blamed(self.registers, place, lanes::first(self.active)) as usize;
        let mut before = self.program.origins[..=pc].iter().rev().take(REACH);
        let with_source = before.find(|origin| origin.location.source.is_some());
        &with_source.unwrap_or(&self.program.origins[pc]).location
    }
}

pub fn read(buffer: &memory::Buffer, address: u64, bytes: u64) -> Bytes {
    let start: u64 = address - buffer.base();
    // Only the checker has shared memory keep track of what is written.
    let is_fresh = |offset: u64| {
        buffer.space == Space::Shared
            && !buffer.tracks_writes()
            && buffer.load(offset & !3, 4) == POISON.into()
    };
    let byte = |offset: u64| {
        (offset < buffer.bytes() && buffer.is_any_written(offset..offset + 1) && !is_fresh(offset))
            .then(|| buffer.load(offset, 1) as u8)
    };
    (start..start + bytes).map(byte).collect()
}
