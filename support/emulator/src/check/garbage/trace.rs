//! Garbage in a value: which bits, and where they came from.

use crate::check::step::Actor;

#[derive(Clone, Copy, Default)]
pub struct Trace {
    /// The bits that are garbage. If there are none, the rest means nothing.
    pub bits: u64,
    /// It lay beside written bytes and has only been moved since, as a struct's padding is.
    pub may_be_padding: bool,
    pub birth: Birth,
}

#[derive(Clone, Copy, Default)]
pub struct Birth {
    pub reader: Actor,
    pub cause: Cause,
    /// Counts the block's births. Of several, the earliest is blamed.
    pub serial: u32,
}

#[derive(Clone, Copy, Default)]
pub enum Cause {
    /// A register that has had no value yet.
    #[default]
    Variable,
    /// An element of `bytes` in shared or global memory.
    Buffer { address: u64, bytes: u32 },
    /// With its index, if its array is known.
    Local(Option<i32>),
    /// An asynchronous copy is on its way to this address.
    Copy(u64),
    /// A shuffle from this lane.
    Lane(u8, Absence),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    Ended,
    NotInMask,
    /// The block is not whole warps.
    NotInBlock,
    /// Only with the old shuffles, which wait for nobody.
    Elsewhere,
}

impl Trace {
    pub fn is_garbage(&self) -> bool {
        self.bits != 0
    }

    /// The same garbage in other bits.
    pub fn at(self, bits: u64) -> Self {
        Self { bits, ..self }
    }

    /// What a computation makes of it, which is no padding.
    pub fn smeared(self, bits: u64) -> Self {
        Self {
            bits: if self.is_garbage() { bits } else { 0 },
            may_be_padding: false,
            ..self
        }
    }

    pub fn join(self, other: Self) -> Self {
        if !self.is_garbage() || !other.is_garbage() {
            return if self.is_garbage() { self } else { other };
        }
        let rank = |birth: &Birth| (matches!(birth.cause, Cause::Variable), birth.serial);
        Self {
            bits: self.bits | other.bits,
            may_be_padding: self.may_be_padding && other.may_be_padding,
            birth: std::cmp::min_by_key(self.birth, other.birth, rank),
        }
    }
}

/// All the bits of a value of `bytes`.
pub fn bits_of(bytes: u32) -> u64 {
    u64::MAX >> (64 - 8 * bytes)
}
