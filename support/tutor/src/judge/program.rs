//! Runs a whole program's cases under `warpwise exec --check`, and stops at the first that goes wrong.

use std::fs;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tempfile::TempDir;
use warpwise_emulator::FindingKind::{Crash, Hang};
use warpwise_trace::Page;
use warpwise_words::one_line;

use super::{Hearing, telling};
use crate::answer::Answer;
use crate::compiler::Program;
use crate::goal::{Counter, counts};
use crate::limited::{self, Ended};
use crate::root;
use crate::set::{Case, Exercise, Run};
use crate::verdict::{Status, Verdict};

/// For one case, with the build of a program in C.
const PATIENCE: Duration = Duration::from_secs(120);
const MOST_TOLD_LINES: usize = 80;
const ALL_CLEAR: &str = ": no mistakes.";

struct Execution {
    ended: Ended,
    /// Null if the program never ran, or never ended.
    report: Value,
    /// Whatever the program writes lands here, and not among the learner's files.
    scratch: TempDir,
}

pub fn judge(answer: &Answer, program: &Program, patience: Option<Duration>) -> Result<Hearing> {
    let exercise: &Exercise = answer.exercise;
    let mut verdict: Verdict = telling::all_right(exercise);
    let (mut printed, mut remarks): (Option<String>, Option<String>) = (None, None);
    for (index, case) in exercise.cases.iter().enumerate() {
        let Run::Program { arguments, prints } = &case.run else {
            bail!("{}a program's case launches nothing", case.place);
        };
        let run = |tool: &str| exec(program, &[tool], arguments, patience.unwrap_or(PATIENCE));
        let Execution { ended, report, .. }: Execution = run("--check")?;
        let said: Option<String> = telling::printed("program", case, &ended.stdout);
        if let Some(verdict) = failure(exercise, case, prints, &ended, &report) {
            let verdict: Verdict = Verdict {
                case: Some(index),
                ..verdict
            };
            return Ok(Hearing {
                verdict,
                printed: said,
            });
        }
        printed = printed.or(said);
        remarks.get_or_insert_with(|| told(&ended));
        if case.goals.is_empty() && index != exercise.measured_case() {
            continue;
        }
        // A run of its own, so that the profile's table does not stand among the findings.
        let profiled: Value = run("--profile")?.report;
        ensure!(
            !profiled.is_null(),
            "the program did not end when it was run again for its counters"
        );
        let counters: &Value = &profiled["counters"];
        let count = |counter: &Counter| counters[counter.key].as_u64().unwrap_or(0);
        verdict.measure(index, case, count, |_| None);
        if index == exercise.measured_case() {
            verdict.counters = Some(counts(count));
        }
    }
    verdict.message += &remarks.unwrap_or_default();
    Ok(Hearing { verdict, printed })
}

/// Of the first launch with a mistake, or else of the first. `None` if there is no launch.
pub fn trace(program: &Program, arguments: &[String]) -> Result<Option<Page>> {
    let run: Execution = exec(program, &["--check", "--trace"], arguments, PATIENCE)?;
    let read = |index: usize| {
        let file: &str = run.report["files"][index].as_str()?;
        fs::read_to_string(run.scratch.path().join(file)).ok()
    };
    Ok(
        (read(0).zip(read(1))).map(|(html, json): (String, String)| Page {
            html,
            json,
            left_out: Vec::new(),
        }),
    )
}

fn exec(
    program: &Program,
    tools: &[&str],
    arguments: &[String],
    patience: Duration,
) -> Result<Execution> {
    let scratch: TempDir = tempfile::tempdir()?;
    let file: PathBuf = scratch.path().join("report.json");
    let mut command: Command = Command::new(&program.warpwise);
    command
        .current_dir(scratch.path())
        .arg("exec")
        .arg(&program.file);
    command.args(tools).args(["--device=emulator", "--report"]);
    command.arg(&file).arg("--").args(arguments);
    let ended: Ended = limited::run(&mut command, patience).context("cannot run warpwise")?;
    let report: Option<Value> =
        (fs::read(file).ok()).and_then(|bytes: Vec<u8>| serde_json::from_slice(&bytes).ok());
    Ok(Execution {
        ended,
        report: report.unwrap_or_default(),
        scratch,
    })
}

fn failure(
    exercise: &Exercise,
    case: &Case,
    prints: &[String],
    ended: &Ended,
    report: &Value,
) -> Option<Verdict> {
    let kinds = |list: &str| {
        let names = (report[list].as_array().into_iter().flatten()).map(|one: &Value| &one["kind"]);
        names.filter_map(|name: &Value| Status::failures().find(|one: &Status| name == one.name()))
    };
    let is_fatal =
        |note: &Status| *note == Status::Finding(Crash) || exercise.fails_on.contains(note);
    let mut lines = ended.stdout.lines().map(str::trim);
    let missing: Option<&String> =
        (prints.iter()).find(|wanted: &&String| !lines.any(|line: &str| line == wanted.trim()));

    let (status, why): (Status, String) = if ended.status.is_none() {
        (
            Status::Finding(Hang),
            "the program did not end, and was stopped".into(),
        )
    } else if report.is_null() || !report["refusal"].is_null() {
        return Some(Status::CompileError.because(told(ended).trim_start()));
    } else if let Some(finding) = kinds("findings").next() {
        (finding, String::new())
    } else if let Some(note) = kinds("notes").find(is_fatal) {
        (
            note,
            "in this exercise, that note counts as a mistake".into(),
        )
    } else if report["status"] != 0 {
        (
            Status::WrongResult,
            format!("the program ended with status {}", report["status"]),
        )
    } else {
        (
            Status::WrongResult,
            format!(
                "the program should have printed the line\n    {}",
                one_line(missing?)
            ),
        )
    };
    let mut message: String = format!("With {}:{}", case.title, told(ended));
    if !why.is_empty() {
        message += &format!("\n\nerror[{}]: {why}", status.name());
    }
    Some(status.because(message))
}

/// Standard error, which has the findings, as a paragraph.
fn told(ended: &Ended) -> String {
    let text: String = (ended.stderr).replace(&format!("{}{MAIN_SEPARATOR}", root().display()), "");
    let lines = (text.lines()).filter(|line: &&str| !line.ends_with(ALL_CLEAR));
    let shown = lines.take(MOST_TOLD_LINES).map(one_line);
    match Vec::from_iter(shown).join("\n").trim() {
        "" => String::new(),
        all => format!("\n\n{all}"),
    }
}
