//! Functions and static variables.

use std::ffi::CStr;
use std::ops::Deref;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMLinkage, LLVMVisibility};

use super::library::llvm;
use super::{Block, Instruction, Module, copy_text, non_null};

/// A function or a variable.
#[derive(Clone, Copy)]
pub struct Global<'m> {
    pub(super) raw: LLVMValueRef,
    pub(super) module: &'m Module,
}

#[derive(Clone, Copy)]
pub struct Function<'m>(pub(super) Global<'m>);

#[derive(Clone, Copy)]
pub struct Variable<'m>(pub(super) Global<'m>);

impl Global<'_> {
    pub fn name(self) -> String {
        let mut length = 0;
        // SAFETY: LLVM gives the length of the name that it points to.
        unsafe { copy_text(llvm!(LLVMGetValueName2(self.raw, &mut length)), length) }
    }

    /// The name as Rust source would write it, without its hash.
    pub fn path(self) -> String {
        let name: String = self.name();
        // Linking appends a number to the second crate's copy of an inline function.
        let digits: usize = name.bytes().rev().take_while(u8::is_ascii_digit).count();
        let mut stems = (0..=digits).map(|cut: usize| &name[..name.len() - cut]);
        match stems.find_map(|stem: &str| rustc_demangle::try_demangle(stem).ok()) {
            Some(path) => format!("{path:#}"),
            None => name,
        }
    }

    /// LLVM appends a number if the name is taken.
    pub fn rename(self, name: &str) {
        // SAFETY: the pointer and length are those of `name`.
        unsafe {
            llvm!(LLVMSetValueName2(
                self.raw,
                name.as_ptr().cast(),
                name.len()
            ))
        }
    }

    pub fn is_defined(self) -> bool {
        // SAFETY: the handle is a live global.
        unsafe { llvm!(LLVMIsDeclaration(self.raw)) == 0 }
    }

    pub fn is_visible(self) -> bool {
        // SAFETY: the handle is a live global.
        unsafe { llvm!(LLVMGetLinkage(self.raw)) == LLVMLinkage::LLVMExternalLinkage }
    }

    /// What is not visible from outside may be renamed, inlined or removed.
    pub fn set_visible(self, visible: bool) {
        let linkage = match visible {
            true => LLVMLinkage::LLVMExternalLinkage,
            false => LLVMLinkage::LLVMInternalLinkage,
        };
        // SAFETY: the handle is a live global, and either linkage allows default visibility.
        unsafe {
            llvm!(LLVMSetVisibility(
                self.raw,
                LLVMVisibility::LLVMDefaultVisibility
            ));
            llvm!(LLVMSetLinkage(self.raw, linkage));
        }
    }

    /// The `link_section`, or nothing.
    pub fn section(self) -> String {
        // SAFETY: the handle is a live global, whose section is null or a C string.
        let section = unsafe {
            non_null(llvm!(LLVMGetSection(self.raw)).cast_mut()).map(|name| CStr::from_ptr(name))
        };
        section.unwrap_or_default().to_string_lossy().into()
    }

    pub fn set_section(self, section: &CStr) {
        // SAFETY: the handle is a live global, which copies the string.
        unsafe { llvm!(LLVMSetSection(self.raw, section.as_ptr())) }
    }

    pub(super) fn value_type(self) -> LLVMTypeRef {
        // SAFETY: the handle is a live global.
        unsafe { llvm!(LLVMGlobalGetValueType(self.raw)) }
    }
}

impl<'m> Function<'m> {
    pub fn is_intrinsic(self) -> bool {
        // SAFETY: the handle is a live function.
        unsafe { llvm!(LLVMGetIntrinsicID(self.raw)) != 0 }
    }

    pub fn instructions(self) -> Vec<Instruction<'m>> {
        let blocks = self.blocks().into_iter();
        blocks.flat_map(Block::instructions).collect()
    }

    /// Keeps the optimiser from inlining it, and from learning what it does.
    pub fn make_opaque(self) {
        // SAFETY: the handle is a live function.
        unsafe { llvm!(LLVMSetLinkage(self.raw, LLVMLinkage::LLVMWeakAnyLinkage)) }
    }

    /// Sends every call of this function to `other`, if that has the same signature.
    pub fn redirect_to(self, other: Function<'m>) {
        if self.value_type() == other.value_type() && self.raw != other.raw {
            // SAFETY: both are live functions of one module, so pointers of one type.
            unsafe { llvm!(LLVMReplaceAllUsesWith(self.raw, other.raw)) }
        }
    }

    pub fn has_attribute(self, name: &str) -> bool {
        let (index, kind) = (LLVMAttributeFunctionIndex, attribute_kind(name));
        // SAFETY: the handle is a live function.
        unsafe { !llvm!(LLVMGetEnumAttributeAtIndex(self.raw, index, kind)).is_null() }
    }

    pub fn add_attribute(self, name: &str) {
        let attribute = attribute(self.module, name);
        // SAFETY: the function and the attribute are alive in one context.
        unsafe {
            llvm!(LLVMAddAttributeAtIndex(
                self.raw,
                LLVMAttributeFunctionIndex,
                attribute
            ))
        }
    }

    pub fn force_inlining(self) {
        let (index, kind) = (LLVMAttributeFunctionIndex, attribute_kind("noinline"));
        // SAFETY: the handle is a live function.
        unsafe { llvm!(LLVMRemoveEnumAttributeAtIndex(self.raw, index, kind)) };
        self.add_attribute("alwaysinline");
    }

    pub fn set_property(self, key: &str, value: &str) {
        // SAFETY: the pointers and lengths are those of the strings, which LLVM copies.
        unsafe {
            let attribute = llvm!(LLVMCreateStringAttribute(
                self.module.context.raw,
                key.as_ptr().cast(),
                key.len() as _,
                value.as_ptr().cast(),
                value.len() as _,
            ));
            llvm!(LLVMAddAttributeAtIndex(
                self.raw,
                LLVMAttributeFunctionIndex,
                attribute
            ));
        }
    }
}

