//! The addresses of one warp's access, and their shape.

use std::ops::Range;

use super::{Buffer, Space};
use crate::lanes::{self, ALL, LANES, Mask, Row, any_bits, mask_of};

pub struct Footprint {
    /// Generic addresses. Lanes that take no part repeat the first that does, so that a loop can
    /// run over all 32.
    pub addresses: Row,
    pub lanes: Mask,
    /// What each lane reads or writes; a power of two.
    pub bytes: u32,
    pub shape: Shape,
    pub is_aligned: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// All lanes have the same address.
    Uniform,
    /// The lanes are consecutive, and each starts where the one before ends.
    Contiguous,
    Scattered,
}

impl Footprint {
    /// Each lane's address is its base plus `offset`, in `space` or else generic.
    #[inline(always)]
    pub fn new(space: Option<Space>, bases: &Row, offset: i64, bytes: u32, lanes: Mask) -> Self {
        let window = space.map_or(0, Space::window);
        // Addresses within a window have 32 bits, whatever the width of their register.
        let within = if window == 0 {
            u64::MAX
        } else {
            u32::MAX.into()
        };
        let address = |lane: usize| bases[lane].wrapping_add(offset as u64) & within | window;
        let (first_lane, last_lane) = (lanes::first(lanes), lanes.ilog2() as usize);
        let (first, last) = (address(first_lane), address(last_lane));
        let mut footprint = Self {
            addresses: Row::from_fn(address),
            lanes,
            bytes,
            shape: Shape::Scattered,
            is_aligned: true,
        };
        if lanes != ALL {
            footprint.addresses.assign(&Row::splat(first), !lanes);
        }
        let addresses = &footprint.addresses;

        let steps = &STEPS[bytes.ilog2() as usize];
        let origin = first.wrapping_sub(steps[first_lane]);
        let misstep = |lane: usize| addresses[lane].wrapping_sub(steps[lane]) ^ origin;
        let is_contiguous = match lanes >> first_lane {
            _ if last.wrapping_sub(steps[last_lane]) != origin => false,
            ALL => any_bits(misstep) == 0,
            run => {
                run > 1
                    && (run + 1).is_power_of_two()
                    && mask_of(|lane| misstep(lane) == 0) == lanes
            }
        };
        let differences = if is_contiguous {
            0
        } else {
            any_bits(|lane| addresses[lane] ^ first)
        };
        footprint.is_aligned = (first | differences) & u64::from(bytes - 1) == 0;
        if is_contiguous {
            footprint.shape = Shape::Contiguous;
        } else if differences == 0 {
            footprint.shape = Shape::Uniform;
        }
        footprint
    }

    /// One lane's part.
    pub fn only(&self, lane: usize) -> Self {
        Self::of_lane(lane, self.addresses[lane], self.bytes)
    }

    pub fn of_lane(lane: usize, address: u64, bytes: u32) -> Self {
        let is_aligned = address.is_multiple_of(bytes.into());
        Self {
            addresses: Row::splat(address),
            lanes: 1 << lane,
            bytes,
            shape: Shape::Uniform,
            is_aligned,
        }
    }

    /// The address of the first lane that takes part.
    #[inline(always)]
    pub fn first(&self) -> u64 {
        self.addresses[lanes::first(self.lanes)]
    }

    /// The distance from each lane's address to the next lane's, if it is the same for all.
    #[inline(always)]
    pub fn stride(&self) -> Option<u32> {
        match self.shape {
            Shape::Uniform => Some(0),
            Shape::Contiguous => Some(self.bytes),
            Shape::Scattered => None,
        }
    }

    /// The offsets in `buffer` that the lanes cover together, if they leave no gaps.
    #[inline(always)]
    pub fn span(&self, buffer: &Buffer) -> Option<Range<u64>> {
        let elements = match self.shape {
            Shape::Uniform => 1,
            Shape::Contiguous => {
                LANES as u32 - self.lanes.leading_zeros() - self.lanes.trailing_zeros()
            }
            Shape::Scattered => return None,
        };
        let start = self.first() - buffer.base();
        Some(start..start + u64::from(elements * self.bytes))
    }

    /// `buffer` is the one that holds the first lane's address.
    #[inline(always)]
    pub fn lies_in(&self, buffer: &Buffer) -> bool {
        match self.span(buffer) {
            Some(span) => span.end <= buffer.bytes(),
            None => {
                let (low, high) = (buffer.base(), buffer.end() - u64::from(self.bytes));
                let margins = |address: u64| address.wrapping_sub(low) | high.wrapping_sub(address);
                any_bits(|lane| margins(self.addresses[lane])) as i64 >= 0
            }
        }
    }
}

/// For each width of access, how far each lane lies from lane 0 when they are contiguous.
static STEPS: [[u64; LANES]; 7] = {
    let mut steps = [[0; LANES]; 7];
    let mut index = 0;
    while index < 7 * LANES {
        steps[index / LANES][index % LANES] = ((index % LANES) as u64) << (index / LANES);
        index += 1;
    }
    steps
};
