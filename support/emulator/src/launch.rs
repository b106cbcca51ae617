use std::ops::Range;

use crate::trace::Trace;
use crate::{Finding, Profile};

/// One run of a kernel.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// The bytes of each parameter.
    pub params: &'a [Vec<u8>],
    pub tools: Tools,
    /// Called now and then, from any thread, with the blocks done and the blocks in all.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

/// What to watch a launch with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tools {
    /// Look for races, reads of unwritten memory and mismatched barriers.
    pub check: bool,
    /// Count instructions, sectors and conflicts.
    pub profile: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// What the kernel printed, block by block in the order of the grid.
    pub printed: Vec<u8>,
    /// What stopped the kernel, if it did not finish. It is not repeated in `findings`.
    pub fault: Option<Finding>,
    /// The mistakes that the checker saw and that did not stop the kernel.
    pub findings: Vec<Finding>,
    /// What is only worth a remark.
    pub notes: Vec<Finding>,
    pub profile: Option<Profile>,
    /// Empty unless the device was told to record it.
    pub reached: Vec<Reach>,
    /// If the device was told to trace this launch.
    pub trace: Option<Trace>,
}

/// Some bytes of global memory, and how they are used.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    pub bytes: Range<u64>,
    pub writes: bool,
    pub is_atomic: bool,
}
