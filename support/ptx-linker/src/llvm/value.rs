//! Operands: what type they have, and what is known of them at compile time.

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMOpcode, LLVMTypeKind};

use super::flow::operands;
use super::library::llvm;
use super::{Global, Instruction, Module, non_null};

#[derive(Clone, Copy)]
pub struct Value<'m> {
    pub(super) raw: LLVMValueRef,
    pub(super) module: &'m Module,
}

/// The types that fit in a register.
#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    /// Of 1, 8, 16, 32 or 64 bits.
    Integer(u32),
    F32,
    F64,
    Pointer,
}

impl<'m> Instruction<'m> {
    pub fn value(self) -> Value<'m> {
        let Self { raw, module } = self;
        Value { raw, module }
    }

    /// Of a call, the arguments and then what it calls.
    pub fn operands(self) -> Vec<Value<'m>> {
        // SAFETY: the handle is a live instruction.
        let all: Vec<LLVMValueRef> = unsafe { operands(self.raw) };
        all.into_iter()
            .map(|raw: LLVMValueRef| Value {
                raw,
                ..self.value()
            })
            .collect()
    }

    /// Reads `offset` bytes past `address`, just before this instruction.
    pub fn load_before(self, address: Value<'m>, offset: u64, ty: Scalar) -> Option<Value<'m>> {
        if address.scalar()? != Scalar::Pointer {
            return None;
        }
        let context: LLVMContextRef = self.module.context.raw;
        // SAFETY: the address is a live pointer, the offset an integer, and the builder has a position.
        let raw: LLVMValueRef = self.insert_before(self, |builder: LLVMBuilderRef| unsafe {
            let ty: LLVMTypeRef = match ty {
                Scalar::Integer(bits) => llvm!(LLVMIntTypeInContext(context, bits)),
                Scalar::F32 => llvm!(LLVMFloatTypeInContext(context)),
                Scalar::F64 => llvm!(LLVMDoubleTypeInContext(context)),
                Scalar::Pointer => llvm!(LLVMPointerTypeInContext(context, 0)),
            };
            let byte: LLVMTypeRef = llvm!(LLVMInt8TypeInContext(context));
            let mut step: LLVMValueRef = llvm!(LLVMConstInt(
                llvm!(LLVMInt64TypeInContext(context)),
                offset,
                0
            ));
            let place: LLVMValueRef = llvm!(LLVMBuildInBoundsGEP2(
                builder,
                byte,
                address.raw,
                &mut step,
                1,
                c"".as_ptr()
            ));
            llvm!(LLVMBuildLoad2(builder, ty, place, c"".as_ptr()))
        });
        Some(Value { raw, ..address })
    }
}

