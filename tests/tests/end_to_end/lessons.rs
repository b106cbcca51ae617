//! The default run: every lesson on its own cases.

use std::sync::LazyLock;

use serde_json::Value;

use crate::harness::{DEVICE, Desk, is_checked};

static DEFAULT_RUN: LazyLock<Value> = LazyLock::new(|| Desk::new().run("--json").json());

fn rows(lesson: &str) -> impl Iterator<Item = &'static Value> {
    DEFAULT_RUN["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(move |row| row["lesson"] == lesson)
}

#[track_caller]
fn values(lesson: &str, field: &str, wanted: &str) -> Vec<f64> {
    let rows = rows(lesson).filter(|row| row[field] == wanted && is_checked(row));
    let values: Vec<_> = rows.map(|row| row["value"].as_f64().unwrap()).collect();
    assert!(!values.is_empty(), "{lesson} has no {field} {wanted}");
    values
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "slow: `.ci/run` asks for it")]
fn every_variant_runs_in_both_languages() {
    for lesson in Desk::new().exactly("list --json").json()["lessons"]
        .as_array()
        .unwrap()
    {
        let name = lesson["name"].as_str().unwrap();
        for variant in lesson["variants"].as_array().unwrap() {
            let ran = |language| {
                rows(name).any(|row| {
                    row["variant"] == *variant
                        && row["language"] == language
                        && row["skipped"].is_null()
                })
            };
            let c_is_only_a_program = matches!(name, "devices" | "thrust") || variant == "cpu";
            assert!(
                ran("rust") && ran("c") != c_is_only_a_program,
                "{name} {variant}"
            );
        }
        assert!(
            rows(name).all(|row| row["ok"] == true || row["broken_on_purpose"] == true),
            "{name}"
        );
    }
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "slow: `.ci/run` asks for it")]
fn the_classic_cases_give_their_known_results() {
    let known = [
        ("hello", "2+7", 9.0, 0.0),
        ("hello", "10+20", 30.0, 0.0),
        ("hello", "ones", 16.0, 0.0),
        ("dot", "counting", 10_100.0, 0.0),
        ("dot", "ramp", 25_723_564_731_392.0, 5e7),
        ("pi", "midpoint", std::f64::consts::PI, 1e-9),
        ("pitch", "120x10", 512.0, 0.0),
    ];
    for (lesson, case, expected, bound) in known {
        for value in values(lesson, "case", case) {
            assert!(
                (value - expected).abs() <= bound,
                "{lesson} {case}: {value}"
            );
        }
    }
    assert_eq!(values("thrust", "variant", "reduce"), [55.0]);
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "slow: `.ci/run` asks for it")]
fn the_racy_histogram_loses_counts_and_the_others_do_not() {
    for row in rows("histogram").filter(|row| row["skipped"].is_null()) {
        let counted: u64 = row["value"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(Value::as_u64)
            .sum();
        assert_eq!(row["size"], 100 << 20);
        assert_eq!(
            counted < 100 << 20,
            row["variant"] == "racy",
            "{}",
            row["variant"]
        );
        assert_eq!(row["ok"] == false, row["broken_on_purpose"] == true);
    }
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "slow: `.ci/run` asks for it")]
fn a_case_that_is_cut_down_says_so() {
    let notes = DEFAULT_RUN["notes"].as_array().unwrap();
    let cut = notes
        .iter()
        .filter(|note| note["message"].as_str().unwrap().contains("Cut down"));
    let cut: Vec<_> = cut.map(|note| &note["lesson"]).collect();
    assert_eq!(
        cut,
        if DEVICE == "emulator" {
            &[
                "vector-add",
                "heat",
                "matmul",
                "tensor-cores",
                "scan",
                "compact",
                "sort",
                "softmax",
                "occupancy",
            ][..]
        } else {
            &[]
        }
    );
}

#[test]
fn thread_ids_finds_element_nine() {
    let text = Desk::new().run("thread-ids").text();
    assert!(
        text.contains("block (1,0), thread (0,1) is element 9"),
        "{text}"
    );
}

#[test]
fn the_emulator_has_two_unlike_devices_and_a_reset_disturbs_nothing() {
    let text = Desk::new()
        .exactly("run --device emulator dot devices hello")
        .text();
    assert!(
        text.contains("device 0 for capability 7.5 or more; 1 for 8.7"),
        "{text}"
    );
    assert!(text.contains("with its own memory") && text.contains("with the host's memory"));
    assert!(text.contains("64 MiB came free") && text.contains("Hello from thread 4"));
}

#[test]
fn the_users_own_numbers_are_used() {
    let desk = Desk::new()
        .with("pairs", "Title\r\nA;B\r\n1,5;2\r\n3;4\r\n")
        .with("row", "1 2 3.5");
    desk.assert_all("dot --input pairs", 15);
    desk.assert_all("reduce --input row", 6.5);
    desk.assert_all("thrust --input row --variant reduce", 6.5);
    assert!(
        desk.run("vector-add --input pairs")
            .text()
            .contains("[3.5, 7.0]")
    );
}

#[test]
fn heat_is_right_with_each_height_of_tile() {
    for threads in [512, 640, 768] {
        let shape = format!("--width 119 --height 67 --block {threads}");
        let text = (Desk::new().exactly(&format!("check heat --variant tuned {shape}"))).text();
        assert!(!text.contains("skipped"), "{text}");
    }
}
