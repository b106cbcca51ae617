//! Whole modules: reading, linking, optimising and emitting them.

use std::ffi::{CStr, CString};
use std::path::Path;
use std::ptr::null_mut;

use anyhow::{Result, bail, ensure};
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use llvm_sys::ir_reader::LLVMParseIRInContext2;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::*;
use llvm_sys::target::{
    LLVMABISizeOfType, LLVMDisposeTargetData, LLVMGetModuleDataLayout, LLVMSetModuleDataLayout,
};
use llvm_sys::target_machine::*;
use llvm_sys::transforms::pass_builder::*;

use super::library::{self, llvm};
use super::{Function, Global, Instruction, Variable, copy_text, list, machine, take_message};

/// LLVM, set up for one GPU architecture. It lives as long as the process.
#[derive(Clone, Copy)]
pub struct Context {
    pub(super) raw: LLVMContextRef,
    machine: LLVMTargetMachineRef,
}

impl Context {
    pub fn open(library: &Path, architecture: u32, flags: &[&str]) -> Result<Self> {
        library::open(library, flags)?;
        Ok(Self {
            machine: machine::create(architecture)?,
            // SAFETY: the library is open.
            raw: unsafe { llvm!(LLVMContextCreate()) },
        })
    }

    pub fn for_architecture(self, architecture: u32) -> Result<Self> {
        let machine: LLVMTargetMachineRef = machine::create(architecture)?;
        Ok(Self { machine, ..self })
    }

    /// Reads bitcode or textual IR.
    pub fn read(self, bytes: &[u8]) -> Result<Module> {
        let (mut raw, mut message) = (null_mut(), null_mut());
        // SAFETY: the buffer is a copy that parsing does not keep, and `raw` is used only on success.
        unsafe {
            let buffer = llvm!(LLVMCreateMemoryBufferWithMemoryRangeCopy(
                bytes.as_ptr().cast(),
                bytes.len(),
                c"input".as_ptr(),
            ));
            let failed = llvm!(LLVMParseIRInContext2(
                self.raw,
                buffer,
                &mut raw,
                &mut message
            ));
            llvm!(LLVMDisposeMemoryBuffer(buffer));
            ensure!(failed == 0, take_message(message));
        }
        let module = Module { raw, context: self };
        module.adopt_data_layout();
        Ok(module)
    }
}

pub struct Module {
    pub(super) raw: LLVMModuleRef,
    pub context: Context,
}

impl Module {
    /// rustc's layout differs from ours in the width of pointers to shared, constant and local
    /// memory, of which rustc makes none.
    fn adopt_data_layout(&self) {
        // SAFETY: the module copies the layout, so it may be disposed of.
        unsafe {
            let layout = llvm!(LLVMCreateTargetDataLayout(self.context.machine));
            llvm!(LLVMSetModuleDataLayout(self.raw, layout));
            llvm!(LLVMDisposeTargetData(layout));
        }
    }

    /// # Safety
    /// `ty` is a live type that has a size.
    pub(super) unsafe fn size_of(&self, ty: LLVMTypeRef) -> u64 {
        // SAFETY: the module is alive, and the caller vouches for the type.
        unsafe {
            llvm!(LLVMABISizeOfType(
                llvm!(LLVMGetModuleDataLayout(self.raw)),
                ty
            ))
        }
    }

    pub fn link(&mut self, other: Module) -> Result<()> {
        let other = std::mem::ManuallyDrop::new(other);
        // SAFETY: linking destroys `other`, which is therefore not dropped.
        let failed = unsafe { llvm!(LLVMLinkModules2(self.raw, other.raw)) };
        ensure!(failed == 0, "LLVM cannot link it");
        Ok(())
    }

