//! What is compiled beside an answer, or at the same time, leaves its verdict alone.

use std::fs;
use std::path::Path;

use warpwise_tutor::set::Language::C;

use crate::grading::{Class, started};
use crate::{altered, solution, solution_in};

#[test]
#[ignore = "it compiles, and waits"]
fn a_class_waits_while_another_command_has_the_build_folder() {
    let class = Class::new();
    class.hand_in("ann/first_index.rs", solution("first-index"));
    let lock = Path::new(env!("CARGO_BIN_EXE_tutor")).with_file_name("tutor.lock");
    let turn = fs::File::create(lock).unwrap();
    turn.lock().unwrap();
    std::thread::scope(|scope| {
        let grading = scope.spawn(|| class.grade());
        std::thread::sleep(std::time::Duration::from_secs(3));
        let has_waited = !grading.is_finished();
        drop(turn);
        assert_eq!(
            started(&grading.join().unwrap(), "ann"),
            ["first-index done"]
        );
        assert!(has_waited);
    });
}

#[test]
#[ignore = "it needs nvcc"]
fn no_answer_changes_the_verdict_on_its_neighbour() {
    let class = Class::new();
    let (tree, first) = (solution_in(C, "tree-sum"), solution_in(C, "first-index"));
    for (name, before) in [
        ("helper", "__device__ int zero() { return 0; }"),
        ("spaced", "#/**/define __syncthreads()"),
        ("joined", "#define \\\n__syncthreads()"),
    ] {
        class.hand_in(
            &format!("{name}/first_index.cu"),
            format!("{before}\n{first}"),
        );
        class.hand_in(&format!("{name}/tree_sum.cu"), &tree);
    }
    class.hand_in(
        "helper/tree_sum.cu",
        tree.replace("sums[0]", "sums[zero()]"),
    );
    // Rust's comments nest, so the quotes are in comments, and the call is in no string.
    let call = r#"*= /* /* */ " */ super::first_index::TWO /* " */"#;
    class.hand_in(
        "path/one_too_many.rs",
        altered("one-too-many", "*= 2", call),
    );
    class.hand_in(
        "path/first_index.rs",
        solution("first-index") + "pub const TWO: u32 = 2;",
    );

    let grades = class.grade();
    for (name, statuses) in [
        ("helper", ["first-index done", "tree-sum compile-error"]),
        ("spaced", ["first-index done", "tree-sum done"]),
        ("joined", ["first-index done", "tree-sum done"]),
        ("path", ["first-index done", "one-too-many compile-error"]),
    ] {
        assert_eq!(started(&grades, name), statuses, "{name}");
    }
}

#[test]
#[ignore = "it compiles"]
#[cfg(unix)]
fn tools_that_fail_once_get_a_second_try() {
    use std::os::unix::fs::PermissionsExt;

    let work = tempfile::tempdir().unwrap();
    let xtask = work.path().join("xtask");
    let script = "#!/bin/sh\nmkdir \"$0.failed\" && exit 2\nexec \"$CARGO\" xtask \"$@\"\n";
    fs::write(&xtask, script).unwrap();
    fs::set_permissions(&xtask, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(work.path().join("vote.rs"), solution("vote")).unwrap();
    let mut exercise = crate::tutor("exercise");
    exercise.env("WARPWISE_XTASK", &xtask);
    crate::said(exercise.args(["vote", "--folder"]).arg(work.path()), 0);
    assert!(xtask.with_extension("failed").exists());
}
