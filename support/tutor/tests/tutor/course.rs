//! The course as it is shipped. `.ci/run` also has `cargo xtask prove` judge all of it.

use std::fs;
use std::process::Command;

use warpwise_tutor::root;
use warpwise_tutor::set::Language::Rust;
use warpwise_tutor::set::{Exercise, Kind};

use crate::{COURSE, find, judge_all, solution};

fn kernels_in_rust() -> impl Iterator<Item = &'static Exercise> {
    COURSE
        .in_language(Rust)
        .filter(|one| one.kind != Kind::Program)
}

#[test]
fn the_first_names_keep_their_numbers() {
    let names = "first-index one-too-many any-grid mirror edges pitched-rows lost-updates reverse
        last-block tree-sum split-barrier refill in-step across-blocks histogram carve lock coalesce
        idle-lanes banks vote tiled-product scan";
    for (number, name) in (1..).zip(names.split_whitespace()) {
        assert_eq!(find(&number.to_string()).name, name);
    }
}

#[test]
fn each_solution_passes_and_satisfies_clippy() {
    let solutions: Vec<_> = kernels_in_rust()
        .map(|one| (one, solution(&one.name)))
        .collect();
    for (exercise, verdict) in kernels_in_rust().zip(judge_all(&solutions, true)) {
        assert!(verdict.is_done(), "{}: {}", exercise.name, verdict.message);
    }
}

#[test]
#[ignore = "it compiles the course several times"]
fn no_solution_passes_with_one_of_its_barriers_missing() {
    const BARRIER: &str = "thread::sync_threads();";
    let mut work = Vec::new();
    for exercise in kernels_in_rust() {
        let text = solution(&exercise.name);
        for (start, _) in text.match_indices(BARRIER) {
            let rest = &text[start + BARRIER.len()..];
            work.push((exercise, format!("{}{rest}", &text[..start])));
        }
    }
    assert!(work.len() > 10);
    for ((_, text), verdict) in work.iter().zip(judge_all(&work, false)) {
        assert!(!verdict.is_done(), "{text}");
    }
}

#[test]
fn each_file_in_rust_is_formatted() {
    let mut rustfmt = Command::new("rustfmt");
    rustfmt.args(["--check", "--edition=2024"]);
    for exercise in COURSE.in_language(Rust) {
        rustfmt.args([exercise.starter_file(Rust), exercise.solution_file(Rust)]);
        rustfmt.args(exercise.version(Rust).dodges.iter().map(|one| &one.file));
    }
    assert!(rustfmt.status().unwrap().success());
}

#[test]
fn the_editor_knows_every_kernel() {
    let editor = fs::read_to_string(root().join("exercises/lib.rs")).unwrap();
    for kernel in kernels_in_rust().map(Exercise::kernel) {
        assert!(editor.lines().any(|line| line.trim() == kernel), "{kernel}");
    }
}
