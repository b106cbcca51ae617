//! Each attempt to break a safe kernel or launch fails to compile, is refused, or is clean.
//!
//! `catches/` has the classic mistakes, from which the book makes "What Rust catches". Each has its
//! message beside it, which a run with `TRYBUILD=overwrite` and `-- --include-ignored` writes anew.
//! `attempts/` has the more devious ones.

mod allowed;
mod checking;
mod compiling;
mod kit;
mod launching;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use warpwise::Gpu;

type Outcome = Result<(), Box<dyn Error>>;

/// Under the checker, and with the feature `gpu` on a real one too.
#[track_caller]
fn on_each_device(test: impl Fn(&Gpu) -> Outcome) {
    warpwise::check(&test);
    if cfg!(feature = "gpu") {
        let gpu = Gpu::open().unwrap();
        assert!(!gpu.is_emulated());
        test(&gpu).unwrap();
    }
}

#[track_caller]
fn assert_recorded(case: &Path, message: &str) {
    let file = case.with_extension("stderr");
    if env::var_os("TRYBUILD").is_some_and(|mode| mode == "overwrite") {
        fs::write(&file, message).unwrap();
    }
    assert_eq!(message, fs::read_to_string(file).unwrap().replace('\r', ""));
}
