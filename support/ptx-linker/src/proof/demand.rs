//! The instructions that need all threads to agree.

use crate::llvm::{Function, Instruction};

/// How the names of the kit's notes begin. Its `proof` module says what each means.
const NOTE: &str = "__warpwise_";

#[derive(Clone, Copy, PartialEq)]
pub enum Demand {
    Barrier,
    /// A shuffle or a vote.
    WholeWarp,
    /// The whole block is here, with one array.
    SameArray,
    /// The whole block is here, with one length or split point.
    SameNumber,
}

impl Demand {
    pub fn of(instruction: Instruction) -> Option<Self> {
        let name: String = instruction.callee()?.name();
        match name.strip_prefix(NOTE) {
            Some("whole_warp") => Some(Self::WholeWarp),
            Some("same_array") => Some(Self::SameArray),
            Some("same_number") => Some(Self::SameNumber),
            _ => name
                .starts_with("llvm.nvvm.barrier")
                .then_some(Self::Barrier),
        }
    }
}

pub fn is_note(function: Function) -> bool {
    function.name().starts_with(NOTE)
}
