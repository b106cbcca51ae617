//! `bench`'s reports, as text and as Markdown.

use super::cases::{cases, twins};
use super::charts::{chart_name, charts};
use super::times::Bars;
use super::{columns, duration, grouped, text};
use warpwise_harness::files::Language;
use warpwise_harness::lab::{Report, Row};

/// Shorter times say more about starting a kernel than about its code.
const LONG_MICROS: f64 = 50.0;
const HEADER: [&str; 8] = [
    "case",
    "size",
    "variant",
    "Rust",
    "C or library",
    "Rust/C",
    "× top rung",
    "",
];
const LEGEND: &str = "Each time is a median, with half its interquartile range. \
    \"× top rung\" is the time in C or the library, over that of the last variant in Rust.";

fn ratio(over: Option<&Row>, under: Option<&Row>) -> Option<f64> {
    Some(over?.micros()? / under?.micros()?)
}

fn rust_over_c(rust: Option<&Row>, c: Option<&Row>) -> Option<f64> {
    rust?.over_twin(c?)
}

fn table(report: &Report) -> Vec<[String; 8]> {
    let time = |row: Option<&Row>| {
        let (micros, spread) = row?.micros().zip(row?.spread())?;
        Some(format!(
            "{} ±{:.1}%",
            duration(micros),
            50.0 * spread / micros
        ))
    };
    let decimal = |ratio: Option<f64>| ratio.map(|ratio| format!("{ratio:.2}")).unwrap_or_default();
    let mut table = vec![HEADER.map(String::from)];
    for case in cases(report) {
        let top_rung = case.iter().rfind(|row| row.language == Language::Rust);
        let mut heading = [case[0].case.clone(), grouped(case[0].size)];
        for (row, [rust, other]) in twins(case) {
            let [name, size] = std::mem::take(&mut heading);
            let verdict = match [rust, other].into_iter().flatten().any(Row::is_wrong) {
                true => "WRONG",
                false if row.broken_on_purpose => "broken on purpose",
                false => "",
            };
            let [rust_time, other_time] = [rust, other].map(|row| time(row).unwrap_or_default());
            let [to_c, to_top] = [rust_over_c(rust, other), ratio(other, top_rung)].map(decimal);
            table.push([
                name,
                size,
                row.variant.into(),
                rust_time,
                other_time,
                to_c,
                to_top,
                verdict.into(),
            ]);
        }
    }
    table
}

pub fn lesson(report: &Report) -> String {
    format!(
        "{}\n{}\n{}",
        text::heading(report),
        columns(table(report)),
        text::written(&report.files)
    )
}

pub fn summary(reports: &[Report], setting: &str) -> String {
    format!(
        "{}\n{LEGEND}\nMeasured on {setting}.",
        rust_against_c(reports)
    )
}

fn rust_against_c(reports: &[Report]) -> String {
    let mut ratios = Vec::new();
    for report in reports {
        for (row, [rust, c]) in cases(report).flat_map(twins) {
            if let Some(ratio) =
                rust_over_c(rust, c).filter(|_| c.and_then(Row::micros) > Some(LONG_MICROS))
            {
                ratios.push((ratio, format!("{} {}", report.lesson, row.variant)));
            }
        }
    }
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (Some((least, best)), Some((most, worst))) = (ratios.first(), ratios.last()) else {
        return format!("No variant took over {LONG_MICROS} µs in both languages.");
    };
    let mean =
        (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    format!(
        "Rust's time over C's, for the {} pairs above {LONG_MICROS} µs: geometric mean {mean:.3}, \
         from {least:.2} ({best}) to {most:.2} ({worst}).",
        ratios.len()
    )
}

pub fn markdown(reports: &[Report], setting: &str) -> String {
    let mut page = format!(
        "# Measured times\n\nWritten by `warpwise bench`, on {setting}.\n\n{}\n\n{LEGEND}\n",
        rust_against_c(reports)
    );
    for report in reports {
        page += &format!("\n## {}\n\n", report.lesson);
        let charts: Vec<Bars> = charts(report);
        let shown = |bars: &Bars| format!("![The times of {}]({})\n", bars.title, chart_name(bars));
        page.extend(charts.first().map(|headline: &Bars| shown(headline) + "\n"));
        for (number, row) in table(report).iter().enumerate() {
            page += &format!("| {} |\n", row.join(" | "));
            if number == 0 {
                page += &format!("|{}\n", "---|".repeat(row.len()));
            }
        }
        for bars in charts.iter().skip(1) {
            page += &format!("\n### {}\n\n{}", bars.name, shown(bars));
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::super::cases::samples::{report, row};
    use super::*;

    #[test]
    fn times_of_copies_do_not_compare_the_languages() {
        let report = report(vec![
            row("kernel", Language::Rust, 90.0),
            row("kernel", Language::C, 100.0),
            row("copies", Language::Rust, 200.0),
            row("copies", Language::C, 100.0),
        ]);
        let ratios: Vec<_> = table(&report)
            .into_iter()
            .map(|row| row[5].clone())
            .collect();
        assert_eq!(ratios, ["Rust/C", "0.90", ""]);
        assert!(rust_against_c(&[report]).contains("1 pairs above 50 µs: geometric mean 0.900"));
    }
}