impl<'m> Value<'m> {
    pub fn as_instruction(self) -> Option<Instruction<'m>> {
        let module: &Module = self.module;
        // SAFETY: the handle is a live value.
        non_null(unsafe { llvm!(LLVMIsAInstruction(self.raw)) })
            .map(|raw: LLVMValueRef| Instruction { raw, module })
    }

    pub fn as_global(self) -> Option<Global<'m>> {
        let module: &Module = self.module;
        // SAFETY: the handle is a live value.
        non_null(unsafe { llvm!(LLVMIsAGlobalValue(self.raw)) })
            .map(|raw: LLVMValueRef| Global { raw, module })
    }

    pub fn scalar(self) -> Option<Scalar> {
        // SAFETY: the handle is a live value, and only an integer is asked for its width.
        unsafe {
            let ty: LLVMTypeRef = llvm!(LLVMTypeOf(self.raw));
            match llvm!(LLVMGetTypeKind(ty)) {
                LLVMTypeKind::LLVMIntegerTypeKind => {
                    let bits: u32 = llvm!(LLVMGetIntTypeWidth(ty));
                    [1, 8, 16, 32, 64]
                        .contains(&bits)
                        .then_some(Scalar::Integer(bits))
                }
                LLVMTypeKind::LLVMFloatTypeKind => Some(Scalar::F32),
                LLVMTypeKind::LLVMDoubleTypeKind => Some(Scalar::F64),
                LLVMTypeKind::LLVMPointerTypeKind if llvm!(LLVMGetPointerAddressSpace(ty)) == 0 => {
                    Some(Scalar::Pointer)
                }
                _ => None,
            }
        }
    }

    /// Whether it is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        // SAFETY: the handle is a live value.
        unsafe { llvm!(LLVMIsUndef(self.raw)) != 0 }
    }

    /// The bits of a constant number, or of a pointer that is made from one.
    pub fn bits(self) -> Option<u64> {
        let ty: Scalar = self.scalar()?;
        // SAFETY: each kind of constant is asked only what it has.
        unsafe {
            if !llvm!(LLVMIsAConstantInt(self.raw)).is_null() {
                Some(llvm!(LLVMConstIntGetZExtValue(self.raw)))
            } else if !llvm!(LLVMIsAConstantFP(self.raw)).is_null() {
                let number: f64 = llvm!(LLVMConstRealGetDouble(self.raw, &mut 0));
                Some(match ty {
                    Scalar::F32 => (number as f32).to_bits().into(),
                    _ => number.to_bits(),
                })
            } else if !llvm!(LLVMIsAConstantPointerNull(self.raw)).is_null() {
                Some(0)
            } else {
                self.operands_if(LLVMOpcode::LLVMIntToPtr)?[0].bits()
            }
        }
    }

    /// A pointer, as a base and a constant number of bytes past that.
    pub fn base_and_offset(self) -> (Self, u64) {
        let step = || {
            let [base, index]: [Self; 2] = self
                .operands_if(LLVMOpcode::LLVMGetElementPtr)?
                .try_into()
                .ok()?;
            // SAFETY: this is a `getelementptr`, whose elements have a size.
            let size: u64 = unsafe {
                self.module
                    .size_of(llvm!(LLVMGetGEPSourceElementType(self.raw)))
            };
            let (base, offset): (Self, u64) = base.base_and_offset();
            Some((base, offset.wrapping_add(index.bits()?.wrapping_mul(size))))
        };
        step().unwrap_or((self, 0))
    }

    /// If it points into a literal, the bytes from there to the literal's end.
    pub fn literal(self) -> Option<Vec<u8>> {
        let (base, offset): (Self, u64) = self.base_and_offset();
        let variable: super::Variable = base.as_global()?.as_variable()?;
        if !variable.is_constant() {
            return None;
        }
        // SAFETY: only a string is asked for its bytes, which come with their length.
        let bytes: &[u8] = unsafe {
            let initial: LLVMValueRef = non_null(llvm!(LLVMGetInitializer(base.raw)))?;
            non_null(llvm!(LLVMIsAConstantDataArray(initial)))?;
            if llvm!(LLVMIsConstantString(initial)) == 0 {
                return None;
            }
            let mut length: usize = 0;
            let start: *const u8 = llvm!(LLVMGetAsString(initial, &mut length)).cast();
            std::slice::from_raw_parts(start, length)
        };
        Some(bytes.get(offset as usize..)?.into())
    }

    /// The operands of an instruction, or of a constant expression, that has this opcode.
    fn operands_if(self, opcode: LLVMOpcode) -> Option<Vec<Self>> {
        // SAFETY: only a constant expression is asked for its opcode. Either kind has operands.
        unsafe {
            let own: LLVMOpcode = match self.as_instruction() {
                Some(instruction) => instruction.opcode(),
                None => llvm!(LLVMGetConstOpcode(non_null(llvm!(LLVMIsAConstantExpr(
                    self.raw
                )))?)),
            };
            let all = (own == opcode).then(|| operands(self.raw))?.into_iter();
            Some(all.map(|raw: LLVMValueRef| Self { raw, ..self }).collect())
        }
    }
}
