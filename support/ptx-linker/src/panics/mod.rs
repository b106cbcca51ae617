//! Turns each panic into a `trap` of its own, with its message in a comment.
//!
//! The comment names the registers that hold the message's values, and the emulator formats them.
//! NVIDIA's assembler skips it, so a message costs a GPU nothing.

mod entries;
mod folding;
mod message;
mod names;
mod template;
mod trap;

use anyhow::Result;
use llvm_sys::LLVMOpcode::LLVMUnreachable;

use crate::llvm::{Instruction, Module};
pub use folding::fold;
pub use message::Message;
pub use names::name_slices;
pub use trap::{COMMENT, Guard, Trap};

/// Must run before the optimiser, which would keep in memory each variable that a message names.
pub fn describe(program: &mut Module) -> Result<()> {
    // After this, a message's template and its formatters are constants.
    program.run_passes("function(sroa)")?;
    for function in program.functions() {
        // One trap for many panics could name the line of only one.
        if function.is_defined() && function.has_attribute("noreturn") {
            function.force_inlining();
        }
        for call in function.instructions().into_iter().filter(never_returns) {
            match entries::message_of(call) {
                Some(message) => Trap {
                    guard: None,
                    message,
                }
                .replace(call),
                None => {
                    call.add_call_attribute("nomerge");
                    call.remove_call_attribute("noinline");
                }
            }
        }
    }
    fold(program)?;
    program.run_passes("globaldce")
}

fn never_returns(instruction: &Instruction) -> bool {
    instruction
        .next()
        .is_some_and(|next| next.opcode() == LLVMUnreachable)
}
