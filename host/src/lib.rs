//! The `warpwise` program. To learn from it, read `lessons/`, and the whole programs in `examples/`.

mod lessons;

use std::process::ExitCode;

use warpwise_harness::files::Files;
use warpwise_harness::lab::Course;

const FILES: Files = include!(concat!(env!("OUT_DIR"), "/files.rs"));

pub fn main() -> ExitCode {
    warpwise_commands::main(Course {
        lessons: lessons::ALL,
        files: FILES,
    })
}
