//! What runs on the GPU. It has `core` and `alloc`, but no `std`.

#![no_std]

pub mod julia;
