//! The record of a trace. `tests/browser` tries its page.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Desk, Finished};
use crate::kernels::marked_line;

/// The record that a command has written, beside a page that is not too large.
#[track_caller]
fn record_of(desk: &Desk, finished: Finished) -> Value {
    let document: Value = serde_json::from_str(&finished.stdout).expect(&finished.stderr);
    let [page, record] = [0, 1].map(|at| desk.path(document["files"][at].as_str().unwrap()));
    assert_eq!(page.extension().unwrap(), "html");
    assert!(fs::metadata(page).unwrap().len() < 2_000_000);
    serde_json::from_slice(&fs::read(record).unwrap()).unwrap()
}

fn traced(module: &str, launch: &str) -> Value {
    let desk = Desk::new();
    let finished = desk.launch_anywhere("c", module, &format!("{launch} --trace --json"));
    record_of(&desk, finished)
}

fn all(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn accesses(record: &Value) -> Vec<&Value> {
    all(&record["steps"])
        .flat_map(|step| all(&step["accesses"]))
        .collect()
}

/// The step of each thread of the first finding.
fn blamed(record: &Value) -> Vec<&Value> {
    let threads = all(&record["findings"][0]["threads"]);
    threads
        .map(|thread| &record["steps"][thread["step"].as_u64().unwrap() as usize])
        .collect()
}

#[test]
fn each_lane_of_an_atomic_has_its_own_before_and_after() {
    let record = traced(
        "mistakes",
        "count_into_bins --block 6 --arg u32[]=10,20,30,40",
    );
    let expected = json!({
        "buffer": 0, "kind": "atomic", "lanes": 0b11_1111, "cells": [0, 1, 2, 3, 0, 1], "width": 1,
        "before": [10, 20, 30, 40, 11, 21], "values": [11, 21, 31, 41, 12, 22], "collisions": 2,
    });
    assert_eq!(accesses(&record), [&expected]);
    assert_eq!(record["buffers"][0]["name"], "bins");
    assert_eq!(record["buffers"][0]["initial"], json!([10, 20, 30, 40]));
    assert_eq!(
        (&record["version"], &record["left_out"]),
        (&json!(1), &json!([]))
    );
}

#[test]
fn one_block_of_a_large_grid_is_recorded_and_all_of_them_run() {
    let desk = Desk::new();
    let launch = "add --grid 1000 --block 8 --arg f32[8000]=0.5 --arg u64=8000 --arg f32=2 --trace-block 700 --json";
    let finished = desk.launch_anywhere("rust", "arguments", launch);
    let document: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!(document["buffers"], json!([vec![2.5; 8000]]));

    let record = record_of(&desk, finished);
    let [load, store] = accesses(&record)[..] else {
        panic!("{record}")
    };
    assert_eq!(load["cells"], json!(Vec::from_iter(5600..5608)));
    assert_eq!(
        (&load["values"], &store["values"]),
        (&json!(vec![0.5; 8]), &json!(vec![2.5; 8]))
    );
    assert_eq!(record["checked"], false);
    assert!(
        record["left_out"]
            .to_string()
            .contains("1,000 blocks, 1 is recorded")
    );
}

#[test]
fn a_race_in_a_loop_has_two_steps_with_no_barrier_between_them() {
    for amount in ["", "--trace-steps 2"] {
        let launch =
            format!("refill_without_barrier --block 64 --arg u32[64] --arg u32=3 {amount}");
        let record = traced("mistakes", &launch);
        let [later, earlier] = blamed(&record)[..] else {
            panic!("{record}")
        };
        let mut lines = [later, earlier].map(|step| step["line"].as_u64().unwrap() as usize);
        lines.sort();
        assert_eq!(
            lines,
            ["refill", "read-tile"].map(|mark| marked_line("c", "mistakes", mark))
        );
        assert_eq!(
            (&later["barriers"], &earlier["barriers"]),
            (&json!(1), &json!(1))
        );
        assert_eq!(later["isolated"] == true, !amount.is_empty());
    }
}

#[test]
fn a_fault_in_the_last_block_is_recorded_up_to_the_lane_at_fault() {
    let record = traced(
        "mistakes",
        "guard_too_wide --grid 100 --block 4 --arg u32[398] --arg u32=398",
    );
    let step = blamed(&record)[0];
    let block = &record["blocks"][step["block"].as_u64().unwrap() as usize];
    assert_eq!(block["index"], json!([99, 0, 0]));
    // The second run starts from the memory that the first found.
    assert_eq!(step["accesses"][0]["cells"], json!([396, 397]));
    assert_eq!(step["accesses"][0]["before"], json!([null, null]));
}

#[test]
fn an_endless_kernel_fills_the_record_and_no_more() {
    let launch = "step_over_the_end --block 32 --arg u32[]=0 --budget block_instructions=100000";
    let record = traced("mistakes", launch);
    assert_eq!(record["findings"][0]["kind"], "hang");
    assert!(
        record["left_out"][0]
            .as_str()
            .unwrap()
            .contains("room for 2,500 steps")
    );
}

#[test]
fn a_later_launch_has_the_names_that_it_was_given() {
    let desk = Desk::new();
    let buffers = |launch: u32| {
        let record = record_of(
            &desk,
            desk.exactly(&format!(
                "trace thrust --variant reduce --trace-launch {launch} --json"
            )),
        );
        assert_eq!(record["launch"], launch);
        assert_ne!(record["buffers"][0]["name"], record["buffers"][1]["name"]);
        record["buffers"].clone()
    };
    assert_eq!(buffers(1)[0]["initial"], json!(Vec::from_iter(1..=10)));
    assert_eq!(buffers(2)[0]["initial"], json!([55]));
}

#[test]
fn what_cannot_be_traced_is_refused() {
    for (arguments, cause) in [
        ("", "takes one lesson"),
        ("dot reduce", "takes one lesson"),
        ("devices", "devices launches no kernel"),
        ("dot --device 0", "tracing needs the emulator"),
        ("dot --case nothing", "it has ramp"),
        ("dot --variant shuffle --block 8", "is skipped"),
        ("dot --trace-block 0,1", "no block 0,1,0"),
        ("dot --trace-block first", "such as 3 or 2,1"),
        ("dot --trace-launch 2", "no launch 2"),
        ("dot --trace-steps 0", "--trace-steps"),
    ] {
        Desk::new()
            .exactly(&format!("trace {arguments}"))
            .assert_refused(cause);
    }
}

#[test]
#[ignore = "runs every variant"]
fn every_variant_that_launches_a_kernel_has_a_small_trace() {
    let desk = Desk::new();
    for lesson in all(&desk.exactly("list --json").json()["lessons"]) {
        for variant in all(&lesson["variants"]) {
            let [lesson, variant] = [lesson, variant].map(|one| one["name"].as_str().unwrap());
            for language in ["rust", "c"] {
                let arguments =
                    format!("trace {lesson} --variant {variant} --language {language} --json");
                let finished = desk.exactly(&arguments);
                if !["launches no kernel", "only as the program"]
                    .iter()
                    .any(|why| finished.stderr.contains(why))
                {
                    assert_eq!(finished.status, Some(0), "{arguments}: {}", finished.stderr);
                    assert!(
                        record_of(&desk, finished)["steps"][0].is_object(),
                        "{arguments}"
                    );
                }
            }
        }
    }
}
