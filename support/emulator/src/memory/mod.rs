//! Device memory.
//!
//! Every space has a window in one generic address space. Buffers lie far apart in it, so that an
//! access past the end of one lands in no other.

mod buffer;
mod element;
mod footprint;
mod global;
mod heap;
mod local;
mod texture;
mod written;

pub use buffer::Buffer;
pub use element::Element;
pub use footprint::{Footprint, Shape};
pub use global::{GlobalMemory, MemoryError};
pub use heap::Heap;
pub use local::LocalMemory;
pub use texture::{AddressMode, Geometry, Sampling, TexelFormat, TexelKind, Texture};

/// What memory holds before anything is written to it: far from zero as any type.
pub const POISON: u32 = 0xCDCD_CDCD;

const WINDOW_BITS: u32 = 48;
pub const SHARED_WINDOW: u64 = 1 << WINDOW_BITS;
pub const LOCAL_WINDOW: u64 = 2 << WINDOW_BITS;
const PARAM_WINDOW: u64 = 3 << WINDOW_BITS;
const FUNCTION_WINDOW: u64 = 4 << WINDOW_BITS;
const CONST_WINDOW: u64 = 5 << WINDOW_BITS;
const GLOBAL_START: u64 = 16 << WINDOW_BITS;

/// The most shared memory that a block can have, as on the largest GPUs.
pub const MAX_SHARED_BYTES: u64 = 227 << 10;
/// The most that a constant variable can hold, as on a GPU.
pub const MAX_CONST_BYTES: u64 = 64 << 10;
/// The distance between shared variables.
pub const SHARED_STRIDE: u64 = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Global,
    Const,
    Shared,
    Local,
    /// A kernel's parameters.
    Param,
}

impl Space {
    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Const => "constant",
            Self::Shared => "shared",
            Self::Local => "local",
            Self::Param => "parameter",
        }
    }

    /// The space that a generic address lies in.
    #[inline]
    pub(crate) fn of(address: u64) -> Self {
        match address >> WINDOW_BITS << WINDOW_BITS {
            SHARED_WINDOW => Self::Shared,
            LOCAL_WINDOW => Self::Local,
            PARAM_WINDOW => Self::Param,
            CONST_WINDOW => Self::Const,
            _ => Self::Global,
        }
    }

    /// What turns an address in this space into a generic one.
    #[inline]
    pub(crate) fn window(self) -> u64 {
        match self {
            Self::Shared => SHARED_WINDOW,
            Self::Local => LOCAL_WINDOW,
            Self::Const => CONST_WINDOW,
            Self::Global | Self::Param => 0,
        }
    }
}

/// The address of a kernel's parameter, by its position.
pub fn param_address(position: usize) -> u64 {
    PARAM_WINDOW + ((position as u64) << 24)
}

/// The address of a function, by its index in the module.
pub fn function_address(index: u32) -> u64 {
    FUNCTION_WINDOW + 16 * u64::from(index)
}

pub fn function_at(address: u64) -> Option<u32> {
    let index = (address / 16) as u32;
    (function_address(index) == address).then_some(index)
}

/// The buffer that holds the byte at `address`, among `buffers` in order of address.
#[inline]
pub fn find(buffers: &[Buffer], address: u64) -> Option<&Buffer> {
    let after = buffers.partition_point(|buffer| buffer.base() <= address);
    buffers[..after]
        .last()
        .filter(|buffer| address < buffer.end())
}

/// The element that a stray `address` would be, were the nearest buffer longer.
pub fn nearest_element(buffers: &[Buffer], address: u64, access_bytes: u32) -> Option<Element> {
    let distance = |buffer: &&Buffer| {
        buffer
            .base()
            .saturating_sub(address)
            .max(address.saturating_sub(buffer.end()))
    };
    // The host's memory lies closer together.
    let reach = |buffer: &Buffer| {
        if buffer.base() < SHARED_WINDOW {
            1 << 30
        } else {
            global::GAP
        }
    };
    let nearest = buffers
        .iter()
        .min_by_key(distance)
        .filter(|b| distance(b) < reach(b) / 2)?;
    Some(nearest.element(address, access_bytes))
}

/// A vector of `length` values, or `None` if the host has no room for it.
fn try_filled<T>(length: u64, value: impl FnMut() -> T) -> Option<Vec<T>> {
    let length = usize::try_from(length).ok()?;
    let mut values = Vec::new();
    values.try_reserve_exact(length).ok()?;
    values.resize_with(length, value);
    Some(values)
}
