//! Launching the kernels of `tests/kernels`.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::harness::{DEVICE, Desk, Finished, repo};

pub const LANGUAGES: [&str; 2] = ["rust", "c"];

pub fn ptx(language: &str, module: &str) -> PathBuf {
    repo().join(format!("tests/kernels/ptx/{language}/{module}.ptx"))
}

/// The number of the line of `module` that ends in `// @mark`.
pub fn marked_line(language: &str, module: &str, mark: &str) -> usize {
    let file = match language {
        "rust" => format!("tests/kernels/src/{module}.rs"),
        _ => format!("tests/kernels/c/{module}.cu"),
    };
    let source = fs::read_to_string(repo().join(file)).unwrap();
    let comment = format!("// @{mark}");
    1 + source
        .lines()
        .position(|line| line.ends_with(&comment))
        .expect(mark)
}

impl Desk {
    /// `warpwise launch`, with no choice of device.
    pub fn launch_anywhere(&self, language: &str, module: &str, arguments: &str) -> Finished {
        let mut command = self.command("launch");
        Finished::of(
            command
                .arg(ptx(language, module))
                .args(arguments.split_whitespace()),
        )
    }

    /// `warpwise launch`, on the device under test.
    pub fn launch(&self, language: &str, module: &str, arguments: &str) -> Finished {
        self.launch_anywhere(language, module, &format!("{arguments} --device {DEVICE}"))
    }
}

impl Finished {
    /// Status 1, and still a JSON document.
    #[track_caller]
    pub fn findings(self) -> Vec<Value> {
        assert_eq!(self.status, Some(1), "{self:?}");
        let document: Value = serde_json::from_str(&self.stdout).unwrap();
        document["findings"].as_array().unwrap().clone()
    }
}
