//! What the compiler or the build's proof must refuse.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::assert_recorded;

/// Each line of `file` that ends in `//~ WORDS` has an error with those words, and no other line has one.
#[track_caller]
fn assert_marked(file: &str, messages: &str) {
    let source = fs::read_to_string(file).unwrap();
    let marks = (1..)
        .zip(source.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("//~ ")?.1)));
    let marks: Vec<_> = marks
        .map(|(number, words)| (format!("{file}:{number}:"), words))
        .collect();
    let messages = format!("\n{messages}");
    // The quoted lines would hold their own marks.
    let without_marks = |error: &str| {
        error
            .lines()
            .filter(|line| !line.contains("//~"))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let errors: Vec<_> = messages
        .split("\nerror")
        .skip(1)
        .map(without_marks)
        .collect();
    let is_at = |error: &str, place: &str| {
        error
            .lines()
            .find(|line| line.contains("-->"))
            .is_some_and(|line| line.contains(place))
    };

    assert!(marks.len() > 5);
    for (place, words) in &marks {
        assert!(
            errors
                .iter()
                .any(|error| is_at(error, place) && error.contains(words)),
            "no {words:?} at {place}\n{messages}"
        );
    }
    for error in &errors {
        assert!(
            marks.iter().any(|(place, _)| is_at(error, place)),
            "error{error}"
        );
    }
}

fn refusal_by_the_build(file: &Path) -> String {
    let out = tempfile::tempdir().unwrap();
    let mut xtask = Command::new(env!("CARGO"));
    let (name, path) = (file.file_stem().unwrap(), file.canonicalize().unwrap());
    let request =
        format!(r#"{{"is_rust": true, "files": [{{"name": {name:?}, "path": {path:?}}}]}}"#);
    fs::write(out.path().join("request.json"), request).unwrap();
    xtask.args(["xtask", "build-answers"]).arg(out.path());
    let output = xtask.output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{messages}");
    messages.replace("tests/safety/", "").trim_end().to_owned() + "\n"
}

#[test]
#[ignore = "slow: `.ci/run` asks for it"]
fn the_types_refuse() {
    let cases = trybuild::TestCases::new();
    let attempts = ["attempts/signatures.rs", "attempts/types.rs"];
    for pattern in ["catches/types/*.rs"].iter().chain(&attempts) {
        cases.compile_fail(pattern);
    }
    drop(cases);
    for file in attempts {
        assert_marked(
            file,
            &fs::read_to_string(file.replace(".rs", ".stderr")).unwrap(),
        );
    }
}

#[test]
#[cfg_attr(feature = "gpu", ignore = "it needs a compiler, and no GPU")]
fn the_build_refuses() {
    for file in ["attempts/aliases.rs", "attempts/proof.rs"] {
        assert_marked(file, &refusal_by_the_build(Path::new(file)));
    }
    for case in fs::read_dir("catches/build")
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if case.extension().unwrap() == "rs" {
            assert_recorded(&case, &refusal_by_the_build(&case));
        }
    }
}

#[test]
fn the_lessons_keep_unsafe_rare() {
    fn blocks(path: &Path) -> usize {
        match fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| blocks(&entry.unwrap().path())).sum(),
            Err(_) if path.ends_with("tuned.rs") => 0,
            Err(_) => fs::read_to_string(path)
                .unwrap()
                .matches("unsafe {")
                .count(),
        }
    }
    let count = |path: &str| blocks(&Path::new("../..").join(path));
    let in_files = |folder: &str, files: &str| -> usize {
        let in_file = |file| count(&format!("{folder}/{file}"));
        files.split(' ').map(in_file).sum()
    };
    // In the second part, no safe type reaches tensor cores, wide accesses or a tile from a ticket.
    for (folder, beyond_the_types, theirs) in [
        (
            "kernels-gpu/src",
            "compact.rs sort.rs sort rows.rs wide.rs tensor_cores.rs tensor_cores",
            26,
        ),
        (
            "host/src/lessons",
            "compact.rs sort.rs matmul.rs tensor_cores.rs",
            4,
        ),
    ] {
        assert_eq!(in_files(folder, beyond_the_types), theirs, "{folder}");
        assert!((1..=12).contains(&(count(folder) - theirs)), "{folder}");
    }
    // The histogram's is `racy`.
    let kernels = [
        "dot.rs",
        "sums.rs",
        "histogram.rs",
        "ray_tracer.rs",
        "ray_tracer",
    ];
    assert_eq!(
        kernels.map(|file| count(&format!("kernels-gpu/src/{file}"))),
        [0, 0, 1, 0, 0]
    );
}
