//! Reports as text: a table for each lesson, with Rust beside C, then a summary.

use std::path::PathBuf;

use warpwise_harness::device::Device;
use warpwise_harness::files::Language;
use warpwise_harness::lab::{Outcome, Report, Row};

use super::{columns, diagnostic, duration, grouped, one_line};
use crate::sources::Sources;
use crate::terminal::warn;

pub fn warn_of_failure(report: &Report, sources: Sources) {
    let Some(failure) = &report.failure else {
        return;
    };
    let lesson = report.lesson;
    match report.rows.last() {
        Some(row) if row.outcome.failure().is_some() && !row.findings.is_empty() => {
            for finding in &row.findings {
                warn(diagnostic::render(finding, sources, false) + "\n");
            }
            let (variant, language) = (row.variant, row.language);
            warn(format_args!(
                "error: {lesson}: {variant} in {language} did not finish"
            ));
        }
        _ => warn(format_args!("error: {lesson}: {failure}")),
    }
}

pub fn heading(report: &Report) -> String {
    format!("{}: {}", report.lesson, report.summary)
}

pub fn written(files: &[PathBuf]) -> String {
    let line = |file: &PathBuf| format!("  Wrote {}\n", one_line(&file.to_string_lossy()));
    files.iter().map(line).collect()
}

pub fn lesson(report: &Report, device: &Device) -> String {
    // The emulator's times say nothing about a GPU, so they are left out.
    let timed: bool = !device.is_emulated();
    let mut table =
        vec![["case", "size", "variant", "Rust", "C", "Rust/C", "result"].map(String::from)];
    let mut last_case = None;
    for twins in report
        .rows
        .chunk_by(|a, b| (a.language, b.language) == (Language::Rust, Language::C))
    {
        let first = &twins[0];
        let case = Some((&first.case, first.size));
        let [name, size] = match std::mem::replace(&mut last_case, case) == case {
            true => Default::default(),
            false => [first.case.clone(), grouped(first.size)],
        };
        let [rust, c] =
            Language::BOTH.map(|language| twins.iter().find(|row| row.language == language));
        let ratio: String = (rust.zip(c))
            .and_then(|(rust, c): (&Row, &Row)| rust.over_twin(c))
            .map(|ratio: f64| format!("{ratio:.2}"))
            .unwrap_or_default();
        let [rust, c] = [rust, c].map(|row| row.map(|row| status(row, timed)).unwrap_or_default());
        table.push([
            name,
            size,
            first.variant.to_owned(),
            rust,
            c,
            ratio,
            result(twins),
        ]);
    }
    let table = table.into_iter().map(|row| {
        let cells = row.into_iter().enumerate();
        cells.filter_map(move |(column, cell)| (timed || column != 5).then_some(cell))
    });

    let mut text = format!("{}\n{}\n", heading(report), columns(table));
    // A row shows one result, which leaves no room for why only its C half was skipped.
    let mut halves = report.rows.windows(2).filter(|pair| {
        pair[0].outcome.verdict().is_some()
            && pair[0].variant == pair[1].variant
            && pair[0].language == Language::Rust
    });
    if let Some(reason) = halves.find_map(|pair| pair[1].outcome.skipped()) {
        text += &format!("  Skipped: {reason}.\n");
    }
    for note in &report.notes {
        text += &format!("  {}\n", note.replace('\n', "\n  "));
    }
    text + &written(&report.files)
}

fn status(row: &Row, timed: bool) -> String {
    let word = match &row.outcome {
        Outcome::Skipped(_) => "skipped",
        Outcome::Failed(_) => "FAILED",
        Outcome::Checked(_) if row.is_wrong() => "WRONG",
        Outcome::Checked(_) if row.broken_on_purpose => "broken",
        Outcome::Checked(_) => "ok",
    };
    match row.micros() {
        Some(micros) if timed => format!("{word} {:>9}", duration(micros)),
        _ => word.to_owned(),
    }
}

/// One result speaks for both languages: a wrong one if there is one, else the first.
fn result(twins: &[Row]) -> String {
    let row = twins.iter().find(|row| row.is_wrong()).unwrap_or(&twins[0]);
    match &row.outcome {
        Outcome::Checked(verdict) if row.broken_on_purpose => {
            format!("on purpose: {}", verdict.shown)
        }
        Outcome::Checked(verdict) => verdict.shown.clone(),
        Outcome::Skipped(reason) => reason.clone(),
        Outcome::Failed(_) => "see the error".to_owned(),
    }
}

pub fn summary(reports: &[Report], device: &Device) -> String {
    let table = reports.iter().map(|report| {
        let verdict = if report.all_well() { "ok" } else { "FAILED" };
        [
            report.lesson.to_owned(),
            verdict.to_owned(),
            tally(&report.rows),
        ]
    });
    let device = if device.is_emulated() {
        "Ran on the emulator, which shows what a GPU computes but not how fast.".to_owned()
    } else {
        format!(
            "Ran on {}. Times are the device's, with a warm cache.",
            device.name
        )
    };
    format!("Summary\n{}\n{device}", columns(table))
}

fn tally(rows: &[Row]) -> String {
    let kind = |row: &Row| match row.outcome {
        _ if row.is_wrong() => "wrong",
        Outcome::Skipped(_) => "skipped",
        _ if row.broken_on_purpose => "broken on purpose",
        _ => "right",
    };
    let counts = ["right", "wrong", "broken on purpose", "skipped"]
        .into_iter()
        .filter_map(|name| {
            let count = rows.iter().filter(|row| kind(row) == name).count();
            (count > 0).then(|| format!("{count} {name}"))
        });
    counts.collect::<Vec<_>>().join(", ")
}
