//! Kernels for the tests. After an edit here or in `../c/`, run `cargo xtask build-test-ptx`.

#![no_std]
#![allow(unsafe_op_in_unsafe_fn, reason = "many are unsound on purpose")]

extern crate alloc;
#[cfg(target_os = "cuda")]
#[macro_use]
extern crate warpwise_kernel_runtime;

// For `warpwise launch`. Each has a twin in `../c/`.
#[cfg(target_os = "cuda")]
mod arguments;
#[cfg(target_os = "cuda")]
mod garbage;
#[cfg(target_os = "cuda")]
mod meetings;
#[cfg(target_os = "cuda")]
mod mistakes;
#[cfg(target_os = "cuda")]
mod patterns;
#[cfg(target_os = "cuda")]
mod signals;

// For `tests/safety`.
pub mod allowed;
pub mod kit;
pub mod printing;

// For the messages of panics.
pub mod panics;
