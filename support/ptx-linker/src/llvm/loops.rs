//! Telling the optimiser what to do with a loop.

use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use llvm_sys::prelude::*;

use super::library::llvm;
use super::{Block, Function, Instruction, Module};

const KIND: &str = "llvm.loop";

/// A loop of unoptimised code, which has no phi at its top.
pub struct Loop<'m> {
    pub top: Block<'m>,
    /// The blocks that go back to the top.
    pub ends: Vec<Block<'m>>,
}

impl<'m> Loop<'m> {
    /// Sends its rounds through a new last block, which calls `filler` with no arguments. The branch
    /// from there to the top gets the `property`, with its number if it has one.
    pub fn describe(self, filler: Function<'m>, property: &str, number: Option<u32>) {
        let (context, top): (LLVMContextRef, LLVMBasicBlockRef) =
            (filler.module.context.raw, self.top.raw);
        let branches = self
            .ends
            .iter()
            .filter_map(|end: &Block| end.instructions().pop());
        // SAFETY: all is of one live context, the builder lives until it has built, and each index is
        // below the count. The verifier refuses a call that does not fit, or a phi that has lost a block.
        unsafe {
            let function: LLVMValueRef = llvm!(LLVMGetBasicBlockParent(top));
            let last: LLVMBasicBlockRef = llvm!(LLVMAppendBasicBlockInContext(
                context,
                function,
                c"".as_ptr()
            ));
            let builder: LLVMBuilderRef = llvm!(LLVMCreateBuilderInContext(context));
            llvm!(LLVMPositionBuilderAtEnd(builder, last));
            llvm!(LLVMBuildCall2(
                builder,
                filler.value_type(),
                filler.raw,
                null_mut(),
                0,
                c"".as_ptr()
            ));
            let back: LLVMValueRef = llvm!(LLVMBuildBr(builder, top));
            llvm!(LLVMDisposeBuilder(builder));
            let kind: u32 = llvm!(LLVMGetMDKindIDInContext(
                context,
                KIND.as_ptr().cast(),
                KIND.len() as u32
            ));
            llvm!(LLVMSetMetadata(
                back,
                kind,
                description(filler.module, property, number)
            ));

            for Instruction { raw, .. } in branches {
                for index in 0..llvm!(LLVMGetNumSuccessors(raw)) {
                    if llvm!(LLVMGetSuccessor(raw, index)) == top {
                        llvm!(LLVMSetSuccessor(raw, index, last));
                    }
                }
            }
        }
    }
}

fn description(module: &Module, property: &str, number: Option<u32>) -> LLVMValueRef {
    let context: LLVMContextRef = module.context.raw;
    // SAFETY: the context is alive, each pointer comes with its length, and the stand-in is not used
    // once it is replaced, which frees it.
    unsafe {
        let name: LLVMMetadataRef = llvm!(LLVMMDStringInContext2(
            context,
            property.as_ptr().cast(),
            property.len()
        ));
        let mut words: Vec<LLVMMetadataRef> = vec![name];
        if let Some(number) = number {
            let word: LLVMTypeRef = llvm!(LLVMInt32TypeInContext(context));
            let number: LLVMValueRef = llvm!(LLVMConstInt(word, number.into(), 0));
            words.push(llvm!(LLVMValueAsMetadata(number)));
        }
        // It begins with itself, which sets it apart from every other loop's.
        let stand_in: LLVMMetadataRef = llvm!(LLVMTemporaryMDNode(context, null_mut(), 0));
        let mut parts: [LLVMMetadataRef; 2] = [
            stand_in,
            llvm!(LLVMMDNodeInContext2(
                context,
                words.as_mut_ptr(),
                words.len()
            )),
        ];
        let whole: LLVMMetadataRef = llvm!(LLVMMDNodeInContext2(
            context,
            parts.as_mut_ptr(),
            parts.len()
        ));
        llvm!(LLVMMetadataReplaceAllUsesWith(stand_in, whole));
        llvm!(LLVMMetadataAsValue(context, whole))
    }
}