    pub fn functions(&self) -> Vec<Function<'_>> {
        // SAFETY: the list belongs to this live module and does not change during the walk.
        let all = unsafe {
            list(llvm!(LLVMGetFirstFunction(self.raw)), |one| {
                llvm!(LLVMGetNextFunction(one))
            })
        };
        all.map(|raw| Function(Global { raw, module: self }))
            .collect()
    }

    /// Of all functions. What is inserted meanwhile into a function that has been reached is left out.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.functions()
            .into_iter()
            .flat_map(Function::instructions)
    }

    pub fn variables(&self) -> Vec<Variable<'_>> {
        // SAFETY: the list belongs to this live module and does not change during the walk.
        let all = unsafe {
            list(llvm!(LLVMGetFirstGlobal(self.raw)), |one| {
                llvm!(LLVMGetNextGlobal(one))
            })
        };
        all.map(|raw| Variable(Global { raw, module: self }))
            .collect()
    }

    pub fn globals(&self) -> impl Iterator<Item = Global<'_>> {
        let functions = self.functions().into_iter().map(|function| function.0);
        functions.chain(self.variables().into_iter().map(|variable| variable.0))
    }

    pub fn function(&self, name: &str) -> Option<Function<'_>> {
        let (start, length) = (name.as_ptr().cast(), name.len());
        // SAFETY: the pointer and length are those of `name`.
        let raw = unsafe { llvm!(LLVMGetNamedFunctionWithLength(self.raw, start, length)) };
        super::non_null(raw).map(|raw| Function(Global { raw, module: self }))
    }

    /// Declares an intrinsic that has only one signature.
    pub fn intrinsic(&self, name: &str) -> Function<'_> {
        // SAFETY: the pointer and length are those of `name`, and the intrinsic exists.
        let raw = unsafe {
            let id = llvm!(LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()));
            assert_ne!(id, 0, "LLVM has no intrinsic `{name}`");
            llvm!(LLVMGetIntrinsicDeclaration(self.raw, id, null_mut(), 0))
        };
        Function(Global { raw, module: self })
    }

    /// Runs a pipeline written as for `opt -passes`.
    pub fn run_passes(&mut self, passes: &str) -> Result<()> {
        self.run_passes_for(self.context.machine, passes)
    }

    /// As [`Self::run_passes`], but the passes do not know that the code is for a GPU.
    pub fn run_generic_passes(&mut self, passes: &str) -> Result<()> {
        self.run_passes_for(null_mut(), passes)
    }

    fn run_passes_for(&mut self, machine: LLVMTargetMachineRef, passes: &str) -> Result<()> {
        let passes = CString::new(passes)?;
        // SAFETY: no handle into the module is alive, and each LLVM object is freed once.
        unsafe {
            let options = llvm!(LLVMCreatePassBuilderOptions());
            // A thread has no vector unit: its lanes are the other threads.
            llvm!(LLVMPassBuilderOptionsSetLoopVectorization(options, 0));
            llvm!(LLVMPassBuilderOptionsSetLoopInterleaving(options, 0));
            llvm!(LLVMPassBuilderOptionsSetSLPVectorization(options, 0));
            let error = llvm!(LLVMRunPasses(self.raw, passes.as_ptr(), machine, options));
            llvm!(LLVMDisposePassBuilderOptions(options));
            if !error.is_null() {
                let message = llvm!(LLVMGetErrorMessage(error));
                let text = CStr::from_ptr(message).to_string_lossy().into_owned();
                llvm!(LLVMDisposeErrorMessage(message));
                bail!(text);
            }
        }
        Ok(())
    }

    pub fn verify(&self) -> Result<()> {
        let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
        let mut message = null_mut();
        // SAFETY: the verifier hands over a message whether or not it fails.
        let (failed, message) = unsafe {
            (
                llvm!(LLVMVerifyModule(self.raw, action, &mut message)),
                take_message(message),
            )
        };
        ensure!(
            failed == 0,
            "the linked code is not valid LLVM IR: {message}"
        );
        Ok(())
    }

    pub fn into_ptx(self) -> Result<String> {
        self.verify()?;
        let (mut buffer, mut message) = (null_mut(), null_mut());
        // SAFETY: the module is valid, and the buffer is read only on success and before it is freed.
        unsafe {
            let failed = llvm!(LLVMTargetMachineEmitToMemoryBuffer(
                self.context.machine,
                self.raw,
                LLVMCodeGenFileType::LLVMAssemblyFile,
                &mut message,
                &mut buffer,
            ));
            ensure!(failed == 0, take_message(message));
            let ptx = copy_text(
                llvm!(LLVMGetBufferStart(buffer)),
                llvm!(LLVMGetBufferSize(buffer)),
            );
            llvm!(LLVMDisposeMemoryBuffer(buffer));
            Ok(ptx)
        }
    }
}

impl Clone for Module {
    fn clone(&self) -> Self {
        // SAFETY: the module is alive.
        let raw = unsafe { llvm!(LLVMCloneModule(self.raw)) };
        Self { raw, ..*self }
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: this is the module's only owner, and no handle outlives it.
        unsafe { llvm!(LLVMDisposeModule(self.raw)) }
    }
}
