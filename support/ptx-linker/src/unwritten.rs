//! Keeps the reads of memory that nothing writes, so that `check` can find them.
//!
//! LLVM knows that such a read gives nothing, and drops it along with whatever follows.

use std::collections::HashSet;

use llvm_sys::LLVMOpcode::{LLVMAlloca, LLVMGetElementPtr, LLVMLoad};

use crate::address_spaces::SHARED;
use crate::llvm::{Function, Instruction, Module, Value};

/// Must come after the host's statics are exported, which it would take these for.
pub fn keep_shared_reads(module: &Module) {
    for variable in module.variables() {
        if variable.address_space() == SHARED && variable.is_defined() {
            variable.set_written_by_host();
        }
    }
}

/// Must run before any pass does. It changes only code that is wrong if it ever runs.
pub fn keep_local_reads(program: &Module) {
    for instructions in program.functions().into_iter().map(Function::instructions) {
        let users = instructions
            .iter()
            .filter(|&&one: &&Instruction| may_write(one));
        let written: HashSet<Instruction> = users
            .flat_map(|one: &Instruction| one.operands())
            .filter_map(variable_at)
            .collect();
        for load in instructions
            .into_iter()
            .filter(|one: &Instruction| one.opcode() == LLVMLoad)
        {
            let address: Value = load.operands()[0];
            // Without `noundef`, it may be a harmless copy of a `MaybeUninit`.
            if variable_at(address)
                .is_some_and(|variable: Instruction| !written.contains(&variable))
                && load.has_metadata("noundef")
            {
                load.add_assembly_before(load, "", &[address], false);
            }
        }
    }
}

/// Now, or through a copy of a pointer that it takes.
fn may_write(instruction: Instruction) -> bool {
    let is_marker = |callee: Function| callee.name().starts_with("llvm.lifetime.");
    !matches!(instruction.opcode(), LLVMLoad | LLVMGetElementPtr)
        && !instruction.callee().is_some_and(is_marker)
}

/// The local variable that `address` is in.
fn variable_at(address: Value<'_>) -> Option<Instruction<'_>> {
    let instruction: Instruction = address.as_instruction()?;
    match instruction.opcode() {
        LLVMAlloca => Some(instruction),
        LLVMGetElementPtr => variable_at(instruction.operands()[0]),
        _ => None,
    }
}