impl<'m> Variable<'m> {
    /// Makes a twin in another address space, which takes over this variable's name, value and uses.
    pub fn move_to(self, address_space: u32) -> Self {
        let twin = self.replace(self.value_type(), address_space);
        // SAFETY: both are live variables of one type.
        unsafe {
            llvm!(LLVMSetInitializer(
                twin.raw,
                llvm!(LLVMGetInitializer(self.raw))
            ))
        };
        twin
    }

    /// Like [`Self::move_to`], but the twin is an external array of bytes of unknown length.
    pub fn move_to_unsized(self, address_space: u32) -> Self {
        let context = self.module.context.raw;
        // SAFETY: the context is alive.
        let bytes = unsafe { llvm!(LLVMArrayType2(llvm!(LLVMInt8TypeInContext(context)), 0)) };
        self.replace(bytes, address_space)
    }

    /// Like [`Self::move_to`], but the twin is in the same space, and has spare bytes at its end.
    pub fn pad_to_multiple_of(self, bytes: u64) {
        let context: LLVMContextRef = self.module.context.raw;
        // SAFETY: only a variable that has a value gets a twin, whose type is that of its new value.
        unsafe {
            let size: u64 = self.module.size_of(self.value_type());
            let Some(initial) = non_null(llvm!(LLVMGetInitializer(self.raw)))
                .filter(|_: &LLVMValueRef| !size.is_multiple_of(bytes))
            else {
                return;
            };
            let spare: LLVMTypeRef = llvm!(LLVMArrayType2(
                llvm!(LLVMInt8TypeInContext(context)),
                bytes - size % bytes
            ));
            // Shared memory can have no initial value at all.
            let spare: LLVMValueRef = match llvm!(LLVMIsUndef(initial)) {
                0 => llvm!(LLVMConstNull(spare)),
                _ => llvm!(LLVMGetUndef(spare)),
            };
            let padded: LLVMValueRef = llvm!(LLVMConstStructInContext(
                context,
                [initial, spare].as_mut_ptr(),
                2,
                1
            ));
            let twin: Self = self.replace(llvm!(LLVMTypeOf(padded)), self.address_space());
            llvm!(LLVMSetInitializer(twin.raw, padded));
        }
    }

    fn replace(self, value_type: LLVMTypeRef, address_space: u32) -> Self {
        let (name, module) = (self.name(), self.module);
        // SAFETY: all belong to one live module, and the cast has the type of what it replaces.
        let raw = unsafe {
            let unnamed = c"".as_ptr();
            let raw = llvm!(LLVMAddGlobalInAddressSpace(
                module.raw,
                value_type,
                unnamed,
                address_space
            ));
            llvm!(LLVMSetAlignment(raw, llvm!(LLVMGetAlignment(self.raw))));
            let generic = llvm!(LLVMConstPointerCast(raw, llvm!(LLVMTypeOf(self.raw))));
            llvm!(LLVMReplaceAllUsesWith(self.raw, generic));
            raw
        };
        let twin = Self(Global { raw, module });
        // SAFETY: the handle is a live variable.
        unsafe { llvm!(LLVMSetExternallyInitialized(self.raw, 0)) };
        if self.is_defined() {
            self.set_visible(false);
            twin.set_visible(false);
        }
        self.rename("");
        twin.rename(&name);
        twin
    }

    pub fn alignment(self) -> u32 {
        // SAFETY: the handle is a live variable.
        unsafe { llvm!(LLVMGetAlignment(self.raw)) }
    }

    pub fn set_alignment(self, bytes: u32) {
        // SAFETY: the handle is a live variable.
        unsafe { llvm!(LLVMSetAlignment(self.raw, bytes)) }
    }

    pub fn forget_initial_value(self) {
        // SAFETY: the undefined value has the variable's own type.
        unsafe {
            llvm!(LLVMSetInitializer(
                self.raw,
                llvm!(LLVMGetUndef(self.value_type()))
            ))
        }
    }

    /// Stops LLVM from assuming that the variable still holds its initial value.
    pub fn set_written_by_host(self) {
        // SAFETY: the handle is a live variable.
        unsafe {
            llvm!(LLVMSetGlobalConstant(self.raw, 0));
            llvm!(LLVMSetExternallyInitialized(self.raw, 1));
        }
    }

    pub fn is_written_by_host(self) -> bool {
        // SAFETY: the handle is a live variable.
        unsafe { llvm!(LLVMIsExternallyInitialized(self.raw)) != 0 }
    }
}

impl<'m> Deref for Function<'m> {
    type Target = Global<'m>;

    fn deref(&self) -> &Global<'m> {
        &self.0
    }
}

impl<'m> Deref for Variable<'m> {
    type Target = Global<'m>;

    fn deref(&self) -> &Global<'m> {
        &self.0
    }
}

pub(super) fn attribute_kind(name: &str) -> u32 {
    // SAFETY: the pointer and length are those of `name`.
    let kind = unsafe {
        llvm!(LLVMGetEnumAttributeKindForName(
            name.as_ptr().cast(),
            name.len()
        ))
    };
    assert_ne!(kind, 0, "LLVM has no attribute `{name}`");
    kind
}

pub(super) fn attribute(module: &Module, name: &str) -> LLVMAttributeRef {
    // SAFETY: the context is alive and the kind exists.
    unsafe {
        llvm!(LLVMCreateEnumAttribute(
            module.context.raw,
            attribute_kind(name),
            0
        ))
    }
}
