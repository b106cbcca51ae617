//! Runs a whole program's cases under `warpwise exec --check`, and stops at the first that goes wrong.

use std::fs;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use tempfile::TempDir;
use warpwise_emulator::FindingKind::{Crash, Hang};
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
const PROFILE_STARTS: [&str; 2] = ["warp", "longest"];
const PROFILE_ENDS: &str = "They are not times.";
const ALL_CLEAR: &str = ": no mistakes.";

pub fn judge(answer: &Answer, program: &Program, patience: Option<Duration>) -> Result<Hearing> {
    let exercise: &Exercise = answer.exercise;
    let mut verdict: Verdict = telling::all_right(exercise);
    let (mut printed, mut remarks): (Option<String>, Option<String>) = (None, None);
    for (index, case) in exercise.cases.iter().enumerate() {
        let Run::Program { arguments, prints } = &case.run else {
            bail!("{}a program's case launches nothing", case.place);
        };
        let (ended, report): (Ended, Value) =
            exec(program, arguments, patience.unwrap_or(PATIENCE))?;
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
        let count = |counter: &Counter| report["counters"][counter.key].as_u64().unwrap_or(0);
        verdict.measure(index, case, count, |_| None);
        if index == exercise.measured_case() {
            verdict.counters = Some(counts(count));
        }
    }
    verdict.message += &remarks.unwrap_or_default();
    Ok(Hearing { verdict, printed })
}

/// The report is null if the program never ran, or never ended.
fn exec(program: &Program, arguments: &[String], patience: Duration) -> Result<(Ended, Value)> {
    // Whatever the program writes lands here, and not among the learner's files.
    let scratch: TempDir = tempfile::tempdir()?;
    let file: PathBuf = scratch.path().join("report.json");
    let mut command: Command = Command::new(&program.warpwise);
    command
        .current_dir(scratch.path())
        .arg("exec")
        .arg(&program.file);
    command.args(["--device=emulator", "--check", "--profile", "--report"]);
    command.arg(&file).arg("--").args(arguments);
    let ended: Ended = limited::run(&mut command, patience).context("cannot run warpwise")?;
    let report: Option<Value> =
        (fs::read(file).ok()).and_then(|bytes: Vec<u8>| serde_json::from_slice(&bytes).ok());
    Ok((ended, report.unwrap_or_default()))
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

/// Standard error, which has the findings, as a paragraph. The profile is there only for the goals.
fn told(ended: &Ended) -> String {
    let text: String = (ended.stderr).replace(&format!("{}{MAIN_SEPARATOR}", root().display()), "");
    let mut lines: Vec<&str> = text
        .lines()
        .filter(|line: &&str| !line.ends_with(ALL_CLEAR))
        .collect();
    let start: Option<usize> =
        (lines.iter()).rposition(|line: &&str| line.split_whitespace().take(2).eq(PROFILE_STARTS));
    let end: Option<usize> = (lines.iter()).rposition(|line: &&str| line.ends_with(PROFILE_ENDS));
    if let Some((start, end)) = start
        .zip(end)
        .filter(|(start, end): &(usize, usize)| start < end)
    {
        lines.drain(start..=end);
    }
    let shown = lines.into_iter().take(MOST_TOLD_LINES).map(one_line);
    match Vec::from_iter(shown).join("\n").trim() {
        "" => String::new(),
        all => format!("\n\n{all}"),
    }
}
