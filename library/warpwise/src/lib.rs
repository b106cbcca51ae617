//! The host's side of Warpwise: opens a GPU or else the emulator, launches kernels without `unsafe`,
//! and tests them for races with no GPU.
//!
//! ```
//! use cust::memory::DeviceBuffer;
//! use kernels_gpu::host_memory::triple;
//! use warpwise::{Gpu, blocks_for, include_ptx};
//!
//! let gpu = Gpu::open()?;
//! let kernels = gpu.load(include_ptx!("../../../ptx/rust/host-memory.ptx"))?;
//!
//! let input = DeviceBuffer::from_slice(&[1, 2, 3])?;
//! let mut output = DeviceBuffer::zeroed(3)?;
//! triple(kernels.launch(blocks_for(3, 256), 256), &input, &mut output)?;
//! assert_eq!(output.as_host_vec()?, [3, 6, 9]);
//! # Ok::<(), warpwise::Error>(())
//! ```
//!
//! `triple` is a `#[kernel]` of `warpwise_kit`, which on the host is the function that launches it.
//! Memory, streams and events are plain [`cust`]. `warpwise new DIR` writes a project that is set up
//! for all this.
//!
//! What this documentation does not show is not public, and may change in any release.

#![deny(missing_docs, missing_debug_implementations)]

mod argument;
mod check;
mod constant;
mod contract;
mod error;
mod gpu;
mod kernels;
mod launch;
mod limits;
mod region;
mod texture;
mod untyped;

pub use check::check;
pub use constant::Constant;
pub use cust;
pub use error::{Error, Result};
pub use gpu::Gpu;
pub use kernels::{Kernels, Ptx};
pub use launch::Launch;
pub use limits::{blocks_for, grid_over};
pub use texture::Texture;
pub use warpwise_emulator::Counters;

/// For the macros, and for the programs of this repository. It is not public.
#[doc(hidden)]
pub mod internal {
    pub use crate::argument::Argument;
    pub use crate::error::{not_listed, status};
    pub use crate::limits::Limits;
    pub use crate::region::Region;
    pub use crate::texture::TextureObject;
    pub use crate::untyped::Watched;
}
