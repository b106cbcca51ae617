//! Tells LLVM what Rust knows of a kernel's slices.
//!
//! A slice arrives as a raw pointer and a length, since no thin reference may reach all its elements.
//! The attribute macro passes the whole slice to an empty function, whose parameter rustc describes.

use crate::llvm::{Function, Module};

const SECTION: &str = "slice";

/// Without `noalias` and `readonly`, no load would go through the read-only cache.
pub fn describe_parameters(program: &Module) {
    for call in program.instructions() {
        if let Some(model) = call
            .callee()
            .filter(|callee: &Function| callee.section() == SECTION)
        {
            call.operands()[0].take_parameter_attributes_of(model);
            call.remove();
        }
    }
}
