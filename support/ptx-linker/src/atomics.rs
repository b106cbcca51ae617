//! Keeps the orderings of atomic operations, and keeps narrow ones inside their statics.

use anyhow::Result;
use llvm_sys::LLVMAtomicOrdering::*;
use llvm_sys::LLVMOpcode::{LLVMAtomicCmpXchg, LLVMAtomicRMW};

use crate::llvm::{Instruction, Module, Scalar};

/// As in CUDA C, an atomic orders the threads of one GPU. LLVM's default includes the host, and
/// makes every fence wait for it.
const SCOPE: &str = "device";

/// The fewest bytes that a read-modify-write works on.
const WORD: u32 = 4;

/// LLVM emits every read-modify-write as relaxed, so its ordering becomes fences around it.
pub fn spell_out_orderings(module: &Module) {
    for instruction in module.instructions() {
        instruction.set_scope(SCOPE);
        let (before, after) = match instruction.relax() {
            Some(LLVMAtomicOrderingAcquire) => (None, true),
            Some(LLVMAtomicOrderingRelease) => (Some(LLVMAtomicOrderingRelease), false),
            Some(LLVMAtomicOrderingAcquireRelease) => (Some(LLVMAtomicOrderingRelease), true),
            Some(strongest @ LLVMAtomicOrderingSequentiallyConsistent) => (Some(strongest), true),
            _ => continue,
        };
        if let Some(ordering) = before {
            instruction.add_fence_before(instruction, ordering, SCOPE);
        }
        if after && let Some(next) = instruction.next() {
            instruction.add_fence_before(next, LLVMAtomicOrderingAcquire, SCOPE);
        }
    }
}

/// LLVM widens an atomic of 8 or 16 bits to the word around it, so each static must be whole words.
/// One that the host sees is only aligned: `cust` insists that its size is its type's.
pub fn pad_statics(module: &mut Module) -> Result<()> {
    let is_narrow = |one: Instruction| {
        matches!(one.opcode(), LLVMAtomicRMW | LLVMAtomicCmpXchg)
            && matches!(one.operands()[1].scalar(), Some(Scalar::Integer(..32)))
    };
    if !module.instructions().any(is_narrow) {
        return Ok(());
    }
    for variable in module.variables() {
        if variable.is_defined() && !variable.is_constant() {
            variable.set_alignment(variable.alignment().max(WORD));
            if !variable.is_visible() {
                variable.pad_to_multiple_of(WORD.into());
            }
        }
    }
    module.run_passes("globaldce")
}
