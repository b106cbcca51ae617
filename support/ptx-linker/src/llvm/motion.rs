//! Moving instructions within a basic block.

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMInstructionGetDebugLoc, LLVMInstructionSetDebugLoc};

use super::flow::operands;
use super::library::llvm;
use super::{Instruction, non_null};

impl<'m> Instruction<'m> {
    /// The instructions whose values this one takes.
    pub fn inputs(self) -> Vec<Self> {
        // SAFETY: the instruction is alive, and so is each operand.
        let inputs = unsafe {
            let operands = operands(self.raw).into_iter();
            operands.filter_map(|operand| non_null(llvm!(LLVMIsAInstruction(operand))))
        };
        inputs.map(|raw| Self { raw, ..self }).collect()
    }

    pub fn has_location_of(self, other: Self) -> bool {
        // SAFETY: both are live instructions. LLVM keeps one copy of each location.
        unsafe {
            llvm!(LLVMInstructionGetDebugLoc(self.raw))
                == llvm!(LLVMInstructionGetDebugLoc(other.raw))
        }
    }

    /// It keeps its source line.
    pub fn move_before(self, place: Self) {
        // SAFETY: the instruction is in no block when it is inserted, and its location outlives that.
        unsafe {
            let location = llvm!(LLVMInstructionGetDebugLoc(self.raw));
            llvm!(LLVMInstructionRemoveFromParent(self.raw));
            self.insert_before(place, |builder| {
                llvm!(LLVMInsertIntoBuilder(builder, self.raw));
                self.raw
            });
            llvm!(LLVMInstructionSetDebugLoc(self.raw, location));
        }
    }

    /// Given two calls that each take one predicate, passes this one what the assembly `join` makes
    /// of both, and takes `other` out of its block.
    pub fn absorb_predicate(self, other: Self, join: &str) {
        // SAFETY: both have a first operand. `other` is not freed, so handles to it stay valid, and
        // it gives up its predicate, since the verifier refuses a use from outside any block.
        unsafe {
            let [own, theirs] = [self, other].map(|call| llvm!(LLVMGetOperand(call.raw, 0)));
            let both = self.add_assembly_before(self, join, &mut [own, theirs], true);
            llvm!(LLVMSetOperand(self.raw, 0, both));
            let nothing = llvm!(LLVMGetPoison(llvm!(LLVMTypeOf(theirs))));
            llvm!(LLVMSetOperand(other.raw, 0, nothing));
            llvm!(LLVMInstructionRemoveFromParent(other.raw));
        }
    }
}
