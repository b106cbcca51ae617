//! Each language's `tuned` against a library or a C variant, over all that was timed: lines of
//! `LESSON VARIANT [BYTES]`. `BYTES` must be moved for each element, where memory is the limit.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::cell;
use super::figures::{FIGURES, Figures, RESULTS_PAGE, range};
use crate::files;
use crate::warpwise::Lesson;

/// How the results page begins its comparison of the languages.
const LANGUAGES: &str = "Rust's time over C's";
/// The peer that only reads its input.
const READ: &str = "read";

struct Line<'a> {
    lesson: &'a str,
    rival: &'a str,
    bytes: Option<f64>,
}

pub fn render(root: &Path, lessons: &[Lesson], lines: &[Vec<String>]) -> Result<String> {
    let lines: Vec<Line> =
        (lines.iter().map(|words: &Vec<String>| parse(words))).collect::<Result<_>>()?;
    for Line { lesson, .. } in &lines {
        let is_known: bool = lessons.iter().any(|known: &Lesson| known.name == *lesson);
        ensure!(is_known, "there is no lesson `{lesson}`");
    }
    let figures: Figures = Figures::parse(&files::read(root, FIGURES)?)?;
    let results: String = files::read(root, RESULTS_PAGE)?;
    let languages: &str = (results
        .lines()
        .find(|line: &&str| line.starts_with(LANGUAGES)))
    .with_context(|| format!("{RESULTS_PAGE} compares no languages"))?;
    let table: String = table(&figures, &lines).with_context(|| format!("in {FIGURES}"))?;
    Ok(format!(
        "Measured on an {}. {languages}\n\n{table}",
        cell(&figures.device)
    ))
}

fn parse(words: &[String]) -> Result<Line<'_>> {
    let ([lesson, rival] | [lesson, rival, _]) = words else {
        bail!("expected `LESSON VARIANT [BYTES]`");
    };
    let bytes: Option<f64> = words
        .get(2)
        .map(|bytes: &String| bytes.parse())
        .transpose()?;
    Ok(Line {
        lesson,
        rival,
        bytes,
    })
}

fn table(figures: &Figures, lines: &[Line]) -> Result<String> {
    let limit: Option<f64> = lines
        .iter()
        .filter_map(|line: &Line| reading_speed(figures, line))
        .reduce(f64::max);
    let mut table: String = "| lesson | cases | against | Rust `tuned`'s speed-up | C `tuned`'s | Rust's share of the limit |\n\
                             |---|--:|---|--:|--:|--:|".to_owned();
    let mut untimed: Vec<String> = Vec::new();
    for line in lines {
        if figures
            .results
            .iter()
            .any(|row: &Value| row["lesson"] == line.lesson)
        {
            table += &row(figures, line, limit)?;
        } else {
            untimed.push(format!("`{}`", line.lesson));
        }
    }
    if !untimed.is_empty() {
        table += &format!("\n\nNot timed yet: {}.", untimed.join(", "));
    }
    Ok(table)
}

fn row(figures: &Figures, line: &Line, limit: Option<f64>) -> Result<String> {
    let Line {
        lesson,
        rival,
        bytes,
    }: Line = *line;
    let (mut in_rust, mut in_c, mut shares): (Vec<f64>, Vec<f64>, Vec<f64>) = Default::default();
    // Unless the rival cannot take it, a missing or wrong case is an error: it could flatter the range.
    for own in figures
        .rows(lesson, "tuned")
        .filter(|row: &&Value| row["language"] == "rust")
    {
        let other = |variant: &str| {
            let is_twin = |row: &&Value| {
                row["language"] != "rust"
                    && (&row["case"], &row["size"]) == (&own["case"], &own["size"])
            };
            figures.rows(lesson, variant).find(is_twin)
        };
        if other(rival).is_some_and(|row: &Value| row["skipped"].is_string()) {
            continue;
        }
        let times: Option<(f64, f64, f64)> = (|| {
            Some((
                micros(own)?,
                micros(other("tuned")?)?,
                micros(other(rival)?)?,
            ))
        })();
        let (rust, c, theirs): (f64, f64, f64) = times.with_context(|| {
            format!(
                "`{lesson}` lacks a right result of `tuned` or `{rival}` for {} at {}",
                own["case"], own["size"]
            )
        })?;
        in_rust.push(theirs / rust);
        in_c.push(theirs / c);
        if let (Some(bytes), Some(limit), Some(size)) = (bytes, limit, own["size"].as_f64()) {
            shares.push(100.0 * bytes * size / rust / limit);
        }
    }
    ensure!(!in_rust.is_empty(), "`{lesson}` has no `tuned`");
    let times = |ratio: f64| format!("{ratio:.2}×");
    Ok(format!(
        "\n| `{lesson}` | {} | `{rival}` | {} | {} | {} |",
        in_rust.len(),
        range(&in_rust, times),
        range(&in_c, times),
        range(&shares, |share: f64| format!("{share:.0}%"))
    ))
}

/// The bytes a microsecond at which `read` gets through what its largest size has more than its
/// smallest. The difference leaves out what any launch costs.
fn reading_speed(figures: &Figures, line: &Line) -> Option<f64> {
    let size = |row: &&Value| row["size"].as_u64();
    let rows = || figures.rows(line.lesson, READ);
    let (small, large): (&Value, &Value) = (rows().min_by_key(size)?, rows().max_by_key(size)?);
    let more: u64 = size(&large)? - size(&small)?;
    (more > 0).then_some(line.bytes? * more as f64 / (micros(large)? - micros(small)?))
}

fn micros(row: &Value) -> Option<f64> {
    row["micros"].as_f64().filter(|_| row["ok"] == true)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn line<'a>(lesson: &'a str, rival: &'a str, bytes: Option<f64>) -> Line<'a> {
        Line {
            lesson,
            rival,
            bytes,
        }
    }

    #[test]
    fn figures_of_format_1_are_read() {
        let figures = Figures::parse(include_str!(
            "../../../../tests/fixtures/format-1/bench.json"
        ))
        .unwrap();
        let table = table(&figures, &[line("dot", "cublas", None)]).unwrap();
        assert!(table.contains("| `cublas` | 1.03×"), "{table}");
    }

    #[test]
    fn a_range_has_every_case_and_each_must_be_right() {
        let rows = [
            (100, "tuned", "c", 1.0),
            (100, "tuned", "rust", 2.0),
            (100, "slow", "rust", 9.0),
            (100, "slow", "c", 5.0),
            (100, "read", "library", 2.0),
            (900, "tuned", "c", 20.0),
            (900, "tuned", "rust", 10.0),
            (900, "slow", "c", 8.0),
            (900, "read", "library", 10.0),
        ];
        let results = rows.map(|(size, variant, language, micros)| {
            json!({ "lesson": "sum", "case": "even", "size": size, "variant": variant,
                    "language": language, "micros": micros, "ok": true })
        });
        let mut figures = Figures {
            device: String::new(),
            results: results.to_vec(),
        };
        let lines = [line("sum", "slow", Some(4.0)), line("new", "cub", None)];
        let text = table(&figures, &lines).unwrap();
        let end = "| 2 | `slow` | 0.80× to 2.50× | 0.40× to 5.00× | 50% to 90% |\n\nNot timed yet: `new`.";
        assert!(text.ends_with(end), "{text}");
        figures.results[7]["ok"] = false.into();
        assert!(table(&figures, &lines).is_err());
        figures.results[7]["skipped"] = "too large".into();
        assert!(
            table(&figures, &lines)
                .unwrap()
                .contains("| 1 | `slow` | 2.50× |")
        );
    }
}
