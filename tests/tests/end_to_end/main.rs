//! Runs `warpwise` as a user does: on the emulator, or with the feature `gpu` on GPU 0.

mod bad_input;
#[cfg(feature = "gpu")]
mod bench;
mod command_line;
#[cfg(target_os = "linux")]
mod driver;
mod findings;
mod harness;
mod kernels;
mod launch;
mod launch_refusals;
mod lessons;
mod mistakes;
mod own_programs;
mod panics;
mod pictures;
mod properties;
mod ptx;
#[cfg(feature = "gpu")]
mod sanitizer;
mod show;
mod tools;
mod trace;
mod undefined;
