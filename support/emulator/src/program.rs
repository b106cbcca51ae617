//! A kernel and the functions that it calls, decoded: no name is looked up while it runs.

mod calls;
mod fetch;
mod flow;
mod trap;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warpwise_ptx::{Signature, Type};

use crate::compute::{Collective, Compute, Special, Update};
use crate::lanes::Row;
use crate::registers::{Condition, Predicate, Register, Source};
use crate::{Location, Space};
pub use fetch::Fetch;
pub use flow::{Bypass, Cell, Flow, Spread};
pub use trap::{Panic, Term, Trap};

/// An index into [`Program::code`].
pub type Pc = u32;

/// How many barriers a block has.
pub const BARRIERS: u32 = 16;

pub struct Program {
    pub signature: Signature,
    pub code: Vec<Instruction>,
    /// Where each instruction of `code` comes from.
    pub origins: Vec<Origin>,
    pub constants: Arc<[Row]>,
    /// By their index in the module.
    pub functions: FxHashMap<u32, Function>,
    pub kernel: Function,
    pub shared: Vec<SharedVariable>,
    pub uses_heap: bool,
    /// Whether it takes the grid for a group, as `grid.sync()` does.
    pub uses_grid: bool,
    /// In the order of their branches.
    pub bypasses: Vec<Bypass>,
}

impl Program {
    pub fn static_shared_bytes(&self) -> u32 {
        let own = self
            .shared
            .iter()
            .filter(|one: &&SharedVariable| !one.is_reserved);
        own.filter_map(|variable: &SharedVariable| variable.bytes)
            .sum()
    }
}

pub struct Origin {
    pub location: Location,
    /// Whether it was inlined from one of the toolkit's headers.
    pub is_from_toolkit: bool,
    pub is_from_cub: bool,
    /// The function's index in the module.
    pub function: u32,
    /// One PTX instruction may be decoded into several. Only the first of them is counted.
    pub is_counted: bool,
    /// The 4 of `ld.v4.f32`, and 1 for most instructions.
    pub vector_length: u8,
    /// With an instruction's first operation, if it only computes.
    pub flow: Option<Box<Flow>>,
    /// The local array that an access is meant for, where the compiler has left enough to tell.
    pub array: Option<Slot>,
}

#[derive(Clone, Default)]
pub struct Function {
    pub entry: Pc,
    pub registers: u32,
    pub local_bytes: u32,
    pub local_align: u32,
    pub params: Vec<Slot>,
    pub returns: Vec<Slot>,
    /// The registers that stand for variables, and so start without a value.
    pub variables: Vec<Cell>,
}

impl Function {
    /// Where its local memory ends, if it is the first to take any.
    pub fn frame_end(&self) -> u64 {
        self.local_bytes.next_multiple_of(self.local_align).into()
    }
}

/// A parameter or a variable in a function's local memory.
#[derive(Clone, Copy)]
pub struct Slot {
    /// How far below [`Register::FRAME_END`] it starts.
    pub depth: u32,
    pub bytes: u32,
}

impl Slot {
    pub fn address(self, frame_end: u64) -> u64 {
        frame_end - u64::from(self.depth)
    }
}

pub struct SharedVariable {
    pub name: String,
    pub address: u64,
    /// `None` for the array that the launch sizes.
    pub bytes: Option<u32>,
    /// The system's, which counts towards no limit.
    pub is_reserved: bool,
}

pub struct Instruction {
    pub guard: Condition,
    pub op: Op,
}

#[repr(u8)]
pub enum Op {
    Compute(Compute),
    Special(Special, Register),
    Load(Access, Vec<Register>),
    Store(Access, Vec<Source>),
    Atomic(Atomic),
    Texture(Fetch),
    Fence(Scope),
    AsyncCopy(AsyncCopy),
    /// `rejoin` is where lanes that part here meet again.
    Branch {
        target: Pc,
        rejoin: Option<Pc>,
    },
    Call(Call),
    /// With the slots of the function's results.
    Return(Vec<Slot>),
    Exit,
    Trap(Trap),
    Barrier(Barrier),
    Collective(Collective),
}

