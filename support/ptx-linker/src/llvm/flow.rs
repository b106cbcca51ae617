//! Basic blocks, and where an instruction's values come from.

use std::hash::{Hash, Hasher};

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMOpcode, LLVMTypeKind};

use super::library::llvm;
use super::{Function, Global, Instruction, Module, Value, Variable, list, non_null};

#[derive(Clone, Copy)]
pub struct Block<'m> {
    pub(super) raw: LLVMBasicBlockRef,
    module: &'m Module,
}

impl<'m> Function<'m> {
    /// The entry first.
    pub fn blocks(self) -> Vec<Block<'m>> {
        let module: &Module = self.module;
        // SAFETY: the list belongs to a live function and does not change during the walk.
        let all = unsafe {
            let first: LLVMBasicBlockRef = llvm!(LLVMGetFirstBasicBlock(self.raw));
            list(first, |block| llvm!(LLVMGetNextBasicBlock(block)))
        };
        all.map(|raw| Block { raw, module }).collect()
    }
}

impl<'m> Block<'m> {
    /// Never empty: the last one says where to go next.
    pub fn instructions(self) -> Vec<Instruction<'m>> {
        let module: &Module = self.module;
        // SAFETY: the list belongs to a live block and does not change during the walk.
        let all = unsafe {
            let first: LLVMValueRef = llvm!(LLVMGetFirstInstruction(self.raw));
            list(first, |one| llvm!(LLVMGetNextInstruction(one)))
        };
        all.map(|raw| Instruction { raw, module }).collect()
    }

    pub fn successors(self) -> Vec<Self> {
        // SAFETY: a block of a valid function has a terminator, and each index is below the count.
        unsafe {
            let last: LLVMValueRef = llvm!(LLVMGetBasicBlockTerminator(self.raw));
            let all = (0..llvm!(LLVMGetNumSuccessors(last)))
                .map(|index: u32| llvm!(LLVMGetSuccessor(last, index)));
            all.map(|raw| Self { raw, ..self }).collect()
        }
    }
}

impl<'m> Instruction<'m> {
    pub fn block(self) -> Block<'m> {
        // SAFETY: the handle is a live instruction.
        let raw: Option<LLVMBasicBlockRef> =
            non_null(unsafe { llvm!(LLVMGetInstructionParent(self.raw)) });
        Block {
            raw: raw.expect("it has not been removed"),
            module: self.module,
        }
    }

    /// If this is a phi, the value that it takes from each block before it.
    pub fn incoming(self) -> Vec<(Block<'m>, Value<'m>)> {
        if self.opcode() != LLVMOpcode::LLVMPHI {
            return Vec::new();
        }
        let module: &Module = self.module;
        // SAFETY: this is a phi, and each index is below the count.
        unsafe {
            let edge = |index: u32| {
                let raw: LLVMBasicBlockRef = llvm!(LLVMGetIncomingBlock(self.raw, index));
                let value: LLVMValueRef = llvm!(LLVMGetIncomingValue(self.raw, index));
                (Block { raw, module }, Value { raw: value, module })
            };
            (0..llvm!(LLVMCountIncoming(self.raw))).map(edge).collect()
        }
    }

    /// The functions and variables that this names, however deep in a constant.
    pub fn globals(self) -> Vec<Global<'m>> {
        // SAFETY: the handle is a live instruction.
        unsafe { globals_among(operands(self.raw), self.module) }
    }

    pub fn is_volatile_load(self) -> bool {
        // SAFETY: only a load is asked.
        self.opcode() == LLVMOpcode::LLVMLoad && unsafe { llvm!(LLVMGetVolatile(self.raw)) } != 0
    }

    /// Whether its value is an integer or a float, and so can hold no pointer.
    pub fn yields_number(self) -> bool {
        use LLVMTypeKind::*;
        // SAFETY: the handle is a live value, and so has a type.
        let kind: LLVMTypeKind = unsafe { llvm!(LLVMGetTypeKind(llvm!(LLVMTypeOf(self.raw)))) };
        matches!(
            kind,
            LLVMIntegerTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind
        )
    }

    pub fn is_call(self) -> bool {
        self.called_value().is_some()
    }
}

impl<'m> Global<'m> {
    pub fn as_function(self) -> Option<Function<'m>> {
        // SAFETY: the handle is a live value.
        non_null(unsafe { llvm!(LLVMIsAFunction(self.raw)) }).map(|_| Function(self))
    }

    pub fn as_variable(self) -> Option<Variable<'m>> {
        // SAFETY: the handle is a live value.
        non_null(unsafe { llvm!(LLVMIsAGlobalVariable(self.raw)) }).map(|_| Variable(self))
    }

    /// What its code, or its initial value, names.
    pub fn globals(self) -> Vec<Self> {
        match self.as_function() {
            Some(function) => (function.instructions().into_iter())
                .flat_map(Instruction::globals)
                .collect(),
            // SAFETY: the handle is a live global, whose operand is its initial value.
            None => unsafe { globals_among(operands(self.raw), self.module) },
        }
    }
}

impl Variable<'_> {
    pub fn is_constant(self) -> bool {
        // SAFETY: the handle is a live variable.
        unsafe { llvm!(LLVMIsGlobalConstant(self.raw)) != 0 }
    }
}

/// # Safety
/// `user` is a live instruction or constant.
pub(super) unsafe fn operands(user: LLVMValueRef) -> Vec<LLVMValueRef> {
    // SAFETY: each index is below the count.
    unsafe {
        (0..llvm!(LLVMGetNumOperands(user)) as u32)
            .filter_map(|index: u32| non_null(llvm!(LLVMGetOperand(user, index))))
            .collect()
    }
}

/// # Safety
/// `waiting` are live values of `module`.
unsafe fn globals_among(mut waiting: Vec<LLVMValueRef>, module: &Module) -> Vec<Global<'_>> {
    let mut found: Vec<Global<'_>> = Vec::new();
    while let Some(raw) = waiting.pop() {
        // SAFETY: the value is alive, and only a constant is asked for its operands.
        unsafe {
            if !llvm!(LLVMIsAGlobalValue(raw)).is_null() {
                found.push(Global { raw, module });
            } else if !llvm!(LLVMIsAConstant(raw)).is_null() {
                waiting.extend(operands(raw));
            }
        }
    }
    found
}

/// Handles are equal if they are of the same thing.
macro_rules! by_identity {
    ($($handle:ident),*) => {$(
        impl PartialEq for $handle<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.raw == other.raw
            }
        }

        impl Eq for $handle<'_> {}

        impl Hash for $handle<'_> {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                self.raw.hash(hasher);
            }
        }
    )*};
}

by_identity!(Block, Global, Instruction, Value);
