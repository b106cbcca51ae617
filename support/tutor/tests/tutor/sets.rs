//! A teacher's own set: proving it, and what is said of bad data.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use warpwise_tutor::set::Set;

use crate::{assert_says, said, save, tutor};

const MANIFEST: &str = r#"format = 1
number = 7
task = "finish"
topic = "thirds"
starter = "wrong-result"
hints = ["Divide."]
parameters = [{ name = "values", role = "output", slice = true }]

[[case]]
grid = 1
block = 2
given = { values = "f32[]=3,1" }
expect = { values = "f32[]=1,0.333" }
tolerance = { absolute = 0.001 }

[[case]]
grid = 2
block = 32
given = { values = "f32[64]=random(0..9, seed=1)" }
goals = { global_sectors = 16 }
"#;

fn kernel(body: &str) -> String {
    format!(
        "use warpwise_kit::{{Slot, global_id}};
         #[cuda_std::kernel]
         pub unsafe fn take_thirds(values: &[Slot<f32>]) {{
             let mine = &values[global_id()];
             unsafe {{ {body} }}
         }}"
    )
}

struct Teacher(TempDir);

impl Teacher {
    fn new(manifest: &str) -> Self {
        let teacher = Self(tempfile::tempdir().unwrap());
        save(&teacher.file("exercise.toml"), manifest);
        save(&teacher.file("starter.rs"), kernel(""));
        save(
            &teacher.file("solution.rs"),
            kernel("mine.set(mine.get() / 3.0)"),
        );
        teacher
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join("take-thirds").join(name)
    }

    #[track_caller]
    fn ask(&self, task: &str, arguments: &[&str], status: i32) -> String {
        said(
            tutor(task).arg("--set").arg(self.0.path()).args(arguments),
            status,
        )
    }

    fn refusal(&self) -> String {
        format!("{:#}", Set::read(self.0.path()).err().unwrap())
    }
}

#[test]
fn bad_data_is_refused_with_its_line_and_cause() {
    for (old, new, line, cause) in [
        (
            "format = 1",
            "format = 2\nnew = 1",
            1,
            "reads format 1, not 2",
        ),
        ("topic =", "topik =", 4, "unknown field `topik`"),
        ("\"thirds\"", "\"thirds", 4, "string"),
        ("wrong-result", "wrong", 5, "\"wrong\" is none of"),
        ("\"Divide.\"", "{ c = \"Divide.\" }", 6, "`rust` is missing"),
        ("block = 2", "block = [2, 0]", 11, "none is 0"),
        ("block = 2", "block = [64, 32]", 11, "at most 1,024 threads"),
        (
            "starter = ",
            "fails_on = [\"race\"]\nstarter = ",
            5,
            "none of kept-error, leak",
        ),
        (
            "= 16 }",
            "= { at_least = 9, at_most = 8 } }",
            20,
            "cannot be above",
        ),
        ("= 16 }", "= {} }", 20, "needs a bound"),
        ("block = 2\n", "", 9, "`block` is missing"),
        ("=3,1", "=3,x", 12, "\"x\""),
        ("f32[]=3,1", "f32=3", 12, "does not fit its parameter"),
        (
            "given = { values = \"f32[]",
            "given = { value = \"f32[]",
            12,
            "has no `value`",
        ),
        ("=1,0.333", "=1", 13, "type and length"),
        ("expect =", "# expect =", 9, "one case must `expect`"),
        ("0.001", "-1.0", 14, "not negative"),
        ("f32[64]", "f32[64000000000]", 19, "past the limit"),
        ("global_sectors", "sectors", 20, "none of warp_instructions"),
        (
            "= 16 }",
            "= 16 }\n[dodges]\nlazy = \"race\"",
            22,
            "no dodges/lazy.rs",
        ),
    ] {
        assert!(MANIFEST.contains(old), "{old}");
        let refusal = Teacher::new(&MANIFEST.replace(old, new)).refusal();
        assert_says(&refusal, &[&format!("exercise.toml:{line}: "), cause]);
    }
}

