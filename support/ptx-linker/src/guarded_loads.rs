//! Leaves a load alone under its condition.
//!
//! LLVM turns `total | get(i).unwrap_or(0) << 16` into a branch that loads, shifts and joins. The
//! condition is then needed until the value has arrived. A thread has only seven registers for
//! conditions, so few such loads can be on their way at once.

use llvm_sys::LLVMOpcode::*;

use crate::llvm::{Block, Instruction, Module, Scalar, Value};

pub fn move_arithmetic_out(module: &Module) {
    for phi in module.instructions() {
        for side in 0..2 {
            for (step, operand) in steps_after_load(phi, side).unwrap_or_default() {
                step.move_past_phi(phi, side, operand);
            }
        }
    }
}

/// What lies between a load and a phi, last first, each with the number of the operand that comes
/// from the load. `None` unless the same steps on a 0 give what the phi takes from its other side.
fn steps_after_load(phi: Instruction<'_>, side: usize) -> Option<Vec<(Instruction<'_>, usize)>> {
    let edges: [(Block, Value); 2] = phi.incoming().try_into().ok()?;
    let [(guarded, mut value), (around, otherwise)]: [(Block, Value); 2] =
        [edges[side], edges[1 - side]];
    let is_integer: bool = matches!(value.scalar()?, Scalar::Integer(_));
    if !is_integer || guarded.successors().len() > 1 || !around.successors().contains(&guarded) {
        return None;
    }
    let mut is_zero: bool = otherwise.bits() == Some(0);
    let mut steps: Vec<(Instruction, usize)> = Vec::new();
    loop {
        let step: Instruction = value.as_instruction()?;
        if step.block() != guarded {
            return None;
        }
        let operands: Vec<Value> = step.operands();
        let operand: usize = match step.opcode() {
            LLVMLoad => return Some(steps),
            // The load does this itself.
            LLVMZExt | LLVMSExt => {
                return (operands[0].as_instruction()?.opcode() == LLVMLoad).then_some(steps);
            }
            LLVMShl | LLVMLShr | LLVMMul | LLVMAnd if is_zero && operands[1].bits().is_some() => 0,
            LLVMOr | LLVMXor | LLVMAdd if !is_zero => {
                is_zero = true;
                1 - operands.iter().position(|&one: &Value| one == otherwise)?
            }
            _ => return None,
        };
        steps.push((step, operand));
        value = operands[operand];
    }
}
