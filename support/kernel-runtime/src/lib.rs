//! Defines what `cuda_std` imports from rust-cuda's back end and from NVIDIA's libdevice.
//!
//! A kernel crate links it, and gets the attribute that `#[kernel]` expands to, with:
//!
//! ```ignore
//! #[cfg(target_os = "cuda")]
//! #[macro_use]
//! extern crate warpwise_kernel_runtime;
//! ```

#![no_std]
#![cfg(target_os = "cuda")]
#![feature(core_float_math, link_llvm_intrinsics, stdarch_nvptx)]
#![expect(
    internal_features,
    reason = "`core::arch` has no fences and no warp size"
)]

mod maths;
mod proof;
mod threads;

pub use warpwise_kernel_macros::nvvm_internal;
