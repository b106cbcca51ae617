//! One end of a copy or a fill. Each is a rectangle: a plain one has one row.

use std::ops::Range;

use warpwise_emulator::{Finding, FindingKind, Reach};
use warpwise_words::counted;

use super::{Context, Kind};
use crate::failure::{Failure, Result};

/// Where a call says that its memory is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
    Any,
}

#[derive(Clone, Copy)]
pub struct Rows {
    pub first: u64,
    pub pitch: usize,
    pub side: Side,
}

impl Rows {
    pub(super) fn start_of(self, row: usize) -> u64 {
        self.first + (row * self.pitch) as u64
    }

    pub(super) fn reach(
        self,
        bytes: usize,
        rows: usize,
        writes: bool,
    ) -> impl Iterator<Item = Reach> {
        (0..rows).map(move |row: usize| Reach {
            bytes: self.start_of(row)..self.start_of(row) + bytes as u64,
            writes,
            is_atomic: false,
        })
    }
}

impl Context {
    /// Checks that `count` rows of `bytes` lie where the call says. `role` is "the copy's source", say.
    pub(super) fn check_rows(
        &mut self,
        rows: &mut Rows,
        bytes: usize,
        count: usize,
        role: &str,
    ) -> Result<Kind> {
        if count > 1 && rows.pitch < bytes {
            let reason: String =
                format!("rows of {bytes} bytes do not fit a pitch of {}", rows.pitch);
            return Err(Failure::invalid_value(reason));
        }
        rows.first = self.home_of(rows.first);
        let (first, kind): (u64, Kind) = (rows.first, self.kind_of(rows.first));
        let span: u64 = (count - 1).saturating_mul(rows.pitch).saturating_add(bytes) as u64;
        let extent: Option<Range<u64>> = self.extent(first);
        let finding: Finding = match extent {
            Some(extent) if span <= extent.end - first => return Ok(kind),
            Some(extent) => {
                let message: String = format!(
                    "{role} runs past the end of {}: it takes {}, where {} are left",
                    self.name_of(first),
                    counted(span, "byte"),
                    extent.end - first,
                );
                let cure: &str = "give the allocation and this call the same size, in bytes";
                self.with_origin(Finding::new(FindingKind::OutOfBounds, message, cure), first)
            }
            None if let Some(finding) = self.freed_before(first, "is used after it was freed") => {
                finding
            }
            None if first == 0 => Finding::new(
                FindingKind::WrongPointer,
                format!("{role} is a null pointer"),
                "allocate the memory first, and check that the allocation succeeded",
            ),
            None if kind == Kind::Device || first.checked_add(span).is_none() => Finding::new(
                FindingKind::OutOfBounds,
                format!("{role} lies in no allocation"),
                "check the offset that is added to the pointer",
            ),
            None if rows.side == Side::Device => Finding::new(
                FindingKind::WrongPointer,
                format!("{role} is said to be on the device, but is in ordinary host memory"),
                "a copy takes its destination first: check that order, the direction, and that no `&` \
                 stands before a device pointer",
            ),
            None => return Ok(kind),
        };
        Err(Failure::mistake(finding))
    }
}
