//! The other lessons' places on the roofline, from the times that `bench` recorded for the book.

use anyhow::{Context, Result};
use serde_json::Value;

use super::roofline::{Recording, Spot};

const RESULTS: &str = include_str!("../../../../docs/results/bench.json");

/// A lesson's variant in Rust, with the operations that one element needs and the fewest bytes.
struct Work {
    lesson: &'static str,
    variant: &'static str,
    /// Empty for the first that was timed.
    case: &'static str,
    operations: f64,
    /// Given the number of elements.
    bytes: fn(f64) -> f64,
}

/// A product's elements are its multiplications: `bench` times squares, so that is a side cubed.
/// It must move three matrices. Lessons that do next to no arithmetic have no place here.
const WORK: &[Work] = &[
    work("vector-add", "tuned", "", 1.0, |_: f64| 12.0),
    work("dot", "tuned", "", 2.0, |_: f64| 8.0),
    work("reduce", "tuned", "", 1.0, |_: f64| 4.0),
    work("reduce", "sequential", "", 1.0, |_: f64| 4.0),
    work("convolution", "tiled", "3x3", 18.0, |_: f64| 8.0),
    work("convolution", "tiled", "5x5", 50.0, |_: f64| 8.0),
    work("matmul", "naive", "", 2.0, |n: f64| 12.0 / n.cbrt()),
    work("matmul", "tiled", "", 2.0, |n: f64| 12.0 / n.cbrt()),
    work("matmul", "tuned", "", 2.0, |n: f64| 12.0 / n.cbrt()),
    work("tensor-cores", "tuned", "", 2.0, |n: f64| 8.0 / n.cbrt()),
    work("scan", "tuned", "", 1.0, |_: f64| 8.0),
    // A maximum, a subtraction, an `exp`, an addition and a multiplication.
    work("softmax", "tuned", "", 5.0, |_: f64| 8.0),
];

const fn work(
    lesson: &'static str,
    variant: &'static str,
    case: &'static str,
    operations: f64,
    bytes: fn(f64) -> f64,
) -> Work {
    Work {
        lesson,
        variant,
        case,
        operations,
        bytes,
    }
}

pub fn read() -> Result<Recording> {
    parse(RESULTS).context("cannot read docs/results/bench.json")
}

/// What was not timed is left out.
fn parse(json: &str) -> Result<Recording> {
    let document: Value = serde_json::from_str(json)?;
    let rows: &[Value] = document["results"]
        .as_array()
        .context("it has no `results`")?;
    // The largest size that was timed, and its elements a microsecond.
    let timed = |lesson: &str, variant: &str, case: &str| -> Option<(f64, f64)> {
        let fits = |row: &&Value| {
            (row["lesson"] == lesson && row["variant"] == variant && row["language"] != "c")
                && (case.is_empty() || row["case"] == case)
                && (row["ok"] == true && row["micros"].is_number())
        };
        let row: &Value = rows
            .iter()
            .filter(fits)
            .rev()
            .max_by_key(|row: &&Value| row["size"].as_u64())?;
        let size: f64 = row["size"].as_f64()?;
        Some((size, size / row["micros"].as_f64()?))
    };

    let lessons = WORK.iter().filter_map(|work: &Work| {
        let name: String = format!("{} {} {}", work.lesson, work.variant, work.case);
        let (size, pace): (f64, f64) = timed(work.lesson, work.variant, work.case)?;
        Some((
            name.trim_end().to_owned(),
            Spot::new(work.operations, (work.bytes)(size), pace),
        ))
    });
    let sweep =
        super::sweeps()
            .into_iter()
            .filter_map(|(_, case, point): (&str, String, super::Point)| {
                Some(Spot::new(
                    point.operations(),
                    4.0,
                    timed("occupancy", "arithmetic", &case)?.1,
                ))
            });
    Ok(Recording {
        device: document["device"]
            .as_str()
            .context("it has no `device`")?
            .to_owned(),
        bytes_a_second: timed("reduce", "read", "").map(|(_, pace): (f64, f64)| 4e6 * pace),
        lessons: lessons.collect(),
        sweep: sweep.collect(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_spot_is_rusts_at_the_largest_size() {
        let rows = [
            ("dot", "tuned", "ramp", "rust", 10, 1.0),
            ("dot", "tuned", "ramp", "c", 1000, 1.0),
            ("dot", "tuned", "ramp", "rust", 1000, 4.0),
            ("reduce", "read", "random", "library", 1000, 2.0),
            ("occupancy", "arithmetic", "degree-4", "rust", 1000, 3.0),
        ];
        let results = rows.map(|(lesson, variant, case, language, size, micros)| {
            json!({ "lesson": lesson, "variant": variant, "case": case, "language": language,
                    "size": size, "micros": micros, "ok": true })
        });
        let recording = parse(&json!({ "device": "GPU", "results": results }).to_string()).unwrap();
        let place = |spot: Spot| (spot.a_byte, spot.a_second.round());
        assert_eq!(recording.bytes_a_second, Some(2e9));
        assert_eq!((recording.lessons.len(), recording.sweep.len()), (1, 1));
        assert_eq!(place(recording.lessons[0].1), (0.25, 5e8));
        assert_eq!(place(recording.sweep[0]), (2.25, 3e9));
    }

    #[test]
    fn a_products_intensity_grows_with_the_side_that_was_timed() {
        let row = |side: u64, micros: Option<f64>| {
            json!({ "lesson": "matmul", "variant": "naive", "language": "rust",
                    "size": side.pow(3), "micros": micros, "ok": true })
        };
        let results = [row(600, Some(432.0)), row(1200, None)];
        let recording = parse(&json!({ "device": "GPU", "results": results }).to_string()).unwrap();
        let spot = recording.lessons[0].1;
        assert_eq!((spot.a_byte.round(), spot.a_second), (100.0, 1e12));
    }
}
