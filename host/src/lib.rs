//! The `warpwise` program. To learn from it, read `lessons/`, and the whole programs in `examples/`.

mod lessons;

use std::process::ExitCode;

use warpwise_harness::files::Files;
use warpwise_harness::lab::Course;

const FILES: Files = include!(concat!(env!("OUT_DIR"), "/files.rs"));

pub const COURSE: Course = Course {
    lessons: lessons::ALL,
    files: FILES,
};

pub fn main() -> ExitCode {
    warpwise_commands::main(COURSE)
}
