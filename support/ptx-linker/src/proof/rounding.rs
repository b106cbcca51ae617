//! Hides the results of float arithmetic from the optimiser.
//!
//! They depend on what is fused, which may differ between the proof's copy and the PTX. So the copy
//! must not conclude that two of them are equal, and drop a branch that the PTX keeps.

use anyhow::Result;
use llvm_sys::LLVMOpcode::{LLVMFAdd, LLVMFDiv, LLVMFMul, LLVMFPExt, LLVMFPTrunc, LLVMFSub};

use crate::llvm::{Function, Instruction, Module};

/// How the names begin of functions that give their argument back, for all that the proof knows.
pub const VEIL: &str = "rounded.";

pub fn hide(module: &mut Module) -> Result<()> {
    let types: [&str; 2] = ["float", "double"];
    // Weak, so that nothing is inferred from the body.
    let define =
        |ty: &str| format!("define weak {ty} @{VEIL}{ty}({ty} %x) nounwind {{ ret {ty} %x }}\n");
    module.link(module.context.read(types.map(define).concat().as_bytes())?)?;

    let veils: Vec<Function> = types
        .iter()
        .filter_map(|ty| module.function(&format!("{VEIL}{ty}")))
        .collect();
    for instruction in module
        .functions()
        .into_iter()
        .flat_map(Function::instructions)
    {
        if may_round(instruction) {
            veils
                .iter()
                .for_each(|&veil: &Function| instruction.pass_through(veil));
        }
    }
    Ok(())
}

fn may_round(instruction: Instruction) -> bool {
    [
        LLVMFAdd,
        LLVMFSub,
        LLVMFMul,
        LLVMFDiv,
        LLVMFPExt,
        LLVMFPTrunc,
    ]
    .contains(&instruction.opcode())
        || instruction
            .callee()
            .is_some_and(|callee: Function| callee.is_intrinsic())
}
