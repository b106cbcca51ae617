//! The code generator for one GPU architecture.

use std::ffi::{CStr, CString, c_char};
use std::ptr::null_mut;

use anyhow::{Result, bail};
use llvm_sys::target_machine::*;

use super::library::llvm;
use super::take_message;

const TRIPLE: &CStr = c"nvptx64-nvidia-cuda";

/// `architecture` is 75 for sm_75.
pub fn create(architecture: u32) -> Result<LLVMTargetMachineRef> {
    // The oldest PTX that knows it, from 7.0 on, which any driver since CUDA 11 reads.
    let version: &CStr = match architecture {
        ..=80 => c"+ptx70",
        81..=86 => c"+ptx71",
        _ => c"+ptx78",
    };
    let name: CString = CString::new(format!("sm_{architecture}"))?;
    let (mut target, mut message): (LLVMTargetRef, *mut c_char) = (null_mut(), null_mut());
    // SAFETY: the strings are C strings, and `target` is used only if it was found.
    unsafe {
        if llvm!(LLVMGetTargetFromTriple(
            TRIPLE.as_ptr(),
            &mut target,
            &mut message
        )) != 0
        {
            bail!(take_message(message));
        }
        Ok(llvm!(LLVMCreateTargetMachine(
            target,
            TRIPLE.as_ptr(),
            name.as_ptr(),
            version.as_ptr(),
            LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
            LLVMRelocMode::LLVMRelocDefault,
            LLVMCodeModel::LLVMCodeModelDefault,
        )))
    }
}
