//! The tutor as a learner meets it, on a folder of its own.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;
use warpwise_tutor::root;
use warpwise_tutor::set::Language::{C, Rust};

use crate::{COURSE, altered, assert_says, find, said, solution, solution_in, tutor};

struct Learner(TempDir);

impl Learner {
    fn new() -> Self {
        Self(
            tempfile::Builder::new()
                .prefix("my work ")
                .tempdir()
                .unwrap(),
        )
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(find(name).file_name(Rust))
    }

    fn save(&self, name: &str, text: &str) {
        fs::write(self.file(name), text).unwrap();
    }

    fn tutor(&self, arguments: &[&str]) -> Command {
        let mut tutor = tutor("exercise");
        tutor.args(arguments).arg("--folder").arg(self.0.path());
        tutor
    }

    #[track_caller]
    fn ask(&self, arguments: &[&str], status: i32) -> String {
        said(&mut self.tutor(arguments), status)
    }

    /// The `status` of each exercise in the JSON.
    fn statuses(&self, arguments: &[&str], status: i32) -> Vec<String> {
        let document: Value = serde_json::from_str(&self.ask(arguments, status)).unwrap();
        let status_of = |entry: &Value| {
            assert_eq!(entry["done"], entry["status"] == "done");
            let file = self.file(entry["name"].as_str().unwrap());
            assert!(
                file.ends_with(
                    PathBuf::from(entry["file"].as_str().unwrap())
                        .file_name()
                        .unwrap()
                )
            );
            entry["status"].as_str().unwrap().to_owned()
        };
        document["exercises"]
            .as_array()
            .unwrap()
            .iter()
            .map(status_of)
            .collect()
    }
}

#[test]
fn progress_follows_the_files_and_no_command_changes_them() {
    let learner = Learner::new();
    assert_says(
        &learner.ask(&["--list"], 0),
        &[
            "first-index",
            &format!("0 of {} are done", COURSE.in_language(Rust).count()),
        ],
    );
    assert_eq!(fs::read_dir(learner.0.path()).unwrap().count(), 0);

    let first = &COURSE.exercises[0].name;
    let from_windows = format!("\u{feff}{}", solution(first).replace('\n', "\r\n"));
    let broken = "fn (\n";
    learner.save(first, &from_windows);
    learner.save("scan", broken);
    let second = format!("Edit {}", learner.file(&COURSE.exercises[1].name).display());
    assert_says(&learner.ask(&[], 1), &["Done!", &second]);
    let statuses = learner.statuses(&["--list", "--json"], 0);
    for (exercise, status) in COURSE.in_language(Rust).zip(statuses) {
        let expected = match &*exercise.name {
            name if name == first => (&*from_windows, "done"),
            "scan" => (broken, "compile-error"),
            _ => (&*exercise.version(Rust).starter, "not-started"),
        };
        let text = fs::read_to_string(learner.file(&exercise.name)).unwrap();
        assert_eq!((&*text, &*status), expected);
    }

    learner.save(first, broken);
    assert_eq!(learner.statuses(&["--json"], 1), ["compile-error"]);
}

#[test]
#[ignore = "it needs nvcc"]
fn the_same_exercise_is_served_and_judged_in_c() {
    let learner = Learner::new();
    let file = learner.0.path().join("first_index.cu");
    assert_says(
        &learner.ask(&["first-index", "--language", "c"], 1),
        &[
            "error[race]",
            "first_index.cu:",
            "first-index --language c --folder '",
        ],
    );
    assert!(!learner.file("first-index").exists());

    let right = solution_in(C, "first-index");
    fs::write(&file, right.replace("extern \"C\"", "")).unwrap();
    assert_says(
        &learner.ask(&["first_index.cu"], 1),
        &["extern \"C\" __global__ void first_index("],
    );
    fs::write(&file, right).unwrap();
    assert_says(
        &learner.ask(&["first_index.cu"], 0),
        &["first-index/solution.cu"],
    );
}

