//! A record of what some blocks of a launch did, line by line.

mod marks;
mod recorder;
mod sight;
mod tape;

pub(crate) use recorder::Recorder;
pub(crate) use sight::{Moment, Use, read};
pub(crate) use tape::Tape;

use warpwise_ptx::Type;

use crate::{AccessKind, Counters, Finding, Location, Space};

/// What to record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// Each `blockIdx`. With none, the grid's first few.
    pub blocks: Vec<[u32; 3]>,
    /// For all those blocks together.
    pub steps: u32,
    /// Which launch, from 1. With none, the first; or under the checker, the first with a finding.
    pub launch: Option<u64>,
}

impl Plan {
    pub const STEPS: u32 = 2500;
    /// A record also ends at this many words of memory for each step that it may have.
    pub const WORDS_A_STEP: u32 = 16;
    /// A launch of no more threads is checked as it is traced, since that costs next to nothing.
    pub const CHECKED_THREADS: u64 = 4096;
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            blocks: Vec::new(),
            steps: Self::STEPS,
            launch: None,
        }
    }
}

/// `None` for each byte that nothing has written.
pub type Bytes = Vec<Option<u8>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// As the PTX has it.
    pub kernel: String,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// Its number among the program's launches, from 1.
    pub launch: u64,
    pub plan: Plan,
    pub was_checked: bool,
    pub blocks: Vec<Block>,
    /// Those that the steps use.
    pub buffers: Vec<Buffer>,
    /// In the order in which they ran.
    pub steps: Vec<Step>,
    /// Each with the step of each of its labels, where that was recorded.
    pub findings: Vec<(Finding, Vec<Option<usize>>)>,
    pub printed: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// `blockIdx`
    pub index: [u32; 3],
    /// How many of its steps were recorded in a row, if that was not all.
    pub cut_after: Option<u32>,
}

/// Each block has its own copy of a shared one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub name: Option<String>,
    pub space: Space,
    pub address: u64,
    pub bytes: u64,
    pub element_bytes: Option<u32>,
    pub number_type: Option<Type>,
    /// The first of the kernel's parameters that points into it.
    pub parameter: Option<usize>,
    /// All that it held when a step first used it, if it is small and not shared.
    pub initial: Bytes,
}

/// What some lanes of a warp do on one line, in one go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// An index into [`Trace::blocks`].
    pub block: usize,
    pub warp: usize,
    pub location: Location,
    /// A bit for each lane that takes the step.
    pub active: u32,
    /// The lanes that have not exited.
    pub live: u32,
    /// The lanes that wait at a block's barrier.
    pub at_barrier: u32,
    /// How many barriers the warp has come to before.
    pub barriers: u32,
    /// Whether it lies past the block's cut, and was kept for a finding.
    pub is_isolated: bool,
    pub accesses: Vec<Access>,
    pub ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Barrier,
    /// A shuffle, a vote or a warp's barrier, with what each active lane got, if that is a value.
    Exchange(Vec<u32>),
    Print,
    Exit,
}

/// One instruction's use of one buffer. The lists go by the lanes that take part, lowest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    /// An index into [`Trace::buffers`].
    pub buffer: usize,
    pub kind: AccessKind,
    pub ptx_line: u32,
    /// Of one element of a vector. `None` for a texture's fetch.
    pub ty: Option<Type>,
    pub lanes: u32,
    /// For each lane.
    pub bytes: u32,
    pub offsets: Vec<u64>,
    pub before: Bytes,
    pub after: Bytes,
    pub cost: Counters,
}
