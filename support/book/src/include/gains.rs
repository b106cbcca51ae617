//! Rust's `tuned` against a library or a C variant: lines of `LESSON CASE SIZE VARIANT`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use warpwise_words::grouped;

use super::cell;
use super::figures::{FIGURES, Figures, RESULTS_PAGE, duration};
use crate::files;

/// How the results page begins its comparison of the languages.
const LANGUAGES: &str = "Rust's time over C's";

pub fn render(root: &Path, lines: &[Vec<String>]) -> Result<String> {
    let figures = Figures::parse(&files::read(root, FIGURES)?)?;
    let results = files::read(root, RESULTS_PAGE)?;
    let languages = results.lines().find(|line| line.starts_with(LANGUAGES));
    let languages = languages.with_context(|| format!("{RESULTS_PAGE} compares no languages"))?;
    let (device, table) = (cell(&figures.device), table(&figures, lines)?);
    Ok(format!("Measured on an {device}. {languages}\n\n{table}"))
}

fn table(figures: &Figures, lines: &[Vec<String>]) -> Result<String> {
    let mut table = "| lesson | size | Rust `tuned` | against | its time | speed-up |\n\
                     |---|--:|--:|---|--:|--:|"
        .to_owned();
    for line in lines {
        let [lesson, case, size, rival] = &line[..] else {
            bail!("expected `LESSON CASE SIZE VARIANT`");
        };
        let size: u64 = size.parse()?;
        let time = |variant: &str, in_rust: bool| {
            let row = figures.results.iter().find(|row| {
                [
                    ("lesson", lesson.as_str()),
                    ("case", case),
                    ("variant", variant),
                ]
                .iter()
                .all(|(field, text)| row[field] == *text)
                    && row["size"] == size
                    && row["ok"] == true
                    && (row["language"] == "rust") == in_rust
            });
            row.and_then(|row| row["micros"].as_f64())
                .with_context(|| format!("{FIGURES} has no right result for `{}`", line.join(" ")))
        };
        let (own, theirs) = (time("tuned", true)?, time(rival, false)?);
        table += &format!(
            "\n| `{lesson}` | {} | {} | `{rival}` | {} | {:.2}× |",
            grouped(size),
            duration(own),
            duration(theirs),
            theirs / own
        );
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn figures_of_format_1_are_read() {
        let figures = Figures::parse(include_str!(
            "../../../../tests/fixtures/format-1/bench.json"
        ))
        .unwrap();
        let lines = [["dot", "ramp", "268435456", "cublas"]
            .map(String::from)
            .to_vec()];
        assert!(table(&figures, &lines).unwrap().ends_with("| 1.03× |"));
    }

    #[test]
    fn the_gain_is_over_a_right_result_that_is_not_in_rust() {
        let rows = [
            ("tuned", "c", 1.0),
            ("tuned", "rust", 2.0),
            ("slow", "rust", 9.0),
            ("slow", "c", 5.0),
        ];
        let results = rows.map(|(variant, language, micros)| {
            json!({ "lesson": "sum", "case": "even", "size": 8, "variant": variant,
                    "language": language, "micros": micros, "ok": true })
        });
        let mut figures = Figures {
            device: String::new(),
            results: results.to_vec(),
        };
        let lines = [["sum", "even", "8", "slow"].map(String::from).to_vec()];
        assert!(table(&figures, &lines).unwrap().ends_with("| 2.50× |"));
        figures.results[3]["ok"] = false.into();
        assert!(table(&figures, &lines).is_err());
    }
}
