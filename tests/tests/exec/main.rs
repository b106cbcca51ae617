//! `warpwise exec`, on the programs of `tests/programs` and `originals`. Most need a compiler and are
//! slow, so they are ignored: `.ci/run` asks for them.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod building;
mod mistakes;
mod recordings;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const WARPWISE: &str = env!("CARGO_BIN_EXE_warpwise-under-test");

fn repo() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn program(name: &str) -> PathBuf {
    repo().join("tests/programs").join(name)
}

/// An empty folder to run in, with a folder for temporary files that must be empty afterwards.
struct Desk(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
    /// Null if there is none.
    report: Value,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir(desk.path("tmp")).unwrap();
        desk
    }

    fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, file: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(WARPWISE);
        command.args(["exec", "--device=emulator", "--report=report.json"]);
        command.arg(file).args(arguments.split_whitespace());
        command.current_dir(&self.0).env("TMPDIR", self.path("tmp"));
        command
    }

    fn exec(&self, file: impl AsRef<OsStr>, arguments: &str) -> Ran {
        self.finish(self.command(file, arguments).output().unwrap())
    }

    fn finish(&self, output: std::process::Output) -> Ran {
        assert_eq!(
            fs::read_dir(self.path("tmp")).unwrap().count(),
            0,
            "{output:?}"
        );
        let report = fs::read(self.path("report.json"));
        _ = fs::remove_file(self.path("report.json"));
        Ran {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
            report: report.map_or(Value::Null, |json| serde_json::from_slice(&json).unwrap()),
        }
    }

    /// Builds a program once, to be run many times: the program copies itself out.
    fn build(&self, source: &Path) -> PathBuf {
        const COPYING: &str = r#"#include <stdlib.h>
            #include <unistd.h>
            __attribute__((constructor)) void copy() {
                if (access("built", F_OK)) _exit(system("cp /proc/$PPID/exe built"));
            }"#;
        fs::write(self.path("copying.cpp"), COPYING).unwrap();
        let ran = self.exec(source, "copying.cpp");
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        self.path("built")
    }
}

impl Ran {
    fn kinds(&self, list: &str) -> Vec<&str> {
        let all = self.report[list].as_array();
        let all = all.unwrap_or_else(|| panic!("there is no report: {}", self.stderr));
        all.iter()
            .map(|one| one["kind"].as_str().unwrap())
            .collect()
    }

    #[track_caller]
    fn assert_refused(&self, cause: &str) {
        assert_eq!(self.status, 2, "{self:#?}");
        assert!(
            self.stderr.contains(cause),
            "expected {cause:?}: {}",
            self.stderr
        );
    }
}

/// The `.cu` files of a folder, each on whichever core is free.
fn for_each_source(folder: &Path, check: impl Fn(&Path) + Sync) -> usize {
    let all = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let sources: Vec<_> = all
        .filter(|path| path.extension() == Some("cu".as_ref()))
        .collect();
    let rest = std::sync::Mutex::new(sources.iter());
    let next = || rest.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| std::iter::from_fn(next).for_each(|source| check(source)));
        }
    });
    sources.len()
}
