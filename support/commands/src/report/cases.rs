//! A timed report's rows, by case and by variant.

use warpwise_harness::files::Language;
use warpwise_harness::lab::{Report, Row};

/// The rows of one case at one size.
pub fn cases(report: &Report) -> impl Iterator<Item = &[Row]> {
    report
        .rows
        .chunk_by(|a, b| (&a.case, a.size) == (&b.case, b.size))
}

/// A variant that ran: either of its rows, and then its row in Rust and its other row.
pub type Twins<'a> = (&'a Row, [Option<&'a Row>; 2]);

pub fn twins(case: &[Row]) -> impl Iterator<Item = Twins<'_>> {
    case.chunk_by(|a, b| a.variant == b.variant)
        .filter_map(|rows| {
            let timed = |in_rust: bool| {
                rows.iter().find(|row| {
                    (row.language == Language::Rust) == in_rust && row.micros().is_some()
                })
            };
            let pair = [timed(true), timed(false)];
            Some((pair[0].or(pair[1])?, pair))
        })
}

#[cfg(test)]
pub mod samples {
    use warpwise_harness::lab::{Lesson, Outcome, Verdict};

    use super::*;

    pub fn row(variant: &'static str, language: Language, micros: f64) -> Row {
        Row {
            variant,
            broken_on_purpose: false,
            times_copies: variant == "copies",
            language,
            case: "even".into(),
            size: 8,
            outcome: Outcome::Checked(Verdict::limit()),
            samples: vec![micros],
            findings: Vec::new(),
            notes: Vec::new(),
            profile: None,
        }
    }

    pub fn report(rows: Vec<Row>) -> Report {
        let lesson: Lesson = Lesson {
            name: "sum",
            summary: "",
            variants: &[],
            knobs: &[],
            workloads: &[],
            run: |_| Ok(()),
        };
        Report {
            rows,
            ..Report::new(&lesson)
        }
    }
}
