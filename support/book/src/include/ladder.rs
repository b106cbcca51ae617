//! A lesson's variants, with the times that `warpwise bench` measured: `LESSON [CASE]`.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use warpwise_words::grouped;

use super::cell;
use super::figures::{FIGURES, Figures, METHOD_PAGE, RESULTS_PAGE, duration, range};
use crate::files;
use crate::warpwise::Lesson;

pub fn render(
    root: &Path,
    lessons: &[Lesson],
    page: &str,
    lines: &[Vec<String>],
) -> Result<String> {
    let (name, case) = match &lines.concat()[..] {
        [name] => (name.clone(), None),
        [name, case] => (name.clone(), Some(case.clone())),
        _ => bail!("expected `LESSON [CASE]`"),
    };
    let lesson = lessons.iter().find(|lesson| lesson.name == name);
    let lesson = lesson.with_context(|| format!("there is no lesson `{name}`"))?;
    if !root.join(FIGURES).exists() {
        return Ok(without_times(lesson));
    }
    let figures = files::read(root, FIGURES)?;
    with_times(lesson, case.as_deref(), &figures, page).with_context(|| format!("in {FIGURES}"))
}

fn without_times(lesson: &Lesson) -> String {
    let mut table = "| variant | idea |\n|---|---|".to_owned();
    for (variant, idea) in &lesson.variants {
        table += &format!("\n| `{variant}` | {} |", cell(idea));
    }
    table
}