#[test]
fn a_set_is_read_however_it_was_saved_and_its_files_must_agree() {
    let teacher = Teacher::new(MANIFEST);
    let text = format!("\u{feff}{}", MANIFEST.replace('\n', " \r\n"));
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    save(&teacher.file("exercise.toml"), wide);
    assert_eq!(
        Set::read(teacher.0.path())
            .unwrap()
            .find("7")
            .unwrap()
            .cases
            .len(),
        2
    );

    save(&teacher.0.path().join("set.toml"), "format = 1\norder = []");
    assert_says(
        &teacher.refusal(),
        &["set.toml:2: `order` lacks `take-thirds`"],
    );
    save(&teacher.file("dodges/lazy.rs"), "");
    assert_says(&teacher.refusal(), &["lazy.rs needs its status"]);
}

#[test]
fn a_set_is_listed_before_there_is_any_work() {
    let teacher = Teacher::new(&MANIFEST.replace("= 16 }", "= { at_most = 16 } }"));
    let list = teacher.ask("exercise", &["--list"], 0);
    assert_says(&list, &["take-thirds", "0 of 1 are done"]);
}

#[test]
#[ignore = "it compiles twice"]
fn a_case_that_does_not_fit_its_starter_is_named() {
    let teacher = Teacher::new(&MANIFEST.replace(", slice = true", ""));
    assert_says(
        &teacher.ask("prove", &["--record"], 1),
        &[
            "exercise.toml:9: this case does not fit",
            "takes [8, 8] bytes, and is passed [8]",
        ],
    );
}

#[test]
#[ignore = "it compiles several times"]
fn a_set_of_format_1_keeps_its_verdicts() {
    let stored = warpwise_tutor::root().join("tests/fixtures/format-1/set");
    let mut prove = tutor("prove");
    prove.args(["scan", "safe-reverse", "--set"]).arg(stored);
    assert_says(
        &said(&mut prove, 0),
        &["with-unsafe.rs: compile-error", "Proved: 5 files"],
    );
}

#[test]
#[ignore = "it compiles many times"]
fn a_set_is_proved_recorded_and_served_without_its_solutions() {
    let teacher = Teacher::new(MANIFEST);
    assert_says(
        &teacher.ask("prove", &[], 2),
        &["exercise.toml:16: ", "--record"],
    );

    let in_c = |body: &str| {
        let text = format!(
            "extern \"C\" __global__ void take_thirds(float *values, size_t) {{
                 values[blockIdx.x * blockDim.x + threadIdx.x] {body}; }}"
        );
        save(&teacher.file("solution.cu"), text)
    };
    in_c("*= 1");
    fs::rename(teacher.file("solution.cu"), teacher.file("starter.cu")).unwrap();
    in_c("/= 3 + blockIdx.x");
    assert_says(
        &teacher.ask("prove", &["--record"], 1),
        &["solution.cu: wrong-result, but it must be done"],
    );
    assert!(!teacher.file("expected.txt").exists());

    in_c("/= 3");
    save(
        &teacher.file("exercise.toml"),
        format!("{MANIFEST}[dodges]\nlazy = \"missed-goal\""),
    );
    fs::copy(teacher.file("solution.rs"), teacher.file("work")).unwrap();
    save(
        &teacher.file("dodges/lazy.rs"),
        fs::read(teacher.file("work")).unwrap(),
    );
    assert_says(
        &teacher.ask("prove", &["--record"], 1),
        &["lazy.rs: done, but it must be missed-goal", "1 of 5 files"],
    );

    let work = tempfile::tempdir().unwrap();
    fs::rename(
        teacher.file("solution.rs"),
        work.path().join("take_thirds.rs"),
    )
    .unwrap();
    let arguments = ["7", "--folder", work.path().to_str().unwrap()];
    assert_says(&teacher.ask("exercise", &arguments, 0), &["Done!\n"]);
    let changed = fs::read_to_string(teacher.file("exercise.toml"))
        .unwrap()
        .replace("seed=1", "seed=2");
    save(&teacher.file("exercise.toml"), changed);
    assert_says(
        &teacher.ask("exercise", &arguments, 2),
        &["exercise.toml:16: ", "--record"],
    );
}
