//! Keeps `None` apart from a reference to the first cell of shared or constant memory.
//!
//! LLVM narrows a pointer into such memory to its offset, and a null beside it to offset 0. But that
//! is a valid address, so an `Option<&T>` of the first cell would pass for `None`.

use std::collections::HashSet;

use anyhow::{Context, Result};
use llvm_sys::LLVMOpcode::{LLVMGetElementPtr, LLVMICmp, LLVMPHI, LLVMSelect};

use crate::address_spaces::starts_at_zero;
use crate::llvm::{Function, Global, Instruction, Module};

const HIDDEN_NULL: &str = r#"define ptr @hidden_null() alwaysinline {
    %null = call ptr asm "mov.b64 $0, 0;", "=l"() nounwind willreturn memory(none)
    ret ptr %null
}"#;

/// Must run after the optimiser, which could bring a null back.
pub fn keep_wide(module: &mut Module) -> Result<()> {
    if (module.functions().into_iter()).all(|function| endangered(function).is_empty()) {
        return Ok(());
    }
    module.link(module.context.read(HIDDEN_NULL.as_bytes())?)?;
    let source: Function = module
        .function("hidden_null")
        .context("LLVM lost a function")?;
    source.set_visible(false);
    for function in module.functions() {
        for instruction in endangered(function) {
            // With no inputs, it compares the address of a static itself.
            if !(instruction.inputs().is_empty() && instruction.settle_as_unequal()) {
                instruction.replace_null(source, function.instructions()[0]);
            }
        }
    }
    module.run_passes("always-inline,function(instsimplify),globaldce")
}

/// Those that choose between null and such a pointer, or compare the two.
fn endangered(function: Function<'_>) -> Vec<Instruction<'_>> {
    let mut found: Vec<Instruction> = function.instructions();
    found.retain(|&one: &Instruction| {
        matches!(one.opcode(), LLVMICmp | LLVMPHI | LLVMSelect)
            && one.has_null_operand()
            && may_be_narrowed(one)
    });
    found
}

fn may_be_narrowed(start: Instruction) -> bool {
    let (mut seen, mut waiting): (HashSet<Instruction>, Vec<Instruction>) =
        (HashSet::new(), vec![start]);
    while let Some(instruction) = waiting.pop() {
        let mut variables = instruction
            .globals()
            .into_iter()
            .filter_map(Global::as_variable);
        if variables.any(starts_at_zero) {
            return true;
        }
        let makes_pointer =
            |one: &Instruction| matches!(one.opcode(), LLVMGetElementPtr | LLVMPHI | LLVMSelect);
        let inputs = instruction.inputs().into_iter().filter(makes_pointer);
        waiting.extend(inputs.filter(|&input: &Instruction| seen.insert(input)));
    }
    false
}
