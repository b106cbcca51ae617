//! What `check` prints.

use warpwise_emulator::Finding;

use super::{columns, counted, diagnostic, text};
use crate::sources::Sources;
use warpwise_harness::files::Language;
use warpwise_harness::lab::{Outcome, Report, Row};

pub fn lesson(report: &Report, sources: Sources) -> String {
    let mut table = vec![["variant", "Rust", "C"].map(String::from)];
    let mut diagnostics = String::new();
    for variant in report.variants() {
        let [rust, c] = Language::BOTH.map(|language| {
            let rows = report.rows.iter();
            let rows: Vec<_> = rows
                .filter(|row| (row.variant, row.language) == (variant, language))
                .collect();
            diagnostics += &explain(&rows, sources);
            status(&rows)
        });
        table.push([variant.to_owned(), rust, c]);
    }
    format!(
        "{}\n{}\n{diagnostics}",
        text::heading(report),
        columns(table)
    )
}

/// One word for all the cases of a variant in one language.
fn status(rows: &[&Row]) -> String {
    let Some(first) = rows.first() else {
        return String::new();
    };
    let mut kinds: Vec<_> = distinct(rows)
        .iter()
        .filter(|found: &&&Finding| !found.kind.is_note())
        .map(|found| found.kind.name())
        .collect();
    kinds.sort_unstable();
    kinds.dedup();
    let wrong = rows.iter().find(|row| row.is_wrong());
    match wrong.map(|row| &row.outcome) {
        None if !kinds.is_empty() => format!("{}, on purpose", kinds.join(", ")),
        Some(_) if !kinds.is_empty() => kinds.join(", ").to_uppercase(),
        Some(Outcome::Checked(verdict)) => format!("WRONG: {}", verdict.shown),
        Some(_) => "FAILED".to_owned(),
        None if rows.iter().any(|row| row.outcome.skipped().is_none()) => "clean".to_owned(),
        None => format!("skipped: {}", first.outcome.skipped().unwrap_or_default()),
    }
}

/// A trial that failed is left out, since its findings go with its error.
fn explain(rows: &[&Row], sources: Sources) -> String {
    let finished = rows.iter().filter(|row| row.outcome.failure().is_none());
    let render = |finding| {
        let text = diagnostic::render(finding, sources, rows[0].broken_on_purpose);
        format!("\n{text}\n")
    };
    let findings = distinct(&finished.copied().collect::<Vec<_>>());
    findings.into_iter().map(render).collect()
}

/// Each case and each launch makes the same mistakes on the same lines.
fn distinct<'a>(rows: &[&'a Row]) -> Vec<&'a Finding> {
    let key = |finding: &'a Finding| {
        let places = finding
            .labels
            .iter()
            .map(|label| label.location.to_string());
        (finding.kind, places.collect::<Vec<_>>())
    };
    let mut findings: Vec<&Finding> = Vec::new();
    let of_row = |row: &&'a Row| row.findings.iter().chain(&row.notes);
    for finding in rows.iter().flat_map(of_row) {
        if !findings.iter().any(|earlier| key(earlier) == key(finding)) {
            findings.push(finding);
        }
    }
    findings
}

pub fn summary(reports: &[Report]) -> String {
    let checked = format!(
        "Checked {} on the emulator",
        counted(reports.len() as u64, "lesson")
    );
    let failed = reports.iter().filter(|report| !report.all_well());
    let failed: Vec<_> = failed.map(|report| report.lesson).collect();
    let mut rows = reports.iter().flat_map(|report| &report.rows);
    if !failed.is_empty() {
        format!("{checked}: there are mistakes in {}.", failed.join(", "))
    } else if rows.any(|row| !row.findings.is_empty()) {
        format!("{checked}: no mistakes but those made on purpose.")
    } else {
        format!("{checked}: no mistakes.")
    }
}
