//! Allocating and freeing, and telling what kind of memory an address is in.

use std::ops::Range;

use cust_raw::CUresult;
use warpwise_emulator::{Finding, FindingKind, MemoryError};

use super::models::PITCH_ALIGNMENT;
use super::{Clock, Context, Emulator};
use crate::arguments::Target;
use crate::failure::{Failure, Result};
use crate::host::Call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Device,
    Managed,
    Pinned,
    /// The program's own memory, which it has pinned.
    Registered,
    /// Ordinary host memory, or none at all.
    Pageable,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Device => "device",
            Self::Managed => "managed",
            Self::Pinned => "pinned",
            Self::Registered => "registered",
            Self::Pageable => "ordinary host",
        }
    }
}

/// The emulator's own addresses lie above any that a process has.
pub(super) fn is_on_device(address: u64) -> bool {
    address >> 48 != 0
}

impl From<MemoryError> for Failure {
    fn from(error: MemoryError) -> Self {
        match error {
            MemoryError::OutOfMemory { .. } => Self::new(CUresult::CUDA_ERROR_OUT_OF_MEMORY, error),
            _ => Self::invalid_value(error),
        }
    }
}

impl Emulator {
    pub fn allocate(&mut self, into: &Target<u64>, kind: Kind, bytes: usize, flags: u32) -> Result {
        let call: Call = self.call.clone();
        let context: &mut Context = self.context()?;
        // First, so that a bad pointer leaves nothing allocated.
        into.put(0)?;
        let address: u64 = match kind {
            _ if bytes == 0 => {
                return Err(Failure::invalid_value(
                    "an allocation needs at least one byte",
                ));
            }
            Kind::Device => context.device.allocate(bytes as u64)?,
            _ => context.allocate_pinned(kind, bytes, flags)?,
        };
        context.note_allocation(address..address + bytes as u64, kind, call);
        into.put(address)
    }

    /// Gives the distance in bytes from one row to the next.
    pub fn allocate_pitched(
        &mut self,
        into: &Target<u64>,
        row_bytes: usize,
        rows: usize,
        element: u32,
    ) -> Result<usize> {
        if !matches!(element, 4 | 8 | 16) {
            let reason: String =
                format!("a pitched allocation is read 4, 8 or 16 bytes at a time, not {element}");
            return Err(Failure::invalid_value(reason));
        }
        let pitch: usize = (row_bytes.div_ceil(PITCH_ALIGNMENT)).saturating_mul(PITCH_ALIGNMENT);
        self.allocate(into, Kind::Device, pitch.saturating_mul(rows), 0)?;
        Ok(pitch)
    }

    /// Waits for the device, as NVIDIA's driver does. `kinds` are those that this call can free.
    pub fn free(&mut self, address: u64, kinds: &[Kind]) -> Result {
        let call: Call = self.call.clone();
        match address {
            0 => self.context().map(drop),
            _ => self.idle_context()?.free(address, kinds, call),
        }
    }

    pub fn free_in(&mut self, address: u64, stream: u64) -> Result {
        let (stream, call): (u64, Call) = (self.stream(stream)?, self.call.clone());
        let before: Clock = self.context()?.order.submit(stream, &Clock::default())?.1;
        self.hurry(&before)?;
        match address {
            0 => Ok(()),
            _ => self.context()?.free(address, &[Kind::Device], call),
        }
    }
}

impl Context {
    fn free(&mut self, address: u64, kinds: &[Kind], call: Call) -> Result {
        let kind: Kind = self.kind_of(address);
        let (message, cure): (String, &str) = match self.extent(address) {
            None if let Some(finding) = self.freed_before(address, "is freed a second time") => {
                return Err(Failure::mistake(finding));
            }
            _ if !kinds.contains(&kind) => (
                format!(
                    "this call frees {} memory, and is given {} memory",
                    kinds[0].name(),
                    kind.name()
                ),
                "free memory with the partner of the call that allocated it",
            ),
            Some(extent) if extent.start == address => {
                match kind {
                    Kind::Device => self.device.free(address)?,
                    _ => self.free_pinned(address)?,
                }
                self.note_freeing(address, call);
                return Ok(());
            }
            _ => (
                "the pointer to free is not the start of an allocation".to_owned(),
                "keep the pointer that the allocation gave, and free that",
            ),
        };
        let finding: Finding = Finding::new(FindingKind::WrongPointer, message, cure);
        Err(Failure::mistake(self.with_origin(finding, address)))
    }

    pub fn kind_of(&self, address: u64) -> Kind {
        match self.pinned_around(address) {
            Some((_, pinned)) => pinned.kind,
            None if is_on_device(address) => Kind::Device,
            None => Kind::Pageable,
        }
    }

    pub fn require(&self, address: u64, kind: Kind) -> Result {
        let wrong = || Failure::invalid_value(format!("this is no {} memory", kind.name()));
        (self.kind_of(address) == kind)
            .then_some(())
            .ok_or_else(wrong)
    }

    /// Of the allocation that holds `address`.
    pub fn extent(&mut self, address: u64) -> Option<Range<u64>> {
        let (start, bytes): (u64, u64) = match self.pinned_around(address) {
            Some((start, pinned)) => (start, pinned.bytes as u64),
            None => self.device.extent_around(address)?,
        };
        Some(start..start + bytes)
    }

    /// Its start and its size.
    pub fn extent_around(&mut self, address: u64) -> Result<(u64, u64)> {
        let reason: &str = "no allocation has this address";
        let extent: Range<u64> = (self.extent(address))
            .ok_or_else(|| Failure::new(CUresult::CUDA_ERROR_NOT_FOUND, reason))?;
        Ok((extent.start, extent.end - extent.start))
    }
}
