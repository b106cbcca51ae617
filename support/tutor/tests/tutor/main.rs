//! These tests never look at a learner's files in `exercises/`, nor write there.

mod commands;
mod course;
mod grading;
mod neighbours;
mod programs;
mod sets;
mod verdicts;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use warpwise_tutor::answer::Answer;
use warpwise_tutor::compiler::Compiler;
use warpwise_tutor::judge;
use warpwise_tutor::set::{Exercise, Language, Set};
use warpwise_tutor::verdict::Verdict;

static COURSE: LazyLock<Set> = LazyLock::new(|| Set::course().unwrap());

fn find(name: &str) -> &'static Exercise {
    COURSE.find(name).unwrap()
}

fn solution_in(language: Language, name: &str) -> String {
    fs::read_to_string(find(name).solution_file(language)).unwrap()
}

fn solution(name: &str) -> String {
    solution_in(Language::Rust, name)
}

/// The solution with one change.
fn altered(name: &str, old: &str, new: &str) -> String {
    let text = solution(name);
    assert!(text.contains(old), "{name} has no {old:?}");
    text.replace(old, new)
}

fn save(file: &Path, text: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

/// Each text is in Rust, and has a folder of its own.
fn judge_all(work: &[(&'static Exercise, String)], with_clippy: bool) -> Vec<Verdict> {
    let scratch = tempfile::tempdir().unwrap();
    let answer = |(index, (exercise, text)): (usize, &(&'static Exercise, String))| {
        let folder = scratch
            .path()
            .canonicalize()
            .unwrap()
            .join(index.to_string());
        let file = folder.join(exercise.file_name(Language::Rust));
        save(&file, text);
        Answer::read(exercise, Language::Rust, &file, &folder)
    };
    let answers: Vec<_> = work.iter().enumerate().map(answer).collect();
    let compiler = Compiler {
        with_clippy,
        ..Compiler::default()
    };
    let verdicts = judge::judge_all(&answers, &compiler);
    verdicts.into_iter().map(Result::unwrap).collect()
}

fn tutor(task: &str) -> Command {
    let mut tutor = Command::new(env!("CARGO_BIN_EXE_tutor"));
    tutor.arg(task);
    tutor
}

/// What it prints; after bad usage, to standard error.
#[track_caller]
fn said(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|all| String::from_utf8(all).unwrap());
    assert_eq!(output.status.code(), Some(status), "{out}{errors}");
    if status == 2 { errors } else { out }
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
