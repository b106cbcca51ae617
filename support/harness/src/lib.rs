//! What the lessons share, and none of it knows any lesson. It is a client of `warpwise` like any
//! other program: it adds the trying of each variant in each language, verdicts, times and pictures.

pub mod bench;
pub mod device;
pub mod error;
pub mod files;
pub mod folder;
pub mod input;
pub mod lab;
pub mod memory;
pub mod picture;
pub mod progress;
