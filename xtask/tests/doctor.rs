//! `doctor`, on machines that are made of shell scripts and a fake driver.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

/// One folder that is the machine's `PATH`, its library path and its Rust toolchain.
struct Machine(TempDir);

/// A script cannot be run while a child of another test still has it open for writing.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Machine {
    fn bare() -> Self {
        Self(TempDir::with_prefix("a machine").unwrap())
    }

    fn with_rust(version: &str) -> Self {
        let script = format!("[ $1 = --version ] && echo rustc {version} || echo \"${{0%/*}}\"");
        Self::bare().program("rustc", &script)
    }

    fn ready() -> Self {
        let machine = Self::with_rust("1.95.0").file("lib/libLLVM.so", "");
        machine.file("lib/rustlib/src/rust/library/Cargo.toml", "")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(self, name: &str, text: &str) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    /// It notes how it was called, which shows that nothing was told to fetch.
    fn program(self, name: &str, script: &str) -> Self {
        let script = format!("#!/bin/sh\necho \"$@\" >> \"${{0%/*}}/calls\"\n{script}\n");
        let machine = self.file(name, &script);
        fs::set_permissions(machine.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        machine
    }

    fn nvcc(self, release: &str) -> Self {
        self.program(
            "nvcc",
            &format!("echo Cuda compilation tools, release x, V{release}"),
        )
    }

    fn driver(self, fixture: &str) -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../tests/fixtures")
            .join(fixture);
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=cdylib", "-Awarnings", "-o"]);
        assert!(
            rustc
                .arg(self.path("libcuda.so.1"))
                .arg(source)
                .status()
                .unwrap()
                .success()
        );
        self
    }

    fn examine(&self, variables: &[(&str, &str)]) -> Report {
        let mut doctor = Command::new(env!("CARGO_BIN_EXE_xtask"));
        doctor
            .arg("doctor")
            .env_clear()
            .envs(variables.iter().copied());
        doctor
            .env("PATH", self.0.path())
            .env("LD_LIBRARY_PATH", self.0.path());
        let output = doctor
            .env("CARGO_TARGET_DIR", self.path("target"))
            .output()
            .unwrap();

        assert!(output.stderr.is_empty(), "{output:?}");
        let calls = fs::read_to_string(self.path("calls")).unwrap_or_default();
        let questions = ["--version", "--print=sysroot", "-dumpversion"];
        assert!(
            calls.lines().all(|call| questions.contains(&call)),
            "{calls}"
        );
        let text = String::from_utf8(output.stdout).unwrap();
        let has_problem = text
            .lines()
            .any(|line| line.split_whitespace().nth(1) == Some("problem"));
        assert_eq!(output.status.code(), Some(has_problem.into()), "{text}");
        Report(text)
    }
}

struct Report(String);

impl Report {
    /// The subject has this state, and these words in its line or in its remedy.
    #[track_caller]
    fn says(&self, subject: &str, state: &str, words: &str) -> &Self {
        let mut lines = self.0.lines().skip_while(|line| !line.starts_with(subject));
        let (line, next) = (lines.next().unwrap(), lines.next().unwrap());
        let remedy = next.trim().strip_prefix("remedy: ");
        assert_eq!(line.split_whitespace().nth(1), Some(state), "{}", self.0);
        assert_eq!(remedy.is_none(), state == "ok", "{}", self.0);
        assert!(
            line.contains(words) || remedy.is_some_and(|text| text.contains(words)),
            "{}",
            self.0
        );
        self
    }
}

#[test]
fn a_bare_machine_gets_a_remedy_for_everything_and_stays_bare() {
    let _turn = alone();
    let machine = Machine::bare();
    let report = machine.examine(&[]);
    report
        .says("toolchain", "problem", "rustup.rs")
        .says("rust-src", "problem", "rustup component add rust-src")
        .says("nvcc", "absent", "install micromamba")
        .says("conda", "absent", "install micromamba");
    // SAFETY: loading runs only the start-up code of this machine's real driver, if it has one.
    if unsafe { libloading::Library::new("libcuda.so.1") }.is_err() {
        report
            .says("driver", "absent", "CUDA 12")
            .says("GPU", "absent", "emulator");
    }
    assert_eq!(fs::read_dir(machine.0.path()).unwrap().count(), 0);
}

