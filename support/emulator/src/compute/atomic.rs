//! What `atom` and `red` make of the value in memory.

use super::half::Half;
use super::nan::{is_nan, propagated};
use super::value::{Integer, Value, flush};
use crate::Space;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Update {
    Add,
    AddF32,
    AddF64,
    AddHalves { half: Half, is_pair: bool },
    Increment,
    Decrement,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompareAndSwap,
}

impl Update {
    /// The value that replaces `old`.
    #[inline(always)]
    pub fn apply(self, int: Integer, space: Space, old: u64, [b, c]: [u64; 2]) -> u64 {
        match self {
            Self::Add => old.wrapping_add(b),
            Self::AddF32 => {
                // Global memory's adder knows no subnormal numbers; shared memory's does.
                let round = |bits| {
                    if space == Space::Global {
                        flush(bits as u32).into()
                    } else {
                        bits
                    }
                };
                let sum = f32::from_register(round(old)) + f32::from_register(round(b));
                round(sum.to_register())
            }
            // Global memory's adder passes a NaN on without making it quiet.
            Self::AddF64 if space == Space::Global && is_nan(b) => b,
            Self::AddF64 if space == Space::Global && is_nan(old) => old,
            Self::AddF64 => {
                let sum = f64::from_bits(old) + f64::from_bits(b);
                propagated(sum.to_bits(), [old, b])
            }
            Self::AddHalves { half, is_pair } => half.add(is_pair, [old, b]),
            Self::Increment if int.read(old) >= int.read(b) => 0,
            Self::Increment => old.wrapping_add(1),
            Self::Decrement if old == 0 || int.read(old) > int.read(b) => b,
            Self::Decrement => old.wrapping_sub(1),
            Self::Min => int.read(old).min(int.read(b)) as u64,
            Self::Max => int.read(old).max(int.read(b)) as u64,
            Self::And => old & b,
            Self::Or => old | b,
            Self::Xor => old ^ b,
            Self::Exchange => b,
            Self::CompareAndSwap if int.read(old) == int.read(b) => c,
            Self::CompareAndSwap => old,
        }
    }
}
