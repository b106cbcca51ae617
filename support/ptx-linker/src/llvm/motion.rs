//! Moving, copying and removing instructions.

use llvm_sys::LLVMOpcode;
use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMInstructionGetDebugLoc, LLVMInstructionSetDebugLoc};
use llvm_sys::prelude::*;

use super::flow::operands;
use super::library::llvm;
use super::{Block, Instruction, Value, non_null};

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

    /// Does this after the `phi` that takes it from its `side`th block. The phi then takes this
    /// instruction's `operand`th operand from there, and 0 from its other block.
    ///
    /// # Panics
    /// Unless the phi has two blocks, and that operand has its type.
    pub fn move_past_phi(self, phi: Self, side: usize, operand: usize) {
        let input: LLVMValueRef = self.operands()[operand].raw;
        // SAFETY: both are live values.
        let [ty, own]: [LLVMTypeRef; 2] =
            [input, phi.raw].map(|raw: LLVMValueRef| unsafe { llvm!(LLVMTypeOf(raw)) });
        let edges: Vec<(Block, Value)> = phi.incoming();
        assert!(ty == own && edges.len() == 2 && edges[side].1 == self.value());
        let mut rest = phi.block().instructions().into_iter();
        let place: Option<Self> = rest.find(|one: &Self| one.opcode() != LLVMOpcode::LLVMPHI);
        let copy: Self = self.copy_before(place.expect("a block ends with a jump"), &[]);
        // SAFETY: each operand exists, and keeps its type.
        unsafe {
            llvm!(LLVMReplaceAllUsesWith(phi.raw, copy.raw));
            llvm!(LLVMSetOperand(copy.raw, operand as u32, phi.raw));
            llvm!(LLVMSetOperand(phi.raw, side as u32, input));
            llvm!(LLVMSetOperand(
                phi.raw,
                1 - side as u32,
                llvm!(LLVMConstNull(ty))
            ));
        }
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
