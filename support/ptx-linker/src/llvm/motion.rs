//! Moving, copying and removing instructions.

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMInstructionGetDebugLoc, LLVMInstructionSetDebugLoc};
use llvm_sys::prelude::*;

use super::flow::operands;
use super::library::llvm;
use super::{Instruction, Value, non_null};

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

    /// A twin before `place`, which takes other `operands` where those are of the same types.
    pub fn copy_before(self, place: Self, operands: &[Value<'m>]) -> Self {
        // SAFETY: the copy is in no block when it is inserted, and each operand keeps its type.
        let raw: LLVMValueRef = self.insert_before(place, |builder: LLVMBuilderRef| unsafe {
            let copy: LLVMValueRef = llvm!(LLVMInstructionClone(self.raw));
            for ((index, old), new) in (0..).zip(self.operands()).zip(operands) {
                if llvm!(LLVMTypeOf(old.raw)) == llvm!(LLVMTypeOf(new.raw)) {
                    llvm!(LLVMSetOperand(copy, index, new.raw));
                }
            }
            llvm!(LLVMInsertIntoBuilder(builder, copy));
            copy
        });
        Self { raw, ..self }
    }

    /// Takes a call whose result has no use out of its block.
    pub fn remove(self) {
        // SAFETY: it is not freed, so handles to it stay valid. It gives up its operands, since the
        // verifier refuses a use from outside any block.
        unsafe {
            for (index, operand) in (0..).zip(operands(self.raw)) {
                llvm!(LLVMSetOperand(
                    self.raw,
                    index,
                    llvm!(LLVMGetPoison(llvm!(LLVMTypeOf(operand))))
                ));
            }
            llvm!(LLVMInstructionRemoveFromParent(self.raw));
        }
    }
}