#[test]
fn the_toolchain_must_be_the_tested_one_with_its_llvm_and_sources() {
    let _turn = alone();
    let other = Machine::with_rust("1.96.0")
        .program("rustup", "")
        .examine(&[]);
    other
        .says("toolchain", "problem", "rustup toolchain install 1.95.0")
        .says("rust-src", "absent", "fetches it");

    let fetched = Machine::with_rust("1.95.0")
        .file("target/tools/rust-src-1.95.0/fetched", "")
        .examine(&[]);
    fetched
        .says("LLVM", "problem", "no shared LLVM")
        .says("rust-src", "ok", "target/tools");

    let fetching = Machine::with_rust("1.95.0").program("conda", "");
    fetching.examine(&[]).says("LLVM", "absent", "fetches it");
    let empty = fetching.path("");
    let misnamed = fetching.examine(&[("WARPWISE_LLVM", empty.to_str().unwrap())]);
    misnamed.says(
        "LLVM",
        "problem",
        "WARPWISE_LLVM is of no use: there is no shared LLVM in",
    );

    let ready = Machine::ready().examine(&[]);
    ready
        .says("LLVM", "ok", "libLLVM.so")
        .says("toolchain", "ok", "rustc 1.95.0")
        .says("rust-src", "ok", "library");
}

#[test]
fn nvcc_must_be_the_right_release_with_a_gcc_that_it_knows() {
    let _turn = alone();
    let newer = Machine::ready()
        .nvcc("13.0.88")
        .program("mamba", "")
        .examine(&[]);
    newer
        .says("nvcc", "absent", "is 13.0.88")
        .says("nvcc", "absent", "fetches it with mamba")
        .says("conda", "ok", "mamba");

    let machine = Machine::ready().nvcc("12.0.76").program("g++", "echo 13");
    machine.examine(&[]).says("nvcc", "absent", "g++ 12");
    let machine = machine.program("g++", "echo 12.2.0");
    machine.examine(&[]).says("nvcc", "ok", "12.0.76");

    let fetched = Machine::ready()
        .file("target/tools/cuda-12.0.76/fetched", "")
        .file("target/tools/gcc-12/fetched", "");
    fetched.examine(&[]).says("nvcc", "ok", "target/tools");
}

#[test]
fn the_driver_tells_its_version_and_its_gpus() {
    let _turn = alone();
    let machine = Machine::ready().driver("versioned_driver.rs");
    let report = machine.examine(&[("DRIVER_VERSION", "12040")]);
    report
        .says("driver", "ok", "CUDA 12.4")
        .says("GPU", "ok", "0: Mock");
    assert!(report.0.contains("Ready"));

    machine.examine(&[("DRIVER_VERSION", "11080")]).says(
        "driver",
        "problem",
        "11.8, which is too old",
    );
    let idle = machine.examine(&[("DRIVER_VERSION", "13000"), ("INIT_STATUS", "100")]);
    idle.says("driver", "ok", "CUDA 13.0")
        .says("GPU", "absent", "CUDA_VISIBLE_DEVICES");
}

#[test]
fn a_broken_driver_is_a_problem() {
    let _turn = alone();
    let machine = Machine::ready().driver("broken_driver.rs");
    let stalled = machine.examine(&[("INIT_STATUS", "803")]);
    stalled
        .says(
            "driver",
            "problem",
            "its own reason (CUDA_ERROR_OF_ITS_OWN)",
        )
        .says("GPU", "absent", "emulator");
    machine
        .examine(&[])
        .says("driver", "problem", "no function cuDriverGetVersion");

    let machine = machine.file("libcuda.so.1", "not a library");
    machine
        .examine(&[])
        .says("driver", "problem", "libcuda.so.1: ");
}
