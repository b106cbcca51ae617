//! Null pointers among an instruction's operands.

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMIntPredicate, LLVMOpcode};

use super::flow::operands;
use super::library::llvm;
use super::{Function, Instruction, Variable};

impl<'m> Instruction<'m> {
    fn null_operands(self) -> impl Iterator<Item = u32> {
        // SAFETY: the instruction is alive, and so is each operand.
        unsafe {
            let numbered = (0..).zip(operands(self.raw));
            numbered.filter_map(|(index, value): (u32, LLVMValueRef)| {
                (!llvm!(LLVMIsAConstantPointerNull(value)).is_null()).then_some(index)
            })
        }
    }

    pub fn has_null_operand(self) -> bool {
        self.null_operands().next().is_some()
    }

    /// Takes what `source` returns in place of null. It is called at `entry`, and takes no arguments.
    pub fn replace_null(self, source: Function<'m>, entry: Self) {
        // SAFETY: the call has its function's own type, and each index is an operand's.
        unsafe {
            let call: LLVMValueRef = entry.insert_before(entry, |builder: LLVMBuilderRef| {
                let (signature, none) = (source.value_type(), std::ptr::null_mut());
                llvm!(LLVMBuildCall2(
                    builder,
                    signature,
                    source.raw,
                    none,
                    0,
                    c"".as_ptr()
                ))
            });
            for index in self.null_operands() {
                llvm!(LLVMSetOperand(self.raw, index, call));
            }
        }
    }

    /// If this tests two values for equality, answers that they differ. Tells whether it does.
    pub fn settle_as_unequal(self) -> bool {
        // SAFETY: only a comparison is asked for its predicate, and the constant has its type.
        self.opcode() == LLVMOpcode::LLVMICmp
            && unsafe {
                let answer: u64 = match llvm!(LLVMGetICmpPredicate(self.raw)) {
                    LLVMIntPredicate::LLVMIntEQ => 0,
                    LLVMIntPredicate::LLVMIntNE => 1,
                    _ => return false,
                };
                let answer: LLVMValueRef =
                    llvm!(LLVMConstInt(llvm!(LLVMTypeOf(self.raw)), answer, 0));
                llvm!(LLVMReplaceAllUsesWith(self.raw, answer));
                true
            }
    }
}

impl Variable<'_> {
    pub fn address_space(self) -> u32 {
        // SAFETY: a variable is a live pointer.
        unsafe { llvm!(LLVMGetPointerAddressSpace(llvm!(LLVMTypeOf(self.raw)))) }
    }
}
