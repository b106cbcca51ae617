//! Telling the optimiser what to do with a loop.

use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
use llvm_sys::prelude::*;

use super::library::llvm;
use super::{Block, Instruction, Module};

const KIND: &str = "llvm.loop";

impl Module {
    /// Gives one `property`, with its number if it has one, to the loop that these blocks go back to.
    pub fn describe_loop(&self, ends: &[Block], property: &str, number: Option<u32>) {
        let context: LLVMContextRef = self.context.raw;
        // SAFETY: all is of one live context, each pointer comes with its length, and the stand-in is
        // not used once it is replaced, which frees it.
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
            // A loop's description begins with itself, which sets it apart from every other's.
            let stand_in: LLVMMetadataRef = llvm!(LLVMTemporaryMDNode(context, null_mut(), 0));
            let mut parts: [LLVMMetadataRef; 2] = [
                stand_in,
                llvm!(LLVMMDNodeInContext2(
                    context,
                    words.as_mut_ptr(),
                    words.len()
                )),
            ];
            let description: LLVMMetadataRef = llvm!(LLVMMDNodeInContext2(
                context,
                parts.as_mut_ptr(),
                parts.len()
            ));
            llvm!(LLVMMetadataReplaceAllUsesWith(stand_in, description));

            let description: LLVMValueRef = llvm!(LLVMMetadataAsValue(context, description));
            let kind: u32 = llvm!(LLVMGetMDKindIDInContext(
                context,
                KIND.as_ptr().cast(),
                KIND.len() as u32
            ));
            for Instruction { raw, .. } in ends
                .iter()
                .filter_map(|end: &Block| end.instructions().pop())
            {
                llvm!(LLVMSetMetadata(raw, kind, description));
            }
        }
    }
}
