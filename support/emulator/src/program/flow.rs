//! What the checker must know of an instruction's registers, which its closures hide.

use super::Pc;
use crate::registers::{Predicate, Register};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell {
    Value(Register),
    Truth(Predicate),
}

/// Of a PTX instruction that only computes.
pub struct Flow {
    pub reads: Vec<Cell>,
    /// With the bits that each was declared to have.
    pub writes: Vec<(Cell, u64)>,
    pub spread: Spread,
    /// How many operations the instruction was decoded into.
    pub operations: Pc,
}

/// Which bits of a result depend on one bit of an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    /// Those that it is moved to, as by a shift, a mask or a choice.
    Bitwise,
    /// Also all above them, as by a carry.
    Upward,
    /// All of each number of so many bits that it goes into, in any lane.
    Parts(u32),
    Whole,
}

/// One way out of a branch, on which a thread misses barriers and still goes on with the kernel.
pub struct Bypass {
    pub branch: Pc,
    pub is_taken: bool,
    /// The barriers that only the other way leads to, and the calls, which may hold more.
    pub misses: Vec<Pc>,
    /// How many operations the other way has. An `if` has fewer than the loop around it.
    pub length: usize,
}
