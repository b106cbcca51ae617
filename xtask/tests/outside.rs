//! Building kernels as others do: in a crate outside the workspace, or with an LLVM from elsewhere.

#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use common::xtask;
use tempfile::tempdir;

fn repo() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[test]
fn a_crate_on_cuda_std_with_the_kit_at_its_first_path_builds() {
    let folder = tempdir().unwrap();
    let (folder, repo) = (folder.path(), repo().display());
    let manifest = format!(
        r#"package = {{ name = "own", edition = "2024" }}
        lib = {{ path = "lib.rs", crate-type = ["cdylib"] }}
        [dependencies]
        cuda_std = "=0.2.2"
        warpwise-kit = {{ path = "{repo}/support/kernel-kit" }}
        [target.'cfg(target_os = "cuda")'.dependencies]
        warpwise-kernel-runtime = {{ path = "{repo}/support/kernel-runtime" }}"#
    );
    let kernel = r#"#![no_std]
        #[cfg(target_os = "cuda")]
        #[macro_use]
        extern crate warpwise_kernel_runtime;
        use cuda_std::*;
        use warpwise_kit::{Slot, global_id, shared, warp};

        #[kernel]
        pub unsafe fn first_warp(out: &[Slot<f32>]) {
            let cells = shared!(Slot<f32>; 32);
            if global_id() < warp::LANES {
                cells[global_id()].set(warp::shuffle_down(1.0, 1));
                thread::sync_threads();
                out[global_id()].set(cells[0].get());
            }
        }"#;
    fs::write(folder.join("Cargo.toml"), manifest).unwrap();
    fs::write(folder.join("lib.rs"), kernel).unwrap();
    fs::copy(self::repo().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();

    xtask(&["build-crate", "--out", folder.to_str().unwrap()], folder).unwrap();
    let ptx = fs::read_to_string(folder.join("own.ptx")).unwrap();
    for part in [".entry first_warp(", "shfl.sync.down", "bar.sync"] {
        assert!(ptx.contains(part), "{ptx}");
    }
}

/// The toolchain is made to look like those of macOS and Windows, which have no shared LLVM.
#[test]
#[ignore = "it fetches LLVM from conda-forge; `.ci/run` runs it"]
fn another_llvm_gives_the_same_ptx_byte_for_byte() {
    let real = Command::new("rustc")
        .arg("--print=sysroot")
        .output()
        .unwrap()
        .stdout;
    let real = Path::new(str::from_utf8(&real).unwrap().trim());
    let bare = tempdir().unwrap();
    let (bare, rustc) = (bare.path(), bare.path().join("rustc"));
    fs::create_dir(bare.join("lib")).unwrap();
    for folder in ["bin", "lib/rustlib"] {
        symlink(real.join(folder), bare.join(folder)).unwrap();
    }
    let script =
        "#!/bin/sh\n[ $1 = --version ] && exec \"${0%/*}/bin/rustc\" $1 || echo \"${0%/*}\"\n";
    fs::write(&rustc, script).unwrap();
    fs::set_permissions(&rustc, fs::Permissions::from_mode(0o755)).unwrap();
    let run = |arguments: &[&str], named: &str| {
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
        xtask
            .args(arguments)
            .env("RUSTC", &rustc)
            .env("WARPWISE_LLVM", named);
        let output = xtask.output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let builds_the_same = |named: &str| {
        let out = tempdir().unwrap();
        let said = run(
            &[
                "build-crate",
                "../kernels-gpu",
                "--out",
                out.path().to_str().unwrap(),
            ],
            named,
        );
        for committed in fs::read_dir(repo().join("ptx/rust")).unwrap().flatten() {
            let fresh = fs::read(out.path().join(committed.file_name())).expect(&said);
            assert!(
                fresh == fs::read(committed.path()).unwrap(),
                "{committed:?}"
            );
        }
    };

    builds_the_same("");
    let report = run(&["doctor"], "");
    let found = report
        .lines()
        .find_map(|line| line.strip_prefix("LLVM")?.trim().strip_prefix("ok"));
    let found = found.expect(&report).trim();
    assert!(
        !Path::new(found).starts_with(real) && !Path::new(found).starts_with(bare),
        "{found}"
    );

    builds_the_same(found);
    let said = run(
        &["build-crate", "../kernels-gpu", "--out", "unused"],
        rustc.to_str().unwrap(),
    );
    assert!(said.contains("WARPWISE_LLVM is of no use"), "{said}");
}
