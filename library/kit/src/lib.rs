//! The kernel's side of Warpwise. A kernel written on these types with no `unsafe` cannot race, read
//! unwritten memory, or bring only part of a block to a barrier.
//!
//! ```
//! use warpwise_kit::prelude::*;
//!
//! /// Each block leaves the sum of its share of `values` in `partials`.
//! #[kernel]
//! pub fn sum(values: &[f32], partials: PerBlock<f32>, sums: Shared<[f32; MAX_BLOCK]>) {
//!     let share: f32 = grid_stride(values.len()).map(|i| values[i]).sum();
//!     let sums: &[f32] = sync(sums.fill_own(share));
//!     if let Some(partial) = partials.own() {
//!         *partial = sums.iter().sum();
//!     }
//! }
//! ```
//!
//! On the host, `sum` is the function that launches it. [`prelude::kernel`] lists what a kernel can
//! take. The crate's helpers hide pointer arithmetic and inline PTX, never an algorithm.
//!
//! What this documentation does not show is not public, and may change in any release.

#![no_std]
#![deny(missing_docs, missing_debug_implementations)]

// Printing builds its line in a `String`.
extern crate alloc;
#[cfg(target_os = "cuda")]
extern crate warpwise_kernel_runtime;

mod advice;
mod bytes;
mod constant;
mod entry;
mod maths;
mod matrix;
mod output;
mod place;
mod print;
mod proof;
mod raw_shared;
pub mod rough;
mod shared;
mod slot;
mod stride;
mod texture;
mod unroll;
mod updatable;
pub mod warp;

pub use bytes::byte_of;
pub use constant::Constant;
#[doc(hidden)]
pub use cuda_std::shared_array as raw_shared_array;
pub use maths::rsqrt;
pub use matrix::Matrix;
pub use output::{GridStride, PerBlock, PerPixel, PerThread, PerTile};
pub use place::{MAX_BLOCK, me, threads};
pub use raw_shared::{Shareable, as_shared_array, dynamic_shared};
pub use shared::{Filled, FilledTile, Request, Reusable, Shared, Upper, sync};
pub use slot::Slot;
pub use stride::{block_stride, doublings, equal_parts, global_id, grid_stride, halvings};
pub use texture::{Texels, Texture};
pub use unroll::{unrolled, unrolled_by};
pub use updatable::Updatable;

/// What a safe kernel needs: `use warpwise_kit::prelude::*;`
// The macros are only here. At the root they would clash with `cuda_std`'s, in a kernel that imports
// all of both crates.
pub mod prelude {
    #[doc(no_inline)]
    pub use cuda_std::{GpuFloat, thread};
    pub use warpwise_kernel_macros::{DeviceCopy, constant, kernel, print, println};

    #[doc(no_inline)]
    pub use crate::warp::{LANES, Warp};
    #[doc(no_inline)]
    pub use crate::{
        Filled, FilledTile, GridStride, MAX_BLOCK, Matrix, PerBlock, PerPixel, PerThread, PerTile,
        Reusable, Shared, Texels, block_stride, doublings, global_id, grid_stride, halvings, me,
        rsqrt, sync, threads,
    };
}

/// What the macros expand to. It is not public.
#[doc(hidden)]
pub mod macro_support {
    pub use bytemuck::{CheckedBitPattern, Pod};
    pub use cuda_std;
    #[cfg(target_os = "cuda")]
    pub use warpwise_kernel_runtime::nvvm_internal;

    pub use crate::entry::{checked, lend, whole_warp};
    pub use crate::place::{assume_block, assume_dimensions, assume_one_block};
    pub use crate::print::{ByReference, Shown, print};
    pub use crate::slot::claim_all;
}
