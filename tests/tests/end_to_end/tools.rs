//! `check` and `profile` on the lessons.

use std::collections::BTreeMap;
use std::{env, fs};

use serde_json::Value;

use crate::harness::{Desk, repo};

pub fn profile(arguments: &str) -> Vec<Value> {
    let document = Desk::new()
        .exactly(&format!("profile --json {arguments}"))
        .json();
    document["results"].as_array().unwrap().clone()
}

/// A counter of one variant, in Rust and in C.
pub fn count(results: &[Value], variant: &str, counter: &str) -> [u64; 2] {
    let rows = results.iter().filter(|row| row["variant"] == variant);
    let counts = rows.map(|row| row["counters"][counter].as_u64().unwrap());
    counts.collect::<Vec<_>>().try_into().unwrap()
}

#[test]
fn check_finds_only_what_is_broken_on_purpose() {
    let desk = Desk::new();
    let document = desk.exactly("check --json").json();
    let results = document["results"].as_array().unwrap();
    assert!(results.len() > 100);
    for row in results {
        let findings = row["findings"].as_array().unwrap();
        assert_eq!(!findings.is_empty(), row["broken_on_purpose"], "{row}");
        assert_eq!(findings.is_empty(), row["ok"], "{row}");
        assert!(findings.iter().all(|finding| finding["kind"] == "race"));
    }
    assert!(!desk.path("out").exists(), "the pictures of `run` are safe");
}

#[test]
fn check_shows_a_lessons_source_outside_the_checkout() {
    let text = Desk::new().exactly("check histogram --size 2000").text();
    for expected in [
        "warning[race]",
        "--> kernels-gpu/src/histogram.rs:",
        "--> originals/histogram.cu:",
        "of block 0 writes",
        "`bins[",
        "no mistakes but those made on purpose",
    ] {
        assert!(text.contains(expected), "no {expected:?} in\n{text}");
    }
}

#[test]
fn the_report_is_the_same_each_time() {
    for command in ["check", "profile"] {
        let report = || {
            Desk::new()
                .exactly(&format!("{command} histogram reduce --size 9000 --json"))
                .text()
        };
        assert_eq!(report(), report());
    }
}

#[test]
fn tools_and_budgets_need_the_emulator() {
    for command in ["check", "profile", "run --budget stack_bytes=9"] {
        Desk::new()
            .exactly(&format!("{command} --device 0"))
            .assert_refused("needs the emulator");
    }
    Desk::new()
        .exactly("check --budget patience=9")
        .assert_refused("block_instructions");
}

#[test]
fn a_fault_in_a_run_is_shown_as_a_finding() {
    let run = Desk::new().exactly("run hello --language rust --budget block_instructions=100000");
    assert_eq!(run.status, Some(1));
    for expected in [
        "error[hang]",
        "--> kernels-gpu/src/hello.rs:",
        "--budget block_instructions=N",
    ] {
        assert!(run.stderr.contains(expected), "no {expected:?} in {run:?}");
    }
}

#[test]
fn tiling_saves_sectors_and_padding_saves_conflicts() {
    let results = profile("transpose --width 64 --height 96");
    let (elements, warps) = (64 * 96, 64 * 96 / 32);
    for (variant, stores, conflicts) in [
        ("naive", elements, 0),
        ("tiled", elements / 8, 31 * warps),
        ("padded", elements / 8, 0),
    ] {
        assert_eq!(
            count(&results, variant, "global_load_sectors"),
            [elements / 8; 2]
        );
        assert_eq!(
            count(&results, variant, "global_store_sectors"),
            [stores; 2]
        );
        assert_eq!(
            count(&results, variant, "shared_bank_conflicts"),
            [conflicts; 2]
        );
    }
}

#[test]
fn the_reduction_loses_its_divergence_and_then_its_conflicts() {
    let results = profile("reduce --size 4096");
    let [scattered, packed] =
        ["interleaved", "strided"].map(|variant| count(&results, variant, "divergent_branches"));
    assert!((0..2).all(|language| scattered[language] > 5 * packed[language]));
    assert!(
        count(&results, "strided", "shared_bank_conflicts")
            .iter()
            .all(|&count| count > 0)
    );
    assert_eq!(
        count(&results, "sequential", "shared_bank_conflicts"),
        [0, 0]
    );
}

