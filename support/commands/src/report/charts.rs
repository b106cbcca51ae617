//! Which of `bench`'s times go together in a chart.

use warpwise_harness::lab::{Report, Row};

use super::cases::{Twins, cases, twins};
use super::grouped;
use super::times::{Bar, Bars};

pub fn chart_name(bars: &Bars) -> String {
    // In a link, `%` would start an escape.
    format!("bench-{}.png", bars.name.replace(' ', "-").replace('%', ""))
}

/// If all cases have one size and none has two variants, each variant's cases are a chart.
/// Otherwise each chart is one case.
pub fn charts(report: &Report) -> Vec<Bars> {
    let is_sweeps: bool = cases(report)
        .all(|case: &[Row]| twins(case).count() < 2 && case[0].size == report.rows[0].size);
    if is_sweeps {
        charts_of_variants(report)
    } else {
        charts_of_cases(report)
    }
}

/// The first chart is the lesson's headline.
fn name_of(report: &Report, number: usize, subject: &str) -> String {
    match number {
        0 => report.lesson.to_owned(),
        _ => format!("{} {subject}", report.lesson),
    }
}

fn title_of(report: &Report, subject: &str, size: usize) -> String {
    format!("{}: {subject}, size {}", report.lesson, grouped(size))
}

fn bar(row: Option<&Row>) -> Bar {
    Some((row?.language, row?.micros()?))
}

fn charts_of_variants(report: &Report) -> Vec<Bars> {
    let timed: Vec<Twins> = cases(report).flat_map(twins).collect();
    let chart = |(number, sweep): (usize, &[Twins])| Bars {
        name: name_of(report, number, sweep[0].0.variant),
        title: title_of(report, sweep[0].0.variant, sweep[0].0.size),
        groups: (sweep.iter())
            .map(|(row, pair): &Twins| (row.case.clone(), pair.map(bar)))
            .collect(),
    };
    (timed.chunk_by(|a: &Twins, b: &Twins| a.0.variant == b.0.variant))
        .enumerate()
        .map(chart)
        .collect()
}

/// The first case of the largest size, and each other that compares variants. If that size leaves out
/// slow rungs, there is also the largest that has them all.
fn charts_of_cases(report: &Report) -> Vec<Bars> {
    let largest: Option<usize> = report.rows.iter().map(|row: &Row| row.size).max();
    let chart = |(number, case): (usize, &[Row])| Bars {
        name: name_of(report, number, &case[0].case),
        title: title_of(report, &case[0].case, case[0].size),
        groups: (twins(case))
            .map(|(row, pair): Twins| (row.variant.to_owned(), pair.map(bar)))
            .collect(),
    };
    let fullest: Option<&[Row]> =
        cases(report).max_by_key(|case: &&[Row]| (twins(case).count(), case[0].size));
    (cases(report))
        .filter(|case: &&[Row]| Some(case[0].size) == largest && twins(case).next().is_some())
        .chain(fullest.filter(|case: &&[Row]| Some(case[0].size) < largest))
        .enumerate()
        .filter(|&(number, case): &(usize, &[Row])| number == 0 || twins(case).count() > 1)
        .map(chart)
        .collect()
}

#[cfg(test)]
mod tests {
    use warpwise_harness::files::Language;

    use super::super::cases::samples::{report, row};
    use super::*;

    #[test]
    fn a_rung_that_the_largest_size_leaves_out_still_gets_a_chart() {
        let at = |case: &str, size, variant| Row {
            case: case.into(),
            size,
            ..row(variant, Language::Rust, 1.0)
        };
        let report = report(vec![
            at("small", 1, "slow"),
            at("small", 1, "fast"),
            at("keep 1%", 2, "slow"),
            at("keep 1%", 2, "fast"),
            at("large", 3, "fast"),
        ]);
        let names: Vec<_> = charts(&report).iter().map(chart_name).collect();
        assert_eq!(names, ["bench-sum.png", "bench-sum-keep-1.png"]);
    }

    #[test]
    fn variants_with_cases_of_their_own_get_a_chart_each() {
        let at = |case: &str, variant| Row {
            case: case.into(),
            ..row(variant, Language::Rust, 1.0)
        };
        let rows = [
            ("32", "threads"),
            ("64", "threads"),
            ("1", "loads"),
            ("2", "loads"),
        ];
        let charts = charts(&report(
            rows.map(|(case, variant)| at(case, variant)).into(),
        ));
        let names: Vec<_> = charts.iter().map(chart_name).collect();
        assert_eq!(names, ["bench-sum.png", "bench-sum-loads.png"]);
        assert!(
            charts[0]
                .groups
                .iter()
                .map(|(case, _)| case)
                .eq(["32", "64"])
        );
    }
}
