//! A kernel and the functions that it calls, decoded: no name is looked up while it runs.

mod trap;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use warpwise_ptx::{Signature, Type};

use crate::compute::{Collective, Compute, Special, Update};
use crate::lanes::Row;
use crate::registers::{Condition, Predicate, Register, Source};
use crate::{Location, Space};
pub use trap::{Panic, Term, Trap};

/// An index into [`Program::code`].
pub type Pc = u32;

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
}

pub struct Origin {
    pub location: Location,
    /// One PTX instruction may be decoded into several. Only the first of them is counted.
    pub is_counted: bool,
    /// The 4 of `ld.v4.f32`, and 1 for most instructions.
    pub vector_length: u8,
}

#[derive(Clone, Default)]
pub struct Function {
    pub entry: Pc,
    pub registers: u32,
    pub local_bytes: u32,
    pub local_align: u32,
    pub params: Vec<Slot>,
    pub returns: Vec<Slot>,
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

pub struct Atomic {
    pub access: Access,
    pub update: Update,
    pub operands: [Source; 2],
    /// `None` if nothing reads the old value.
    pub old: Option<Register>,
}

pub struct Fetch {
    pub texture: Source,
    pub index: Source,
    pub channels: Vec<Register>,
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