impl Op {
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load(access, _) | Self::Store(access, _) => Some(access),
            Self::Atomic(atomic) => Some(&atomic.access),
            _ => None,
        }
    }

    pub fn access_kind(&self) -> AccessKind {
        match self {
            Self::Store(..) => AccessKind::Store,
            Self::Atomic(_) => AccessKind::Atomic,
            _ => AccessKind::Load,
        }
    }

    /// Whether it may be part of an atomic on a byte or two, which compilers make of a whole word's.
    pub fn may_be_widened(&self) -> bool {
        use Update::{And, CompareAndSwap, Or, Xor};
        let may_be_part: bool = match self {
            Self::Load(access, _) => access.is_guess,
            Self::Atomic(atomic) => matches!(atomic.update, CompareAndSwap | And | Or | Xor),
            _ => false,
        };
        may_be_part
            && self
                .access()
                .is_some_and(|access: &Access| access.ty.bits() == 32)
    }

    /// Where it puts what it gets from memory or from other threads.
    pub fn results(&self) -> impl Iterator<Item = Cell> {
        let (values, truth): (&[Register], Option<Predicate>) = match self {
            Self::Load(_, into) => (into, None),
            Self::Texture(fetch) => (&fetch.channels, None),
            Self::Atomic(atomic) => (atomic.old.as_slice(), None),
            Self::Collective(collective) => (collective.into.as_slice(), collective.truth),
            Self::Barrier(barrier) => match &barrier.tally {
                Some((Tally::Count(into), _)) => (std::slice::from_ref(into), None),
                Some((Tally::All(into) | Tally::Any(into), _)) => (&[], Some(*into)),
                None => (&[], None),
            },
            _ => (&[], None),
        };
        (values.iter().copied().map(Cell::Value)).chain(truth.map(Cell::Truth))
    }
}

/// What loads, stores and atomics have in common.
#[derive(Clone, Copy)]
pub struct Access {
    /// `None` for a generic address.
    pub space: Option<Space>,
    pub base: Source,
    pub offset: i64,
    /// Of one element, if the access is to a vector.
    pub ty: Type,
    pub order: Order,
    /// Whether the thread's later accesses are ordered after this one.
    pub acquires: bool,
    /// `ld.global.nc`, as from `__ldg`.
    pub is_read_only: bool,
    /// A load of the value that a compare-and-swap then tries first.
    pub is_guess: bool,
}

impl Access {
    pub fn plain((space, base, offset): (Option<Space>, Source, i64), ty: Type) -> Self {
        Self {
            space,
            base,
            offset,
            ty,
            order: Order::Weak,
            acquires: false,
            is_read_only: false,
            is_guess: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Load,
    Store,
    Atomic,
}

impl AccessKind {
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Load => "reads",
            Self::Store => "writes",
            Self::Atomic => "atomically updates",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Weak,
    Volatile,
    /// Atomic among the threads of the scope.
    Relaxed(Scope),
    /// Atomic, and ordered after the thread's earlier accesses.
    Release(Scope),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Block,
    Device,
}

/// The parts of `cp.async`. A GPU may write at any time from the start to the wait, so the emulator
/// spoils the target at the one and fills it at the other.
pub enum AsyncCopy {
    /// With the words that were loaded. It follows the store that spoils their target.
    Start(Vec<Register>),
    Commit,
    /// For all but so many of the latest groups, or for everything.
    Wait(Option<u64>),
}

pub struct Atomic {
    pub access: Access,
    pub update: Update,
    pub operands: [Source; 2],
    /// `None` if nothing reads the old value.
    pub old: Option<Register>,
}

pub struct Call {
    pub callee: Callee,
    pub args: Vec<Slot>,
    pub returns: Vec<Slot>,
    /// The size of the calling function's frame of registers.
    pub caller_registers: u32,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Function(u32),
    Pointer(Source),
    System(SystemCall),
}

/// The functions that the driver supplies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SystemCall {
    Printf,
    Malloc,
    Free,
    AssertFail,
}

pub struct Barrier {
    pub id: Source,
    /// How many threads to wait for; `None` means the whole block.
    pub threads: Option<Source>,
    /// Whether all threads must use this very instruction, as with `__syncthreads`.
    pub is_aligned: bool,
    pub tally: Option<(Tally, Condition)>,
}

/// What a barrier tells its threads about a condition of theirs.
#[derive(Clone, Copy)]
pub enum Tally {
    Count(Register),
    All(Predicate),
    Any(Predicate),
}
