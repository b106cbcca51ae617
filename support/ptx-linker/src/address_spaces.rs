//! Moves statics to the memory that `#[address_space]` asked for.
//!
//! Rust has no address spaces, so the attribute macro leaves the request in a `link_section`.

use crate::llvm::{Module, Variable};

const GLOBAL: u32 = 1;
pub const SHARED: u32 = 3;
const CONSTANT: u32 = 4;

/// What `cuda_std::shared::dynamic_shared_mem` points to, and the alignment that nvcc gives it.
const DYNAMIC_SHARED: &str = "_Zcuda_std_dyn_shared";
const DYNAMIC_SHARED_ALIGNMENT: u32 = 16;

/// Keeps the optimiser's hands off the statics until [`place_statics`].
///
/// They move late because address 0 is valid in shared and constant memory, so LLVM would no
/// longer know that an `Option<&T>` into one of them is `Some`.
pub fn hold_statics(module: &Module) {
    for variable in module.variables() {
        if variable.section().starts_with("space:") {
            variable.set_visible(true);
            variable.set_written_by_host();
        }
    }
}

pub fn place_statics(module: &Module) {
    for variable in module.variables() {
        match variable.section().as_str() {
            "space:shared" | "space:shared:parameter" => {
                variable.move_to(SHARED).forget_initial_value()
            }
            "space:constant" => variable.move_to(CONSTANT).set_written_by_host(),
            "space:global" => variable.move_to(GLOBAL).set_written_by_host(),
            _ if variable.name() == DYNAMIC_SHARED => {
                variable
                    .move_to_unsized(SHARED)
                    .set_alignment(DYNAMIC_SHARED_ALIGNMENT);
            }
            _ => {}
        }
    }
}

/// Whether it is in a memory in which address 0 is valid.
pub fn starts_at_zero(variable: Variable) -> bool {
    [SHARED, CONSTANT].contains(&variable.address_space())
}

pub fn is_dynamic_shared(name: &str) -> bool {
    name == DYNAMIC_SHARED
}
