//! The kernels, one module a lesson. Each has a twin with the same name and parameters in
//! `originals/`.
//!
//! `cargo xtask build-ptx` compiles this crate for the GPU. The host compiles it too, and there each
//! `#[kernel]` is the function that launches it.

#![no_std]

// For the kernels in rust-cuda's own idiom.
#[cfg(target_os = "cuda")]
#[macro_use]
extern crate warpwise_kernel_runtime;

pub mod adder;
pub mod compact;
pub mod convolution;
pub mod dot;
pub mod heat;
pub mod hello;
pub mod histogram;
pub mod host_memory;
pub mod matmul;
pub mod occupancy;
pub mod pi;
pub mod pitch;
pub mod ray_tracer;
pub mod reduce;
pub mod scan;
pub mod shared_memory;
pub mod softmax;
pub mod sort;
pub mod tensor_cores;
pub mod thread_ids;
pub mod thrust;
pub mod transpose;
pub mod vector_add;

mod look_back;
mod number;
mod pixel;
mod quads;
mod rows;
mod scans;
mod sums;
mod wide;

pub use look_back::board_len;
pub use number::Number;
