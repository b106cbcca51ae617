//! Holds the emulator to a real GPU. See `docs/conformance.md`.
//!
//! The `corpus` describes cases in the notation of `table`. A [`Bench`] runs them on either device,
//! [`record`] keeps what a GPU made of them, and [`replay`] compares the emulator with that.
//! [`counters`] does the like for the profiler's counts.

mod bench;
mod bounds;
mod case;
mod corpus;
pub mod counters;
mod exemptions;
mod float;
mod image;
mod inputs;
mod kernel;
mod random;
mod record;
mod recording;
mod replay;
mod store;
mod table;
mod values;

pub use bench::Bench;
pub use case::{Case, Outcome};
pub use corpus::{FAMILIES, Family};
pub use exemptions::EXEMPTIONS;
pub use record::record;
pub use recording::Recording;
pub use replay::{Comparison, Verdict, replay};
pub use store::Store;
