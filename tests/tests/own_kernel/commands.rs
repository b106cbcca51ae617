//! From a new kernel to its first mistakes, in both languages.

use std::fs;

use crate::{Learner, assert_says};

const TRY: [&str; 2] = ["try", "mine"];

#[test]
fn a_new_kernel_runs_at_once() {
    for language in ["rust", "c"] {
        let text = Learner::starting_in(language).xtask(&TRY, 0);
        assert_says(
            &text,
            &[
                "output",
                "10.0, 20.0, 30.0, 40.0, 50.0, 60.0",
                "no mistakes",
            ],
        );
        if cfg!(feature = "gpu") {
            assert_says(&text, &["Ran on the"]);
        }
    }
}

#[test]
fn errors_and_findings_in_rust_point_at_the_learners_lines() {
    let learner = Learner::of_long_standing();
    learner.edit("kernel.rs", "output[i]", "output[0]");
    assert_says(
        &learner.xtask(&TRY, 1),
        &["error[race]", "kernel.rs:14", "`output[0]`"],
    );

    learner.edit("kernel.rs", "factor * input[i]", "2 * input[i]");
    assert_says(
        &learner.xtask(&TRY, 2),
        &["cannot multiply", "mine/kernel.rs:14:"],
    );
}

#[test]
fn errors_and_findings_in_c_point_at_the_learners_lines() {
    let learner = Learner::starting_in("c");
    learner.edit("kernel.cu", "input[i]", "input[i + 1]");
    assert_says(
        &learner.xtask(&TRY, 1),
        &["error[out-of-bounds]", "mine/kernel.cu:8", "`input[6]`"],
    );

    learner.edit("kernel.cu", "= factor", "= fuctor");
    assert_says(&learner.xtask(&TRY, 2), &["fuctor", "mine/kernel.cu(8)"]);
}

#[test]
fn a_safe_kernel_is_held_to_its_contract_and_its_proof() {
    let learner = Learner::starting_in("rust");
    let flat = learner.xtask(&["try", "mine", "--block", "4,2"], 2);
    assert_says(&flat, &["cannot launch scale", "1-D"]);

    learner.edit("kernel.rs", "*mine =", "thread::sync_threads();\n*mine =");
    let text = learner.xtask(&TRY, 2);
    assert_says(
        &text,
        &[
            "part of a block",
            "kernel.rs:12:",
            "output.own()",
            "help: move",
        ],
    );
}

#[test]
fn a_raw_array_in_the_kits_kernel_keeps_its_name() {
    let learner = Learner::starting_in("rust");
    learner.edit("kernel.rs", "pub fn", "pub unsafe fn");
    let array = "let cells = warpwise_kit::shared!(warpwise_kit::Slot<f32>; 4);\n";
    learner.edit(
        "kernel.rs",
        "*mine = factor",
        &format!(
            "{array}*mine = unsafe {{ cells[1].set(me() as f32); cells[me() % 4].get() }} + factor"
        ),
    );
    assert_says(&learner.xtask(&TRY, 1), &["`cells[1]`"]);
}

#[test]
fn the_heap_refuses_an_alignment_that_it_cannot_give() {
    let learner = Learner::starting_in("rust");
    let boxed = "#[repr(align(64))] struct Wide(f32);\n*mine = core::hint::black_box(alloc::boxed::Box::new(Wide(factor))).0";
    learner.edit("kernel.rs", "*mine = factor", boxed);
    assert_says(&learner.xtask(&TRY, 1), &["error[trap]"]);
    learner.edit("kernel.rs", "align(64)", "align(16)");
    assert_says(&learner.xtask(&TRY, 0), &["10.0, 20.0"]);
}

#[test]
fn the_linker_speaks_for_itself() {
    let learner = Learner::starting_in("rust");
    learner.edit("kernel.rs", "#[kernel]", "");
    let text = learner.xtask(&TRY, 2);
    assert_says(&text, &["no function marked `#[kernel]`"]);
    assert!(!text.contains(".rlib"), "{text}");
}

