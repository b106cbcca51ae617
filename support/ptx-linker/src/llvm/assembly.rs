//! Inline assembly.

use llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::library::llvm;
use super::{Instruction, Scalar, Value, copy_text, non_null};

impl Instruction<'_> {
    fn called_assembly(self) -> Option<LLVMValueRef> {
        // SAFETY: the called value is alive.
        non_null(unsafe { llvm!(LLVMIsAInlineAsm(self.called_value()?)) })
    }

    /// The text of the inline assembly that this runs, if it does.
    pub fn assembly(self) -> Option<String> {
        let (code, mut length) = (self.called_assembly()?, 0);
        // SAFETY: `code` is inline assembly, whose text comes with its length.
        Some(unsafe { copy_text(llvm!(LLVMGetInlineAsmAsmString(code, &mut length)), length) })
    }

    /// Whether this is an `asm!` with the option `pure`.
    pub fn is_pure_assembly(self) -> bool {
        // SAFETY: `code` is inline assembly.
        self.called_assembly()
            .is_some_and(|code| unsafe { llvm!(LLVMGetInlineAsmHasSideEffects(code)) } == 0)
    }

    /// Inserts `text` before `place`, on this instruction's source line. It takes `values` in registers,
    /// and either gives a predicate, as `$0`, or has side effects.
    pub fn add_assembly_before(
        self,
        place: Self,
        text: &str,
        values: &[Value],
        gives_one: bool,
    ) -> Self {
        let (context, count) = (self.module.context.raw, values.len());
        let registers: Vec<&str> = values
            .iter()
            .map(|&value: &Value| register_class(value))
            .collect();
        let registers: String = registers.join(",");
        let mut values: Vec<LLVMValueRef> = values.iter().map(|value: &Value| value.raw).collect();
        // SAFETY: the signature, the registers and the arguments agree; each string has its length.
        let raw: LLVMValueRef = self.insert_before(place, |builder| unsafe {
            let bit = llvm!(LLVMInt1TypeInContext(context));
            let (result, registers) = match gives_one {
                true => (bit, format!("=b,{registers}")),
                false => (llvm!(LLVMVoidTypeInContext(context)), registers),
            };
            let mut inputs: Vec<LLVMTypeRef> = values
                .iter()
                .map(|&value: &LLVMValueRef| llvm!(LLVMTypeOf(value)))
                .collect();
            let signature = llvm!(LLVMFunctionType(
                result,
                inputs.as_mut_ptr(),
                count as u32,
                0
            ));
            let code = llvm!(LLVMGetInlineAsm(
                signature,
                text.as_ptr().cast(),
                text.len(),
                registers.as_ptr().cast(),
                registers.len(),
                (!gives_one).into(),
                0,
                LLVMInlineAsmDialectATT,
                0,
            ));
            let (arguments, name) = (values.as_mut_ptr(), c"".as_ptr());
            llvm!(LLVMBuildCall2(
                builder,
                signature,
                code,
                arguments,
                count as u32,
                name
            ))
        });
        Self { raw, ..self }
    }
}

fn register_class(value: Value) -> &'static str {
    match value.scalar() {
        Some(Scalar::Integer(1)) => "b",
        Some(Scalar::Integer(8 | 16)) => "h",
        Some(Scalar::Integer(32)) => "r",
        Some(Scalar::F32) => "f",
        Some(Scalar::F64) => "d",
        _ => "l",
    }
}