#[test]
fn counters_for_each_lane_end_the_histograms_collisions() {
    let desk = Desk::new().with("alike", [7; 1 << 14]);
    let document = desk
        .exactly("profile histogram --input alike --json")
        .json();
    let results = document["results"].as_array().unwrap();
    for variant in ["global", "shared"] {
        assert_eq!(
            count(results, variant, "atomic_collisions"),
            [(1 << 14) / 32 * 31; 2]
        );
    }
    assert_eq!(count(results, "tuned", "atomic_collisions"), [0, 0]);
}

#[test]
fn profile_names_the_costly_line_and_draws_its_waste() {
    let orange_pixels = |variant: &str| {
        let desk = Desk::new();
        let text = desk
            .exactly(&format!("profile transpose --variant {variant}"))
            .text();
        assert_eq!(
            text.contains("65,536 sectors written (8.0x)"),
            variant == "naive",
            "{text}"
        );
        assert!(
            text.contains("kernels-gpu/src/transpose.rs:") && text.contains("not times"),
            "{text}"
        );
        let picture = desk.picture("transpose-profile.png");
        picture
            .pixels()
            .filter(|pixel| pixel.0 == [225, 110, 25])
            .count()
    };
    assert!(orange_pixels("naive") > 0 && orange_pixels("tiled") > 0);
    assert_eq!(orange_pixels("padded"), 0);
}

/// A check that creeps into a loop can be counted without a GPU. The file has the counts of the PTX
/// that was last timed on one. A kernel that outgrows its count must be timed again, and then
/// `BLESS=1` records it.
#[test]
fn no_timed_kernel_costs_more_than_when_it_was_timed_or_reaches_more_memory_than_its_twin() {
    let timed = "vector-add dot reduce pi histogram transpose convolution ray-tracer heat adder \
        matmul tensor-cores scan compact sort softmax occupancy";
    let mut counts = BTreeMap::new();
    for twins in timed
        .split(' ')
        .flat_map(profile)
        .collect::<Vec<_>>()
        .chunks(2)
    {
        let name = ["lesson", "variant", "case", "size"].map(|field| twins[0][field].to_string());
        let name = name.join(" ").replace('"', "");
        if twins.iter().any(|row| !row["skipped"].is_null()) || twins[0]["size"].as_u64() < Some(20)
        {
            continue;
        }
        let both = |counter| count(twins, twins[0]["variant"].as_str().unwrap(), counter);
        for counter in [
            "global_load_sectors",
            "global_store_sectors",
            "shared_bank_conflicts",
        ] {
            assert!(
                both(counter).is_sorted(),
                "{name}: {counter} {:?}",
                both(counter)
            );
        }
        counts.insert(name, both("warp_instructions")[0]);
    }

    let file = repo().join("tests/fixtures/instructions.json");
    if env::var_os("BLESS").is_some() {
        fs::write(&file, serde_json::to_string_pretty(&counts).unwrap() + "\n").unwrap();
    }
    let recorded: BTreeMap<String, u64> = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert!(counts.keys().eq(recorded.keys()), "{counts:#?}");
    for (name, count) in counts {
        assert!(
            100 * count <= 102 * recorded[&name],
            "{name}: {count}, and it was {}",
            recorded[&name]
        );
    }
}

#[test]
fn each_tuned_kernel_keeps_its_gain_in_both_languages() {
    let gains = [
        ("vector-add --size 65536", "thread-per-element", 1.2),
        ("dot --size 1048576", "shuffle", 2.0),
        ("reduce --size 1048576", "shuffle", 3.0),
        ("histogram --size 4194304", "shared", 1.3),
        ("ray-tracer --size 200", "constant", 4.0),
        ("heat --width 116 --height 108", "texture", 2.0),
    ];
    for (arguments, rung_below, gain) in gains {
        let [below, tuned] = [rung_below, "tuned"]
            .map(|variant| profile(&format!("{arguments} --variant {variant}")));
        let fewer = count(&below, rung_below, "warp_instructions")
            .into_iter()
            .zip(count(&tuned, "tuned", "warp_instructions"));
        for (below, tuned) in fewer {
            assert!(
                below as f64 > gain * tuned as f64,
                "{arguments}: {below} against {tuned}"
            );
        }
        assert_eq!(
            count(&tuned, "tuned", "shared_bank_conflicts"),
            [0, 0],
            "{arguments}"
        );
    }
}
