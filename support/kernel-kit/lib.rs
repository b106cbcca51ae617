//! The kit, for kernel crates that name it by this path. New ones depend on `library/kit`.

#![no_std]

pub use kit::*;
