//! The calls that a lane is in. Each keeps its way back in a register.

use super::{Call, Op, Pc, Program};
use crate::registers::{Register, Registers};

impl Program {
    pub fn call_at(&self, pc: Pc) -> Option<&Call> {
        match &self.code[pc as usize].op {
            Op::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The instruction at `pc` in the call at `frame`, then the calls that led to it, innermost first.
    pub fn backtrace(
        &self,
        registers: &Registers,
        (pc, frame): (Pc, u32),
        lane: usize,
    ) -> impl Iterator<Item = Pc> {
        let caller = move |&(_, frame): &(Pc, u32)| {
            let pc: Pc =
                (frame > 0).then(|| registers.in_frame(frame, Register::CALLER)[lane] as Pc)?;
            Some((pc, frame - self.call_at(pc)?.caller_registers))
        };
        std::iter::successors(Some((pc, frame)), caller).map(|(pc, _): (Pc, u32)| pc)
    }

    /// The innermost of those that has a source line. With `nvcc -G`, even an atomic is a call into
    /// one of the toolkit's headers.
    pub fn blamed(&self, registers: &Registers, (pc, frame): (Pc, u32), lane: usize) -> Pc {
        let has_source = |&pc: &Pc| self.origins[pc as usize].location.source.is_some();
        let found: Option<Pc> = self
            .backtrace(registers, (pc, frame), lane)
            .find(has_source);
        found.unwrap_or(pc)
    }
}
