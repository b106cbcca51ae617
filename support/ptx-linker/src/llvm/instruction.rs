//! Single instructions.

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMInstructionGetDebugLoc, LLVMInstructionSetDebugLoc};
use llvm_sys::prelude::*;
use llvm_sys::{
    LLVMAtomicOrdering, LLVMAttributeFunctionIndex, LLVMFastMathAllowContract, LLVMOpcode,
    LLVMTypeKind,
};

use super::global::{attribute, attribute_kind};
use super::library::llvm;
use super::{Function, Global, Module, non_null};

#[derive(Clone, Copy)]
pub struct Instruction<'m> {
    pub(super) raw: LLVMValueRef,
    pub(super) module: &'m Module,
}

impl<'m> Instruction<'m> {
    pub fn module(self) -> &'m Module {
        self.module
    }

    pub fn opcode(self) -> LLVMOpcode {
        // SAFETY: the handle is a live instruction.
        unsafe { llvm!(LLVMGetInstructionOpcode(self.raw)) }
    }

    /// The next instruction of the same basic block.
    pub fn next(self) -> Option<Self> {
        // SAFETY: the handle is a live instruction, and is asked only if it is in a block.
        let next = unsafe {
            non_null(llvm!(LLVMGetInstructionParent(self.raw)))?;
            llvm!(LLVMGetNextInstruction(self.raw))
        };
        non_null(next).map(|raw| Self { raw, ..self })
    }

    /// The instruction before it in the same basic block.
    pub fn previous(self) -> Option<Self> {
        // SAFETY: the handle is a live instruction, and is asked only if it is in a block.
        let previous: LLVMValueRef = unsafe {
            non_null(llvm!(LLVMGetInstructionParent(self.raw)))?;
            llvm!(LLVMGetPreviousInstruction(self.raw))
        };
        non_null(previous).map(|raw: LLVMValueRef| Self { raw, ..self })
    }

    pub fn has_metadata(self, kind: &str) -> bool {
        let (context, length): (LLVMContextRef, u32) = (self.module.context.raw, kind.len() as u32);
        // SAFETY: the handle is a live instruction, and the pointer and length are those of `kind`.
        unsafe {
            let kind: u32 = llvm!(LLVMGetMDKindIDInContext(
                context,
                kind.as_ptr().cast(),
                length
            ));
            !llvm!(LLVMGetMetadata(self.raw, kind)).is_null()
        }
    }

    pub fn yields_f32(self) -> bool {
        // SAFETY: the handle is a live value, and so has a type.
        let kind = unsafe { llvm!(LLVMGetTypeKind(llvm!(LLVMTypeOf(self.raw)))) };
        kind == LLVMTypeKind::LLVMFloatTypeKind
    }

    pub(super) fn called_value(self) -> Option<LLVMValueRef> {
        // SAFETY: only a call is asked what it calls.
        (self.opcode() == LLVMOpcode::LLVMCall)
            .then(|| unsafe { llvm!(LLVMGetCalledValue(self.raw)) })
    }

    /// The function that this calls directly, if it does.
    pub fn callee(self) -> Option<Function<'m>> {
        // SAFETY: the called value is alive.
        let raw = non_null(unsafe { llvm!(LLVMIsAFunction(self.called_value()?)) })?;
        Some(Function(Global {
            raw,
            module: self.module,
        }))
    }

    /// Does nothing unless this is a call.
    pub fn add_call_attribute(self, name: &str) {
        if self.called_value().is_some() {
            let (index, attribute) = (LLVMAttributeFunctionIndex, attribute(self.module, name));
            // SAFETY: the handle is a live call.
            unsafe { llvm!(LLVMAddCallSiteAttribute(self.raw, index, attribute)) }
        }
    }

    /// Does nothing unless this is a call.
    pub fn remove_call_attribute(self, name: &str) {
        if self.called_value().is_some() {
            let (index, kind): (u32, u32) = (LLVMAttributeFunctionIndex, attribute_kind(name));
            // SAFETY: the handle is a live call.
            unsafe { llvm!(LLVMRemoveCallSiteEnumAttribute(self.raw, index, kind)) }
        }
    }

    /// Lets a float multiplication or addition become part of a fused multiply-add.
    pub fn allow_contraction(self) {
        use LLVMOpcode::{LLVMFAdd, LLVMFMul, LLVMFSub};
        if matches!(self.opcode(), LLVMFAdd | LLVMFSub | LLVMFMul) {
            // SAFETY: these operations take fast-math flags.
            unsafe { llvm!(LLVMSetFastMathFlags(self.raw, LLVMFastMathAllowContract)) }
        }
    }

    /// Computes this instruction's value by calling `function` on its first operands, if it can.
    pub fn replace_with_call(self, function: Function<'m>) {
        let signature = function.value_type();
        // SAFETY: the call is built only if its arguments exist and its result has the right type.
        unsafe {
            let count = llvm!(LLVMCountParamTypes(signature));
            if llvm!(LLVMGetReturnType(signature)) != llvm!(LLVMTypeOf(self.raw))
                || count > llvm!(LLVMGetNumOperands(self.raw)) as u32
            {
                return;
            }
            let operands = (0..count).map(|index| llvm!(LLVMGetOperand(self.raw, index)));
            let mut arguments: Vec<_> = operands.collect();
            let call = self.insert_before(self, |builder| {
                let (arguments, name) = (arguments.as_mut_ptr(), c"".as_ptr());
                llvm!(LLVMBuildCall2(
                    builder,
                    signature,
                    function.raw,
                    arguments,
                    count,
                    name
                ))
            });
            llvm!(LLVMReplaceAllUsesWith(self.raw, call));
        }
    }

    /// Makes its users take `function(self)` instead, if that is of its type and takes one argument.
    pub fn pass_through(self, function: Function<'m>) {
        let (signature, Some(next)) = (function.value_type(), self.next()) else {
            return;
        };
        // SAFETY: the call is built only if it has this value's type, and one operand to set.
        unsafe {
            let own: LLVMTypeRef = llvm!(LLVMTypeOf(self.raw));
            if llvm!(LLVMGetReturnType(signature)) != own
                || signature != llvm!(LLVMFunctionType(own, [own].as_mut_ptr(), 1, 0))
            {
                return;
            }
            let call: LLVMValueRef = self.insert_before(next, |builder: LLVMBuilderRef| {
                llvm!(LLVMBuildCall2(
                    builder,
                    signature,
                    function.raw,
                    [self.raw].as_mut_ptr(),
                    1,
                    c"".as_ptr()
                ))
            });
            llvm!(LLVMReplaceAllUsesWith(self.raw, call));
            llvm!(LLVMSetOperand(call, 0, self.raw));
        }
    }

    pub fn is_atomic(self) -> bool {
        use LLVMOpcode::*;
        match self.opcode() {
            LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence => true,
            LLVMLoad | LLVMStore => {
                // SAFETY: loads and stores have an ordering.
                let ordering = unsafe { llvm!(LLVMGetOrdering(self.raw)) };
                ordering != LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic
            }
            _ => false,
        }
    }

    /// Does nothing unless this is atomic.
    pub fn set_scope(self, scope: &str) {
        if self.is_atomic() {
            // SAFETY: an atomic instruction has a scope.
            unsafe { llvm!(LLVMSetAtomicSyncScopeID(self.raw, self.scope_id(scope))) }
        }
    }

    /// If this is a read-modify-write, makes it relaxed and returns the ordering that it had.
    pub fn relax(self) -> Option<LLVMAtomicOrdering> {
        // SAFETY: a read-modify-write has an ordering, which may be monotonic.
        (self.opcode() == LLVMOpcode::LLVMAtomicRMW).then(|| unsafe {
            let ordering = llvm!(LLVMGetOrdering(self.raw));
            llvm!(LLVMSetOrdering(
                self.raw,
                LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic
            ));
            ordering
        })
    }

    /// Puts a fence, on this instruction's source line, before `place`.
    pub fn add_fence_before(self, place: Self, ordering: LLVMAtomicOrdering, scope: &str) {
        let scope = self.scope_id(scope);
        // SAFETY: the builder is alive and has a position.
        self.insert_before(place, |builder| unsafe {
            llvm!(LLVMBuildFenceSyncScope(
                builder,
                ordering,
                scope,
                c"".as_ptr()
            ))
        });
    }

    fn scope_id(self, scope: &str) -> u32 {
        let context = self.module.context.raw;
        // SAFETY: the pointer and length are those of `scope`.
        unsafe {
            llvm!(LLVMGetSyncScopeID(
                context,
                scope.as_ptr().cast(),
                scope.len()
            ))
        }
    }

    pub(super) fn insert_before(
        self,
        place: Self,
        build: impl FnOnce(LLVMBuilderRef) -> LLVMValueRef,
    ) -> LLVMValueRef {
        // SAFETY: the builder lives until it has built, and what it builds is an instruction.
        unsafe {
            let builder = llvm!(LLVMCreateBuilderInContext(self.module.context.raw));
            llvm!(LLVMPositionBuilderBefore(builder, place.raw));
            let built = build(builder);
            llvm!(LLVMDisposeBuilder(builder));
            llvm!(LLVMInstructionSetDebugLoc(
                built,
                llvm!(LLVMInstructionGetDebugLoc(self.raw))
            ));
            built
        }
    }
}
