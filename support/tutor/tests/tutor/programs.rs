//! Exercises on host code.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs;

use serde_json::Value;

use crate::{assert_says, said, save, solution, tutor};

#[test]
#[ignore = "it builds whole programs"]
fn a_program_is_told_its_findings_or_its_counters_and_can_be_traced() {
    let work = tempfile::tempdir().unwrap();
    let ask = |options: &[&str], status: i32| -> Value {
        let mut exercise = tutor("exercise");
        // This makes `xtask` take the `warpwise` that the tests have built.
        exercise.env("WARPWISE_BIN", env!("CARGO_BIN_EXE_tutor"));
        exercise.args(["too-soon", "--json", "--folder"]);
        serde_json::from_str(&said(exercise.arg(work.path()).args(options), status)).unwrap()
    };
    let failed = ask(&["--trace", "--out", work.path().to_str().unwrap()], 1);
    let message = failed["exercises"][0]["message"].as_str().unwrap();
    assert_says(message, &["`:\n\nerror[race]", "too-soon-trace.html"]);
    let page = fs::read_to_string(failed["files"][0].as_str().unwrap()).unwrap();
    assert_says(&page, &["<html", "triple"]);

    save(&work.path().join("too_soon.rs"), solution("too-soon"));
    let passed = &ask(&[], 0)["exercises"][0];
    assert_eq!(passed["counters"]["global_store_sectors"], 128);
    let message = passed["message"].as_str().unwrap();
    assert!(message.ends_with("the goal of at least 128"), "{message}");
}