fn with_times(lesson: &Lesson, case: Option<&str>, figures: &str, page: &str) -> Result<String> {
    let Figures {
        device,
        results: all,
    } = Figures::parse(figures)?;
    let timed = |row: &&Value| row["lesson"] == lesson.name && row["micros"].is_number();
    let mut rows: Vec<_> = all.iter().filter(timed).collect();
    if rows.is_empty() {
        return Ok(without_times(lesson));
    }

    // As in the lesson's chart, the headline is the first case of the largest size.
    let largest: Option<u64> = rows
        .iter()
        .filter_map(|row: &&Value| row["size"].as_u64())
        .max();
    let headline: Option<&Value> =
        (rows.iter().copied()).find(|row: &&Value| row["size"].as_u64() == largest);
    rows.retain(|row| case.is_none_or(|case| row["case"] == case));
    let size = rows.iter().filter_map(|row| row["size"].as_u64()).max();
    let size = size.with_context(|| format!("no case `{}` was timed", case.unwrap_or_default()))?;
    rows.retain(|row| row["size"] == size);
    let case = rows[0]["case"].as_str().context("a result has no `case`")?;
    let others = || {
        rows.iter().filter(|row: &&&Value| {
            row["variant"] != rows[0]["variant"] && row["language"] != "library"
        })
    };
    // In a sweep each variant has cases of its own, and gets the range of their times.
    let is_sweep: bool =
        others().next().is_some() && others().all(|row: &&Value| row["case"] != case);
    rows.retain(|row| is_sweep || row["case"] == case);
    let cases: String = if is_sweep {
        "all cases".to_owned()
    } else {
        format!("case `{case}`")
    };
    for row in &rows {
        let variant = &row["variant"];
        ensure!(
            row["ok"] == true || row["broken_on_purpose"] == true,
            "{variant} gave a wrong result"
        );
        ensure!(
            row["language"] == "library" || lesson.variants.iter().any(|(name, _)| variant == name),
            "{variant} is no longer a variant: run `warpwise bench --out docs/results`"
        );
    }

    let time = |variant: &str, language: &str| {
        let times: Vec<f64> = (rows.iter())
            .filter(|row: &&&Value| row["variant"] == variant && row["language"] == language)
            .filter_map(|row: &&Value| row["micros"].as_f64())
            .collect();
        range(&times, duration)
    };
    let mut table = "| variant | idea | Rust | CUDA C |\n|---|---|--:|--:|".to_owned();
    for (variant, idea) in &lesson.variants {
        let (idea, rust, c) = (cell(idea), time(variant, "rust"), time(variant, "c"));
        table += &format!("\n| `{variant}` | {idea} | {rust} | {c} |");
    }
    let [results, method] = [RESULTS_PAGE, METHOD_PAGE].map(|to| files::link(page, to));
    let peers = rows.iter().filter(|row| row["language"] == "library");
    for peer in peers.filter_map(|row| row["variant"].as_str()) {
        let time = time(peer, "library");
        table +=
            &format!("\n| `{peer}` | [a peer]({method}#method), for comparison | – | {time} |");
    }
    // Each other case of that size has a chart of its own.
    let chart: String = match headline {
        Some(row) if row["size"] == size && row["case"] != case => {
            format!("{}-{case}", lesson.name)
        }
        _ => lesson.name.clone(),
    };
    Ok(format!(
        "{table}\n\n<sub>{}; {cases}, size {}. [All measured times]({results}#{chart}).</sub>",
        cell(&device),
        grouped(size)
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn row(case: &str, size: u64, variant: &str, language: &str, micros: f64) -> Value {
        json!({ "lesson": "sum", "case": case, "size": size, "variant": variant,
                "language": language, "micros": micros, "ok": true })
    }

    fn ladder(device: &str, case: Option<&str>, rows: &[Value]) -> Result<String> {
        let variants = vec![("slow".into(), "a | b".into())];
        let lesson = Lesson {
            name: "sum".into(),
            summary: String::new(),
            variants,
        };
        let figures = json!({ "device": device, "results": rows }).to_string();
        with_times(&lesson, case, &figures, "docs/lessons/sum.md")
    }

    #[test]
    fn the_headline_is_the_first_case_of_the_largest_size() {
        let rows = [
            row("even", 10, "slow", "rust", 1.0),
            row("even", 2048, "slow", "rust", 2500.0),
            row("even", 2048, "cub", "library", 3.0),
            row("odd", 2048, "slow", "c", 4.0),
        ];
        let table = ladder("Test GPU", None, &rows).unwrap();
        assert!(table.contains("| `slow` | a \\| b | 2.50\u{a0}ms | – |\n| `cub` |"));
        assert!(table.contains("size 2,048. [All measured times](../results/bench.md#sum)"));
        let table = ladder("Test GPU", Some("odd"), &rows).unwrap();
        assert!(table.contains("| – | 4.0\u{a0}µs |") && table.contains("bench.md#sum-odd)"));
    }

    #[test]
    fn a_sweep_gives_each_variant_a_range() {
        let rows = [
            row("few", 8, "slow", "rust", 3.0),
            row("many", 8, "slow", "rust", 1.0),
            row("other", 8, "fast", "rust", 2.0),
        ];
        let variants = ["slow", "fast"].map(|name| (name.into(), String::new()));
        let lesson = Lesson {
            name: "sum".into(),
            summary: String::new(),
            variants: variants.into(),
        };
        let figures = json!({ "device": "GPU", "results": rows }).to_string();
        let table = with_times(&lesson, None, &figures, "docs/lessons/sum.md").unwrap();
        assert!(
            table.contains("| 1.0\u{a0}µs to 3.0\u{a0}µs | – |\n| `fast` |  | 2.0\u{a0}µs |"),
            "{table}"
        );
    }

    #[test]
    fn a_lesson_that_was_not_timed_has_no_figures() {
        let table = ladder("Test GPU", Some("odd"), &[]).unwrap();
        assert_eq!(table, "| variant | idea |\n|---|---|\n| `slow` | a \\| b |");
    }

    #[test]
    fn figures_that_would_mislead_are_refused() {
        let right = row("even", 1, "slow", "rust", 1.0);
        let mut wrong = right.clone();
        wrong["ok"] = false.into();
        for (device, case, row, cause) in [
            ("emulator", None, right.clone(), "emulator's times"),
            ("Test GPU", Some("odd"), right, "no case `odd`"),
            ("Test GPU", None, wrong, "wrong result"),
            (
                "Test GPU",
                None,
                row("even", 1, "gone", "c", 1.0),
                "no longer a variant",
            ),
        ] {
            assert!(
                ladder(device, case, &[row])
                    .unwrap_err()
                    .to_string()
                    .contains(cause)
            );
        }
    }
}
