//! `cargo xtask new` and `cargo xtask try`, on folders of their own.

mod commands;
mod ordinary_rust;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const WARPWISE: &str = env!("CARGO_BIN_EXE_warpwise-under-test");

/// A learner with one kernel, named `mine`.
struct Learner {
    folder: TempDir,
    warpwise: PathBuf,
}

impl Learner {
    fn starting_in(language: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("my kernels ").tempdir();
        let learner = Self {
            folder: folder.unwrap(),
            warpwise: WARPWISE.into(),
        };
        learner.xtask(&["new", "mine", "--language", language], 0);
        learner
    }

    /// Their files are of format 1, and their kernel is on `cuda_std`'s `#[kernel]`.
    fn of_long_standing() -> Self {
        let learner = Self::starting_in("rust");
        for name in ["kernel.rs", "launch.txt"] {
            fs::copy(format!("fixtures/format-1/mine/{name}"), learner.file(name)).unwrap();
        }
        learner
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join("mine").join(name)
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.file(name)).unwrap();
        assert!(text.contains(old), "{name} has no {old:?}");
        fs::write(self.file(name), text.replace(old, new)).unwrap();
    }

    /// All that the task prints, given that it ends with `status`.
    #[track_caller]
    fn xtask(&self, arguments: &[&str], status: i32) -> String {
        let output = Command::new(env!("CARGO"))
            .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
            .env("WARPWISE_BIN", &self.warpwise)
            .arg("xtask")
            .args(arguments)
            .arg("--folder")
            .arg(self.folder.path())
            .output()
            .unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{text}");
        text
    }
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
