//! Moves into a panic's comment the arithmetic that only its message needs, so that no thread does it.

use anyhow::Result;
use llvm_sys::LLVMOpcode::*;

use super::{Guard, Message, Trap};
use crate::llvm::{Instruction, Module, Scalar, Value};

/// How many operations one value's formula may have.
const MOST_STEPS: u32 = 12;

pub fn fold(module: &mut Module) -> Result<()> {
    for (instruction, trap) in Trap::all_described(module) {
        if trap
            .guard
            .is_some_and(|guard: Guard| guard.predicate.bits() == Some((!guard.fails_on).into()))
        {
            // The optimiser has found that it cannot fail.
            instruction.remove();
            continue;
        }
        let compared: Vec<Instruction> = compared(&trap);
        let message: Message = trap
            .message
            .map(|value: Value| term(value, &compared, &mut { MOST_STEPS }));
        Trap { message, ..trap }.replace(instruction);
    }
    module.run_passes("function(dce)")
}

/// What the check compares, which is in registers anyway. Any other value is better left alone: the
/// optimiser combines an instruction with the next only if nothing else uses it.
fn compared<'m>(trap: &Trap<'m>) -> Vec<Instruction<'m>> {
    let condition: Option<Instruction> = trap
        .guard
        .and_then(|guard: Guard<'m>| guard.predicate.as_instruction());
    let mut found: Vec<Instruction> = condition.into_iter().collect();
    for next in 0..MOST_STEPS as usize {
        if let Some(test) = found
            .get(next)
            .filter(|one: &&Instruction| one.value().scalar() == Some(Scalar::Integer(1)))
        {
            found.extend(test.inputs());
        }
    }
    found
}

fn term<'m>(value: Value<'m>, compared: &[Instruction<'m>], steps: &mut u32) -> Message<'m> {
    if value.is_undefined() {
        return Message::unknown();
    } else if let Some(bits) = value.bits() {
        return Message::raw((bits as i64).to_string());
    } else if let Some(bytes) = value.literal() {
        return Message::quoted(&String::from_utf8_lossy(&bytes));
    }
    let Some(instruction) = value.as_instruction().filter(|_: &Instruction| *steps > 0) else {
        return value.into();
    };
    // A conversion often becomes part of the instruction that uses it, and so has no register.
    let is_kept = |&(name, _): &(&str, &str)| !name.is_empty() && compared.contains(&instruction);
    let Some((name, extension)) = operation(instruction).filter(|one: &(&str, &str)| !is_kept(one))
    else {
        return value.into();
    };
    *steps -= 1;
    let inputs = inputs(instruction).into_iter().map(|input: Value<'m>| {
        let term: Message = term(input, compared, steps);
        let is_extended: bool =
            extension.is_empty() || extension == "low" && input.bits().is_some();
        match input.scalar() {
            Some(Scalar::Integer(bits @ ..64)) if !is_extended => {
                Message::call(extension, [term, Message::raw(bits.to_string())])
            }
            _ => term,
        }
    });
    match name {
        "" => Message::chain(inputs),
        _ => Message::call(name, inputs),
    }
}

/// What the emulator calls it, and how it must first extend the inputs. The bits above a value's own
/// width mean nothing, so a mere conversion has no name.
fn operation(instruction: Instruction) -> Option<(&'static str, &'static str)> {
    let operation: (&str, &str) = match instruction.opcode() {
        LLVMTrunc => ("", ""),
        LLVMZExt => ("", "low"),
        LLVMSExt => ("", "signed"),
        LLVMAdd => ("add", ""),
        LLVMSub => ("sub", ""),
        LLVMMul => ("mul", ""),
        LLVMAnd => ("and", ""),
        LLVMOr => ("or", ""),
        LLVMXor => ("xor", ""),
        LLVMSelect => ("select", ""),
        LLVMShl => ("shl", "low"),
        LLVMLShr => ("shr", "low"),
        LLVMAShr => ("sar", "signed"),
        LLVMUDiv => ("div", "low"),
        LLVMURem => ("rem", "low"),
        _ => match instruction.callee()?.name().get(..10)? {
            "llvm.umin." => ("min", "low"),
            "llvm.umax." => ("max", "low"),
            _ => return None,
        },
    };
    let mut values = inputs(instruction).into_iter().chain([instruction.value()]);
    values
        .all(|value: Value| value.scalar().is_some())
        .then_some(operation)
}

fn inputs(instruction: Instruction<'_>) -> Vec<Value<'_>> {
    let mut operands: Vec<Value> = instruction.operands();
    operands.truncate(operands.len() - usize::from(instruction.is_call()));
    operands
}
