//! What the checker is shown of a running warp.

use crate::Space;
use crate::job::Job;
use crate::lanes::{LANES, Mask};
use crate::memory::Buffer;
use crate::program::{Op, Origin, Pc};
use crate::registers::Registers;

/// An operation that some lanes of a warp are about to carry out.
pub struct Step<'s> {
    pub job: &'s Job<'s>,
    pub block: u64,
    pub warp: usize,
    pub pc: Pc,
    pub lanes: Mask,
    /// The checker may try an operation out on them, and then puts them back.
    pub registers: &'s mut Registers,
    pub shared: &'s [Buffer],
}

/// A thread at the instruction that is blamed for what it does.
#[derive(Clone, Copy, Default)]
pub struct Actor {
    pub block: u64,
    pub thread: u32,
    pub pc: Pc,
}

impl<'s> Step<'s> {
    pub fn op(&self) -> &'s Op {
        &self.job.program.code[self.pc as usize].op
    }

    pub fn origin(&self) -> &'s Origin {
        &self.job.program.origins[self.pc as usize]
    }

    pub fn actor(&self, lane: usize) -> Actor {
        let place: (Pc, u32) = (self.pc, self.registers.frame);
        Actor {
            block: self.block,
            thread: thread(self.warp, lane),
            pc: self.job.program.blamed(self.registers, place, lane),
        }
    }

    pub fn buffer_at(&self, address: u64) -> Option<&'s Buffer> {
        let buffers: &[Buffer] = match Space::of(address) {
            Space::Shared => self.shared,
            _ => self.job.device.memory.buffers(),
        };
        crate::memory::find(buffers, address)
    }
}

/// A lane's number within its block.
pub fn thread(warp: usize, lane: usize) -> u32 {
    (warp * LANES + lane) as u32
}
