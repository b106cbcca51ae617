//! Compiles a crate of Rust kernels to PTX, through rust-cuda's `cuda_builder`. This is the whole of a
//! host's `build.rs`:
//!
//! ```no_run
//! fn main() {
//!     warpwise_build::compile("../kernels");
//! }
//! ```
//!
//! The host then loads `warpwise::include_kernels!("kernels")`.
//!
//! It takes Rust 1.95.0 exactly. The workspace must also replace two of rust-cuda's crates, which
//! `warpwise new DIR` does for you:
//!
//! ```toml
//! [patch.crates-io]
//! find_cuda_helper = { git = "…the same as for this crate…" }
//! rustc_codegen_nvvm = { git = "…" }
//! ```
//!
//! What this documentation does not show is not public, and may change in any release.

#![deny(missing_docs)]
#![allow(clippy::needless_doctest_main, reason = "it must be first in `main`")]

#[allow(missing_docs)]
mod builder;
#[doc(hidden)]
#[doc(hidden)]
pub mod llvm;
#[doc(hidden)]
pub mod rust_src;
mod script;
mod target;

use std::path::Path;
use std::process;

/// Compiles the kernel crate in `folder`, which is relative to the calling package. Cargo runs the
/// script again when a kernel changes.
///
/// **Call it first in `main`.** Cargo and rustc start the build script again as a part of the GPU's
/// compiler, and this call is where it takes that turn.
///
/// If the kernels do not compile, it prints why and ends the script. What the toolchain lacks
/// (`rust-src`, a shared LLVM) it fetches, or says how to get.
pub fn compile(folder: impl AsRef<Path>) {
    internal::act_if_called();
    if let Err(error) = script::run(folder.as_ref()) {
        eprintln!("error: {error:#}");
        process::exit(1);
    }
}

/// For this repository's `xtask`. It is not public.
#[doc(hidden)]
pub mod internal {
    pub use rustc_codegen_nvvm::Compiler;
    pub use warpwise_conda as conda;

    pub use crate::builder::{Builder, Lints, Modules, act_if_called};
    pub use crate::target::Target;
    pub use crate::{llvm, rust_src};
}
