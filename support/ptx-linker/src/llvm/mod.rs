//! The part of LLVM's C API that the linker needs. All of the linker's `unsafe` is in here.
//!
//! Handles borrow their [`Module`]. Nothing is ever deleted through a handle: what is replaced
//! stays behind, unused, for the next pass to remove, and passes need the module exclusively.

mod assembly;
mod attributes;
mod branch;
mod debug_info;
mod flow;
mod global;
mod instruction;
mod library;
mod loops;
mod machine;
mod module;
mod motion;
mod null;
pub mod search;
mod value;

use std::ffi::{CStr, c_char};
use std::iter;

use llvm_sys::core::LLVMDisposeMessage;

pub use branch::Branch;
pub use debug_info::{Line, LineTable};
pub use flow::Block;
pub use global::{Function, Global, Variable};
pub use instruction::Instruction;
use library::llvm;
pub use loops::Loop;
pub use module::{Context, Module};
pub use value::{Scalar, Value};

/// Walks one of LLVM's linked lists, which end in null.
fn list<T>(first: *mut T, next: impl Fn(*mut T) -> *mut T) -> impl Iterator<Item = *mut T> {
    iter::successors(non_null(first), move |&item| non_null(next(item)))
}

fn non_null<T>(pointer: *mut T) -> Option<*mut T> {
    (!pointer.is_null()).then_some(pointer)
}

/// # Safety
/// `start` must point to `length` bytes, unless that is zero.
unsafe fn copy_text(start: *const c_char, length: usize) -> String {
    if length == 0 {
        return String::new();
    }
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into()
}

/// # Safety
/// `message` must be a message that LLVM handed over, and is not to be used again.
unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        llvm!(LLVMDisposeMessage(message));
        text
    }
}
