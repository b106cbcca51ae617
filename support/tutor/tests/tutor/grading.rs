//! A class, as it is really handed in.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;
use warpwise_tutor::set::Language::{C, Rust};

use crate::{altered, assert_says, find, said, save, solution, solution_in, tutor};

pub struct Class(TempDir);

impl Class {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("class").join(file)
    }

    pub fn hand_in(&self, file: &str, text: impl AsRef<[u8]>) {
        save(&self.path(file), text);
    }

    fn grade_in(&self, folder: &Path, arguments: &[&str]) -> Value {
        let mut grade = tutor("grade");
        grade
            .arg(folder)
            .args(arguments)
            .arg("--out")
            .arg(self.0.path().join(".out"));
        assert_says(&said(&mut grade, 0), &["done  student"]);
        serde_json::from_str(&self.written("grades.json")).unwrap()
    }

    /// Other tests may be holding the build folder.
    pub fn grade(&self) -> Value {
        self.grade_in(&self.path(""), &["--patience=900"])
    }

    fn written(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(".out").join(file)).unwrap()
    }
}

fn student<'a>(grades: &'a Value, name: &str) -> &'a Value {
    let mut all = grades["students"].as_array().unwrap().iter();
    all.find(|one| one["name"] == name).unwrap()
}

/// "exercise status" for each that is started, by number.
pub fn started(grades: &Value, name: &str) -> Vec<String> {
    let mut all = student(grades, name)["exercises"]
        .as_array()
        .unwrap()
        .clone();
    all.retain(|one| one["status"] != "not-started");
    all.sort_by_key(|one| one["number"].as_u64());
    let words = |one: &Value| format!("{} {}", one["name"], one["status"]).replace('"', "");
    all.iter().map(words).collect()
}

#[test]
fn names_stay_text_and_nothing_is_passed_over_in_silence() {
    let class = Class::new();
    for name in ["=1+1", "007", "Mar 3", "Zoë, jr", "May"] {
        class.hand_in(
            &format!("{name}/scan.rs"),
            &find("scan").version(Rust).starter,
        );
    }
    class.hand_in("May/scan (1).rs", "");
    class.hand_in("empty/work.zip", "");
    class.hand_in("vote.rs", "");
    let grades = class.grade();
    assert_says(
        &class.written("grades.csv"),
        &[
            "\n\"'=1+1\",0,",
            "\n\"'007\",0,",
            "\n\"'Mar 3\",",
            "\n\"Zoë, jr\",",
            "\n\"May\",",
            "scan (1).rs",
        ],
    );
    assert_says(
        &student(&grades, "empty")["notes"].to_string(),
        &["work.zip", "holds no file"],
    );
    assert_says(
        &grades["notes"].to_string(),
        &["no student's folder: vote.rs"],
    );

    let one = class.grade_in(&class.path("007"), &[]);
    assert_eq!(student(&one, "007")["done"], 0);
    assert_says(&one["notes"].to_string(), &["as one student's"]);
}

#[test]
#[ignore = "it compiles many times"]
fn a_bad_answer_in_rust_spoils_only_its_own_cell() {
    let class = Class::new();
    let ours = find("scan").solution_file(Rust);
    let wide = format!("\u{feff}{}", solution("mirror"));
    class.hand_in("ann/work/First-Index.rs", solution("first-index"));
    class.hand_in(
        "ann/work/mirror.rs",
        Vec::from_iter(wide.encode_utf16().flat_map(u16::to_le_bytes)),
    );
    class.hand_in("ann/work/edges.rs", "fn (");
    class.hand_in(
        "ann/work/lock.rs",
        altered("lock", "taken.store(0, Release);", ""),
    );
    class.hand_in("ann/work/vote.rs", solution("vote"));
    class.hand_in("ann/work/scan.rs", "#[path = \"parts/a.rs\"] mod mine;");
    class.hand_in("ann/work/parts/a.rs", solution("scan"));
    class.hand_in("bob/scan.rs", format!("#[path = {ours:?}] mod theirs;"));
    let bytes = "const _: &[u8] = include_bytes!(concat!(\"../a\", \"nn/work/vote.rs\"));";
    class.hand_in("bob/vote.rs", solution("vote") + bytes);
    class.hand_in(
        "bob/edges.rs",
        solution("edges") + "// #[path = \"../ann/edges.rs\"] mod a;",
    );

    let grades = class.grade();
    let ann = [
        "first-index done",
        "mirror done",
        "edges compile-error",
        "lock hang",
        "vote done",
        "scan done",
    ];
    assert_eq!(started(&grades, "ann"), ann);
    assert_eq!(
        started(&grades, "bob"),
        ["edges done", "vote outside-file", "scan outside-file"]
    );
    let answers = class.written("answers.csv");
    let vote = answers
        .lines()
        .find(|line| line.starts_with("\"ann\",21,"))
        .unwrap();
    assert!(vote.ends_with(",0") && !vote.contains("\"\""), "{vote}");

    let mut exercise = tutor("exercise");
    assert_says(
        &said(
            exercise.args(["scan", "--folder"]).arg(class.path("bob")),
            1,
        ),
        &["outside-file"],
    );
}

#[test]
#[ignore = "it needs nvcc"]
#[cfg(unix)]
fn a_bad_answer_in_c_spoils_only_its_own_cell() {
    let class = Class::new();
    let (tree, first) = (solution_in(C, "tree-sum"), solution_in(C, "first-index"));
    let ours = find("tree-sum").solution_file(C);
    // The macro must not reach the next file.
    class.hand_in(
        "O'Neil $x/first_index.cu",
        format!("#define sums 1\n{first}"),
    );
    class.hand_in(
        "O'Neil $x/tree-sum.cu",
        format!("#include <cstdio>\n{tree}"),
    );
    class.hand_in(
        "bob/first_index.cu",
        format!("#include <cuda_fp16.h>\n{first}"),
    );
    class.hand_in(
        "bob/tree_sum.cu",
        format!(
            "#ifdef __CUDA_ARCH__\n#include <{}>\n#endif",
            ours.display()
        ),
    );
    class.hand_in("cy/first_index.cu", first.replace(';', ""));
    std::os::unix::fs::symlink(ours, class.path("cy/tree_sum.cu")).unwrap();

    // One level too high.
    let grades = class.grade_in(class.0.path(), &["--patience=900"]);
    assert_eq!(
        started(&grades, "O'Neil $x"),
        ["first-index done", "tree-sum done"]
    );
    assert_eq!(
        started(&grades, "bob"),
        ["first-index done", "tree-sum outside-file"]
    );
    assert_eq!(
        started(&grades, "cy"),
        ["first-index compile-error", "tree-sum outside-file"]
    );
}

#[test]
#[ignore = "it waits for a compiler that never ends"]
#[cfg(unix)]
fn a_compiler_that_never_ends_is_stopped() {
    let class = Class::new();
    class.hand_in("ann/first_index.cu", "#include \"pipe\"");
    let made = std::process::Command::new("mkfifo")
        .arg(class.path("ann/pipe"))
        .status();
    assert!(made.unwrap().success());
    let grades = class.grade_in(&class.path(""), &["--patience=1"]);
    assert_eq!(started(&grades, "ann"), ["first-index compile-error"]);
    assert_says(&grades.to_string(), &["stopped after 1 s"]);
}
