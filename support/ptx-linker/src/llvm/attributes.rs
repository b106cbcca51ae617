//! Copying what LLVM is promised of one thing to another.

use llvm_sys::LLVMAttributeFunctionIndex;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::library::llvm;
use super::{Function, Instruction, Value};

impl Function<'_> {
    /// Parameters are numbered from 1.
    fn attributes_at(self, index: u32) -> Vec<LLVMAttributeRef> {
        // SAFETY: the list has room for all these attributes of the live function.
        unsafe {
            let count: u32 = llvm!(LLVMGetAttributeCountAtIndex(self.raw, index));
            let mut all: Vec<LLVMAttributeRef> = vec![std::ptr::null_mut(); count as usize];
            llvm!(LLVMGetAttributesAtIndex(self.raw, index, all.as_mut_ptr()));
            all
        }
    }
}

impl Instruction<'_> {
    /// Does nothing unless this is a call.
    pub fn take_attributes_of(self, model: Function) {
        let index: u32 = LLVMAttributeFunctionIndex;
        for attribute in model
            .attributes_at(index)
            .into_iter()
            .filter(|_: &LLVMAttributeRef| self.is_call())
        {
            // SAFETY: the handle is a live call.
            unsafe { llvm!(LLVMAddCallSiteAttribute(self.raw, index, attribute)) }
        }
    }
}

impl Value<'_> {
    /// Those of the first parameter of `model`. Does nothing unless this is a parameter.
    pub fn take_parameter_attributes_of(self, model: Function) {
        // SAFETY: only a parameter is asked for its function, and each index is below the count.
        unsafe {
            if llvm!(LLVMIsAArgument(self.raw)).is_null() {
                return;
            }
            let function: LLVMValueRef = llvm!(LLVMGetParamParent(self.raw));
            let positions = 0..llvm!(LLVMCountParams(function));
            for position in
                positions.filter(|&one: &u32| llvm!(LLVMGetParam(function, one)) == self.raw)
            {
                for attribute in model.attributes_at(1) {
                    llvm!(LLVMAddAttributeAtIndex(function, position + 1, attribute));
                }
            }
        }
    }
}
