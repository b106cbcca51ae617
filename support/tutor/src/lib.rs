//! Judges work on exercises, for `cargo xtask exercise`, `prove` and `grade`.
//!
//! A `set` says what each exercise asks. A `hand_in` finds each `answer` in a folder, the `compiler`
//! turns it into PTX or a program, and the `judge` runs that on the emulator and gives a `verdict`.

pub mod answer;
mod commands;
pub mod compiler;
mod cores;
mod desk;
mod goal;
mod hand_in;
pub mod judge;
mod limited;
mod passes;
pub mod set;
pub mod verdict;
mod watch;

use std::env;
use std::path::{Path, PathBuf};

pub use commands::{Task, run};
pub use cores::on_all_cores;

/// The repository. Cargo's value at run time is right even if the checkout has moved.
pub fn root() -> PathBuf {
    let built_in = env!("CARGO_MANIFEST_DIR").into();
    let this_crate = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(built_in));
    let inside = this_crate.canonicalize().unwrap_or(this_crate);
    let is_root = |folder: &&Path| folder.join("rust-toolchain.toml").is_file();
    inside.ancestors().find(is_root).unwrap_or(&inside).into()
}

/// A path as its user knows it: from the repository's root, where it lies below that.
fn shown(path: &Path) -> String {
    let inside: &Path = path.strip_prefix(root()).unwrap_or(path);
    warpwise_words::one_line(&inside.display().to_string())
}