#[test]
fn a_file_that_gives_no_kernel_is_explained() {
    let learner = Learner::new();
    learner.save("edges", &altered("edges", "left + values", "lift + values"));
    let verdict = learner.ask(&["edges"], 1);
    assert_says(&verdict, &["cannot find value `lift`", "edges.rs:13:"]);
    assert!(!verdict.contains("learners-kernel"), "{verdict}");

    learner.save("edges", "");
    assert_says(
        &learner.ask(&["edges"], 1),
        &["no kernel named `edges`", "#[kernel]"],
    );
}

#[test]
#[ignore = "it compiles three times"]
fn a_failing_case_offers_its_trace() {
    let learner = Learner::new();
    assert_says(
        &learner.ask(&["reverse"], 1),
        &["To step through that case: ", " --trace"],
    );
    let out = learner.0.path().join("out");
    let arguments = [
        "reverse",
        "--trace",
        "--json",
        "--out",
        out.to_str().unwrap(),
    ];
    let document: Value = serde_json::from_str(&learner.ask(&arguments, 1)).unwrap();
    let page = fs::read_to_string(document["files"][0].as_str().unwrap()).unwrap();
    assert_says(&page, &["<html", "copy[opposite].get()", "\"race\""]);
}

#[test]
fn hints_grow_stronger() {
    let learner = Learner::new();
    assert_says(
        &learner.ask(&["--hint", "2"], 0),
        &["last of 20", "--hint=2"],
    );
    assert_says(
        &learner.ask(&["exercises/one_too_many.rs", "--hint=2"], 0),
        &["`i < len`", "exercises/course/one-too-many/solution.rs"],
    );
}

#[test]
fn bad_usage_is_refused() {
    let learner = Learner::new();
    assert_says(
        &learner.ask(&["scam"], 2),
        &["no exercise \"scam\"", "scan"],
    );
    assert_says(&learner.ask(&["scan", "--hint=3"], 2), &["--hint=2"]);
    assert_says(
        &learner.ask(&["--watch", "--json"], 2),
        &["cannot be used with"],
    );
    fs::remove_dir_all(learner.0.path()).unwrap();
    assert_says(&learner.ask(&["--list"], 2), &["cannot read"]);
}

#[test]
fn xtask_passes_on_the_arguments_and_the_exit_status() {
    let learner = Learner::new();
    let output = Command::new(env!("CARGO"))
        .current_dir(root())
        .env("WARPWISE_BIN", env!("CARGO_BIN_EXE_tutor"))
        .args(["xtask", "exercise", "--json", "lock", "--folder"])
        .arg(learner.0.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let document: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(document["exercises"][0]["status"], "hang");
}

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn watching_outlasts_any_way_of_saving_and_moves_on() {
    let learner = Learner::new();
    let mut watcher = Watcher(
        learner
            .tutor(&["--watch"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let output = BufReader::new(watcher.0.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        output
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let next_verdict = || {
        // Long enough for a first build of `core`. It only keeps a broken watcher from hanging.
        let line = || lines.recv_timeout(Duration::from_secs(900)).unwrap();
        let all = std::iter::repeat_with(line).take_while(|line| !line.starts_with("Watching"));
        all.collect::<Vec<_>>().join("\n")
    };
    assert_says(&next_verdict(), &["Exercise 1 of"]);

    let (file, other) = (learner.file("first-index"), learner.0.path().join("swap"));
    fs::write(&other, altered("first-index", ".set(i)", ".set(7)")).unwrap();
    fs::rename(&other, &file).unwrap();
    assert_says(&next_verdict(), &["`numbers[0]` is 7"]);

    fs::rename(&file, &other).unwrap();
    thread::sleep(Duration::from_millis(400));
    learner.save("first-index", &solution("first-index"));
    assert_says(&next_verdict(), &["Done!", &COURSE.exercises[1].topic]);
}

#[test]
fn work_of_format_1_keeps_its_verdicts() {
    let learner = Learner::new();
    for (name, status) in [("tree-sum", "done"), ("vote", "done"), ("reverse", "race")] {
        let stored = root().join("tests/fixtures/format-1/exercises");
        fs::copy(stored.join(find(name).file_name(Rust)), learner.file(name)).unwrap();
        assert_eq!(
            learner.statuses(&[name, "--json"], (status != "done").into()),
            [status]
        );
    }
}