#[test]
fn the_file_and_the_options_set_the_launch() {
    let learner = Learner::of_long_standing();
    learner.edit("launch.txt", "f32=10", "f32=-1");
    learner.edit("launch.txt", "f32[6] ", "f32[6]=0 ");
    let options = [
        "try",
        "mine",
        "--grid",
        "1",
        "--block",
        "2",
        "--profile",
        "--trace",
    ];
    let text = learner.xtask(&options, 0);
    assert_says(
        &text,
        &["-1.0, -2.0, 0.0, 0.0", "costliest lines", "kernel.rs:14"],
    );
    assert!(learner.file("launch-profile.png").is_file());
    assert!(learner.file("launch-trace.html").is_file());

    let text = learner.xtask(&["try", "mine", "--arg", "f32=1"], 2);
    assert_says(&text, &["cannot launch scale", "launch.txt"]);
    learner.edit("launch.txt", "grid", "gird");
    assert_says(&learner.xtask(&TRY, 2), &["launch.txt", "line 3"]);
}

#[test]
fn json_shows_all_of_a_long_buffer() {
    let learner = Learner::starting_in("c");
    learner.edit("launch.txt", "f32[6] ", "f32[100]+94=0 ");
    assert_says(&learner.xtask(&TRY, 0), &["36 more, which --json shows"]);

    // Standard error follows the document's one line.
    let text = learner.xtask(&["try", "mine", "--json"], 0);
    let document: serde_json::Value = serde_json::from_str(text.lines().next().unwrap()).unwrap();
    assert_eq!(document["buffers"][1][99], 60.0);
    assert_eq!(
        document["gpu"].is_object(),
        !text.contains("Not run on a GPU")
    );
}

#[test]
fn new_never_touches_what_exists() {
    let learner = Learner::starting_in("rust");
    fs::write(learner.file("kernel.rs"), "my work").unwrap();
    for language in ["rust", "c"] {
        let text = learner.xtask(&["new", "mine", "--language", language], 2);
        assert_says(&text, &["exists already"]);
    }
    assert_eq!(
        fs::read_to_string(learner.file("kernel.rs")).unwrap(),
        "my work"
    );
    assert!(!learner.file("kernel.cu").exists());

    assert_says(&learner.xtask(&["new", "../mine"], 2), &["only letters"]);
    assert_says(
        &learner.xtask(&["try", "yours"], 2),
        &["cargo xtask new yours"],
    );
}

/// A script stands in for `warpwise`, and so for a GPU.
#[test]
#[cfg(unix)]
fn a_gpu_gets_the_same_launch_but_only_after_a_clean_check() {
    use std::os::unix::fs::PermissionsExt;

    let mut learner = Learner::starting_in("rust");
    learner.warpwise = learner.file("warpwise");
    let script = "#!/bin/sh\necho \"$@\"\ncase \"$*\" in *--grid=9*) exit 1;; esac\n";
    fs::write(&learner.warpwise, script).unwrap();
    fs::set_permissions(&learner.warpwise, fs::Permissions::from_mode(0o755)).unwrap();

    let text = learner.xtask(&TRY, 0);
    let (check, run) = text.trim().split_once("\n\n").unwrap();
    assert_eq!(
        check.split_once(" --check").unwrap().0,
        run.strip_suffix(" --device=0").unwrap()
    );
    assert!(
        !learner
            .xtask(&["try", "mine", "--grid", "9"], 1)
            .contains("--device")
    );

    let script = "#!/bin/sh\nfor last; do :; done\necho \"{\\\"last\\\":\\\"$last\\\"}\"\n";
    fs::write(&learner.warpwise, script).unwrap();
    assert_eq!(
        learner.xtask(&["try", "mine", "--json"], 0).trim(),
        r#"{"last":"--check","gpu":{"last":"--device=0"}}"#
    );
}
