//! Stands in for NVIDIA's libraries, for a program in another process.
//!
//! ```text
//! the program --> library/ --socket--> session --> runtime --> the emulated driver
//!      ^                                                              |
//!      +----------------- guest: its memory, and errands -------------+
//! ```

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod failures;
mod guest;
mod lines;
mod pages;
mod report;
mod session;
mod stage;
mod statement;
mod wire;

pub use report::Report;
pub use session::Settings;
pub use stage::{Ending, Stage};
