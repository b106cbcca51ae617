//! Runs PTX on the CPU, names a kernel's mistakes and counts its costs.
//!
//! ```
//! use warpwise_emulator::{Budgets, Device, Launch, Tools};
//!
//! let mut device = Device::new(Budgets::default());
//! let module = device.load(
//!     ".version 7.0 .target sm_70 .address_size 64
//!      .entry count(.param .u64 total) {
//!          .reg .u64 address;
//!          ld.param.u64 address, [total];
//!          red.global.add.u32 [address], 1;
//!      }",
//! )?;
//! let total = device.allocate(4)?;
//! device.write(total, &[0; 4])?;
//! let launch = Launch {
//!     grid: [3, 1, 1],
//!     block: [50, 1, 1],
//!     dynamic_shared_bytes: 0,
//!     params: &[total.to_le_bytes().to_vec()],
//!     tools: Tools::default(),
//!     progress: None,
//! };
//! assert!(device.launch(&module.kernel("count")?, &launch).fault.is_none());
//!
//! let mut bytes = [0; 4];
//! device.read(total, &mut bytes)?;
//! assert_eq!(u32::from_le_bytes(bytes), 150);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Imports go one way: a module uses only those that come before it here.
//!
//! 1. Data: `budgets`, `lanes`, `registers`, `memory`, `finding`, `compute`, `program`.
//! 2. From text to a program: `load`, `decode`, `isa`, `translate`, `module`.
//! 3. Running a program: `profile`, `trace`, `launch`, `job`, `check`, `machine`, `tracing`.
//! 4. `device`, which joins 2 and 3.

#![forbid(unsafe_code)]

mod budgets;
mod check;
mod compute;
mod decode;
mod device;
mod finding;
mod isa;
mod job;
mod lanes;
mod launch;
mod load;
mod machine;
mod memory;
mod module;
mod profile;
mod program;
mod registers;
pub mod trace;
mod tracing;
mod translate;

pub use budgets::Budgets;
pub use device::Device;
pub use finding::{Finding, FindingKind, HostLabel, Label, Location, SourceLine, Thread};
pub use launch::{Launch, Outcome, Reach, Tools};
pub use load::LoadError;
pub use memory::{AddressMode, Geometry, Sampling, Texture};
pub use memory::{Element, MemoryError, Space, TexelFormat, TexelKind};
pub use module::{Kernel, Module};
pub use profile::{Counters, LineProfile, Profile, SampleAccess};
pub use program::AccessKind;
