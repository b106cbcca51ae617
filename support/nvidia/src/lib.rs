//! What this machine has of NVIDIA's: the driver, its GPUs and the toolkit. It is apart from
//! `warpwise-driver` so that `xtask` can ask without compiling the emulator.

mod choice;
mod driver;
pub mod fetched;
pub mod toolkit;

pub use choice::DeviceChoice;
pub use driver::{Driver, Gpu, LIBRARY, Unavailable};
