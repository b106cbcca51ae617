//! Conditional branches.

use std::ops::Deref;

use llvm_sys::LLVMOpcode;
use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::library::llvm;
use super::{Instruction, Value};

#[derive(Clone, Copy)]
pub struct Branch<'m>(Instruction<'m>);

impl<'m> Instruction<'m> {
    pub fn as_conditional_branch(self) -> Option<Branch<'m>> {
        // SAFETY: only a branch is asked whether it is conditional.
        let is_conditional = self.opcode() == LLVMOpcode::LLVMBr
            && unsafe { llvm!(LLVMIsConditional(self.raw)) } != 0;
        is_conditional.then_some(Branch(self))
    }
}

impl<'m> Branch<'m> {
    /// The instruction that runs next if the condition has this value.
    pub fn target(self, condition: bool) -> Instruction<'m> {
        // SAFETY: the branch has two successors, the first for true, and no block is empty.
        let raw = unsafe {
            let block = llvm!(LLVMGetSuccessor(self.0.raw, u32::from(!condition)));
            llvm!(LLVMGetFirstInstruction(block))
        };
        Instruction { raw, ..self.0 }
    }

    pub fn condition(self) -> Value<'m> {
        // SAFETY: the branch is conditional.
        let raw: LLVMValueRef = unsafe { llvm!(LLVMGetCondition(self.0.raw)) };
        Value {
            raw,
            ..self.0.value()
        }
    }

    /// Makes the branch always go one way.
    pub fn fix_condition(self, condition: bool) {
        // SAFETY: the branch is conditional, and the constant has the type of a condition.
        unsafe {
            let bit = llvm!(LLVMInt1TypeInContext(self.0.module.context.raw));
            llvm!(LLVMSetCondition(
                self.0.raw,
                llvm!(LLVMConstInt(bit, condition.into(), 0))
            ));
        }
    }
}

impl<'m> Deref for Branch<'m> {
    type Target = Instruction<'m>;

    fn deref(&self) -> &Instruction<'m> {
        &self.0
    }
}
