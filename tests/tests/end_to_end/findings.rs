//! The mistakes that learners make are named in both languages, and correct code is left alone.

use serde_json::{Value, json};

use crate::harness::Desk;
use crate::kernels::{LANGUAGES, marked_line};

/// A thread's part in a finding: the mark on its line, its block and its number.
type Part = (&'static str, u32, u32);

/// Asserts the one finding of each language. `element` is such as `cells[3]`, or empty.
#[track_caller]
fn assert_found(launch: &str, kind: &str, element: &str, parts: &[Part]) {
    for language in LANGUAGES {
        let launch = format!("{launch} --check --json");
        let findings = Desk::new()
            .launch_anywhere(language, "mistakes", &launch)
            .findings();
        let [finding] = &findings[..] else {
            panic!("{language}: {findings:#?}");
        };
        let part = |part: &Value| json!([part["line"], part["block"][0], part["thread"][0]]);
        let found: Value = finding["threads"]
            .as_array()
            .unwrap()
            .iter()
            .map(part)
            .collect();
        let expected = parts.iter().map(|&(mark, block, thread)| {
            json!([marked_line(language, "mistakes", mark), block, thread])
        });
        let buffer = finding["buffer"].as_str();
        let found_element = buffer.map(|name| format!("{name}[{}]", finding["index"]));

        assert_eq!(finding["kind"], kind, "{language}: {finding}");
        assert_eq!(found, expected.collect::<Value>(), "{language}: {finding}");
        // C's `assert` knows no element.
        let element = if (language, kind) == ("c", "trap") {
            ""
        } else {
            element
        };
        assert_eq!(
            found_element.unwrap_or_default(),
            element,
            "{language}: {finding}"
        );
    }
}

#[test]
fn reading_a_neighbours_cell_with_no_barrier() {
    let launch = "neighbour_without_barrier --block 64 --arg u32[64]";
    assert_found(
        launch,
        "race",
        "cells[32]",
        &[("write-own", 0, 32), ("read-neighbour", 0, 0)],
    );
}

#[test]
fn refilling_a_tile_with_no_barrier_after_the_reads() {
    let launch = "refill_without_barrier --block 64 --arg u32[64] --arg u32=2";
    assert_found(
        launch,
        "race",
        "tile[31]",
        &[("read-tile", 0, 32), ("refill", 0, 31)],
    );
}

#[test]
fn trusting_a_warp_to_run_in_step() {
    let launch = "warp_in_step --block 32 --arg u32[1]";
    assert_found(
        launch,
        "race",
        "sums[8]",
        &[("in-step", 0, 0), ("in-step", 0, 8)],
    );
}

#[test]
fn waiting_for_another_block_at_a_block_barrier() {
    let launch = "barrier_across_blocks --grid 2 --arg u32[2]=0 --arg u32[1]";
    assert_found(
        launch,
        "race",
        "partials[1]",
        &[("write-partial", 1, 0), ("read-partial", 0, 0)],
    );
}

#[test]
fn adding_into_one_cell_without_an_atomic() {
    let launch = "add_without_atomic --block 2 --arg u32[1]=0";
    assert_found(
        launch,
        "race",
        "total[0]",
        &[("plain-add", 0, 1), ("plain-add", 0, 0)],
    );
}

#[test]
fn waiting_at_different_barriers() {
    let parts = [("first-barrier", 0, 0), ("second-barrier", 0, 32)];
    assert_found(
        "different_barriers --block 64 --arg u32[64]",
        "barrier-divergence",
        "",
        &parts,
    );
}

#[test]
fn reading_shared_cells_that_nobody_wrote() {
    let launch = "last_block_reads_garbage --grid 2 --block 8 --arg u32[2] --arg u32=12";
    assert_found(
        launch,
        "uninitialized-read",
        "cells[4]",
        &[("read-garbage", 1, 0), ("sum-garbage", 1, 0)],
    );
}

#[test]
fn counting_into_bins_that_were_never_cleared() {
    let launch = "count_into_bins --block 8 --arg u32[4]";
    assert_found(launch, "uninitialized-read", "bins[0]", &[("count", 0, 0)]);
}

#[test]
fn a_guard_that_is_one_too_wide() {
    let launch = "guard_too_wide --grid 2 --block 32 --arg u32[40] --arg u32=40";
    assert_found(
        launch,
        "out-of-bounds",
        "out[40]",
        &[("one-too-many", 1, 8)],
    );
}

#[test]
fn dynamic_shared_memory_sized_in_elements() {
    let launch = "carve_floats --block 32 --shared 32 --arg u32=0";
    assert_found(
        launch,
        "out-of-bounds",
        "dynamic_shared[8]",
        &[("carved", 0, 8)],
    );
}

#[test]
fn a_float_after_an_odd_number_of_bytes() {
    let launch = "carve_floats --block 32 --shared 256 --arg u32=5";
    assert_found(
        launch,
        "misaligned",
        "dynamic_shared[1]",
        &[("carved", 0, 0)],
    );
}

#[test]
fn an_index_out_of_range() {
    let launch = "index_out_of_range --block 32 --arg u32[20] --arg u64=20";
    assert_found(launch, "trap", "out[20]", &[("index", 0, 20)]);
}

#[test]
fn waiting_for_a_flag_that_nobody_sets() {
    assert_found(
        "wait_for_nobody --arg u32[1]=0",
        "hang",
        "",
        &[("wait", 0, 0)],
    );
}

#[test]
fn a_loop_that_never_ends() {
    let launch = "step_over_the_end --arg u32[1]=0 --budget block_instructions=99999";
    assert_found(launch, "hang", "", &[("never-equal", 0, 0)]);

    let text = Desk::new().launch_anywhere("c", "mistakes", launch).stdout;
    assert!(text.contains("--budget block_instructions=N"), "{text}");
}

#[test]
fn blocks_that_loop_for_ever_share_one_budget() {
    let budgets = "--budget block_instructions=200000 --budget launch_instructions=5000000";
    let launch = format!("step_over_the_end --grid 500 --arg u32[1]=0 --check {budgets}");
    let text = Desk::new().launch_anywhere("c", "mistakes", &launch).stdout;
    assert!(text.contains("--budget block_instructions=N"), "{text}");
}

#[test]
fn correct_patterns_are_right_and_raise_no_alarm() {
    let patterns = [
        ("atomics", 3, 50, ""),
        ("shuffles", 1, 32, ""),
        ("warp_barriers", 1, 32, ""),
        ("spin_lock", 3, 40, "--arg u32[1]=0"),
        (
            "last_block_finishes",
            5,
            64,
            "--arg u32[320] --arg u32[1]=0",
        ),
    ];
    let patterns = patterns.map(|(kernel, grid, block, rest)| {
        (
            format!("{kernel} --grid {grid} --block {block} --arg u32[1]=0 {rest}"),
            grid * block,
        )
    });
    let early = (
        "return_before_barrier --block 128 --arg u32[1]=0 --arg u32=70".to_owned(),
        70,
    );
    for (launch, threads) in patterns.into_iter().chain([early]) {
        for language in LANGUAGES {
            let launch = format!("{launch} --check --json");
            let document = Desk::new()
                .launch_anywhere(language, "patterns", &launch)
                .json();
            assert_eq!(document["findings"], json!([]), "{language}: {launch}");
            assert_eq!(
                document["buffers"][0][0],
                (0..threads).sum::<u32>(),
                "{language}: {launch}"
            );
        }
    }
}

#[test]
fn a_finding_reads_like_a_compiler_error() {
    let launch = "neighbour_without_barrier --block 64 --arg u32[64] --check";
    let text = Desk::new()
        .launch_anywhere("rust", "mistakes", launch)
        .stdout;
    for expected in [
        "error[race]: two threads of one block use `cells[32]`",
        &format!(
            "--> tests/kernels/src/mistakes.rs:{}",
            marked_line("rust", "mistakes", "write-own")
        ),
        "cells[me].set(me as u32);",
        "^ thread 32 of block 0 writes `cells[32]`",
        "- thread 0 of block 0 reads `cells[32]`",
        "63 more times",
        "help: put a block barrier",
    ] {
        assert!(text.contains(expected), "no {expected:?} in\n{text}");
    }
}
