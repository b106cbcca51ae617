//! What PTX leaves undefined is found, however the kernel was built, and what only looks like it is not.

mod garbage;
mod wording;

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Desk, Finished};
use crate::kernels::{marked_line, ptx};

const ALL: &[&str] = &["rust", "c", "c-debug"];
const C: &[&str] = &["c", "c-debug"];
const RUST: &[&str] = &["rust"];

/// `launch` is a module, a kernel and its options.
fn check(build: &str, launch: &str) -> Finished {
    let (module, rest) = launch.split_once(' ').unwrap();
    Desk::new().launch_anywhere(build, module, &format!("{rest} --check --json"))
}

#[track_caller]
fn assert_only(
    list: &[Value],
    build: &str,
    launch: &str,
    (kind, marks, words): (&str, &str, &str),
) {
    let [finding] = list else {
        panic!("{build} {launch}: {list:#?}");
    };
    let module = launch.split(' ').next().unwrap();
    let parts = finding["threads"].as_array().unwrap().iter();
    let mut lines: Vec<_> = parts
        .map(|part| part["line"].as_u64().unwrap() as usize)
        .collect();
    let mut marked: Vec<_> = (marks
        .split(' ')
        .map(|mark| marked_line(build, module, mark)))
    .collect();
    // Which of two racing threads comes first is not the point.
    if kind == "race" || kind == "barrier-divergence" {
        lines.sort();
        marked.sort();
    }
    let text = format!("{} {}", finding["message"], finding["cure"]);
    assert!(
        finding["kind"] == kind && lines == marked && text.contains(words),
        "{build} {launch}: {finding}"
    );
}

/// The one finding, by its kind, the marks of its lines and some of its words.
#[track_caller]
fn found(builds: &[&str], launch: &str, expected: (&str, &str, &str)) {
    for build in builds {
        let finished = check(build, launch);
        assert_eq!(finished.status, Some(1), "{build} {launch}: {finished:?}");
        assert_only(&finished.findings(), build, launch, expected);
    }
}

#[track_caller]
fn noted(builds: &[&str], launch: &str, expected: (&str, &str, &str)) {
    for build in builds {
        let notes = &check(build, launch).json()["notes"];
        assert_only(notes.as_array().unwrap(), build, launch, expected);
    }
}

/// No finding, and the first buffer starts with `first`.
#[track_caller]
fn clean(builds: &[&str], launch: &str, first: f64) {
    for build in builds {
        let document = check(build, launch).json();
        assert_eq!(
            document["buffers"][0][0].as_f64(),
            Some(first),
            "{build} {launch}"
        );
        let notes = document["notes"].as_array().unwrap();
        assert!(
            notes.iter().all(|note| note["kind"] == "never-written"),
            "{build} {launch}: {notes:#?}"
        );
    }
}

const UNWRITTEN: &str = "uninitialized-read";
const DIVERGENCE: &str = "barrier-divergence";

#[test]
fn an_index_stays_within_its_own_local_array() {
    let launch = "garbage two_local_arrays --arg u32[1]";
    let past = format!("{launch} --arg u32=8 --arg u32=1");
    for build in ALL {
        let finding = &check(build, &past).findings()[0];
        let line = marked_line(build, "garbage", "past-a");
        assert_eq!(
            json!([finding["kind"], finding["threads"][0]["line"]]),
            json!(["out-of-bounds", line]),
            "{build}"
        );
    }
    found(C, &past, ("out-of-bounds", "past-a", "room for 8 elements"));
    clean(ALL, &format!("{launch} --arg u32=7 --arg u32=1"), 8.0);
}

#[test]
fn a_thread_that_passes_a_barrier_by_is_not_one_that_returned() {
    let tree = "meetings barrier_in_an_if --block 64 --arg u32[1]";
    found(ALL, tree, (DIVERGENCE, "in-if if", "pass by a barrier"));
    for n in [20, 32] {
        let some = format!("meetings barrier_for_some --block 64 --arg u32[128] --arg u32={n}");
        found(ALL, &some, (DIVERGENCE, "for-some some", "passes it by"));
    }
    let value = "meetings value_from_an_if --block 64 --arg u32[64] --arg u32=40";
    found(
        ALL,
        value,
        (DIVERGENCE, "for-value value-if", "passes it by"),
    );
    let rounds = "meetings unequal_rounds --block 64 --arg u32[256]";
    found(
        ALL,
        &format!("{rounds} --arg u32=100"),
        (DIVERGENCE, "in-round rounds", "equally often"),
    );
    clean(ALL, &format!("{rounds} --arg u32=128"), 2.0);
}

#[test]
fn a_thread_may_store_something_and_return() {
    let looping = "meetings store_and_return_before_a_loop --block 64 --arg u32[64] --arg u32=40";
    clean(ALL, looping, 1.0);
    clean(
        ALL,
        "meetings store_and_return --block 64 --arg u32[64] --arg u32=40",
        39.0,
    );
    clean(
        ALL,
        "meetings return_from_a_loop --block 64 --arg u32[64]",
        64.0,
    );
}

#[test]
fn a_shuffle_from_an_absent_lane_names_it() {
    let gone = "meetings shuffle_after_return --arg f32[1] --arg u32=20";
    let marks = "from-gone gone-out gone";
    found(
        ALL,
        &format!("{gone} --block 32"),
        (UNWRITTEN, marks, "lane 20, which has left"),
    );
    let missing = "lane 20, which the block does not have";
    found(
        ALL,
        &format!("{gone} --block 20"),
        (UNWRITTEN, "from-gone gone-out", missing),
    );
    for build in ALL {
        let finding =
            &check(build, "meetings shuffle_in_an_if --block 32 --arg f32[1]").findings()[0];
        assert_eq!(
            finding["threads"][0]["line"],
            marked_line(build, "meetings", "shuffle-in-if")
        );
        assert!(
            finding["message"].to_string().contains("lane 16"),
            "{finding}"
        );
    }
}

#[test]
fn lanes_must_agree_on_their_mask_and_their_shuffle() {
    let small = "meetings mask_too_small --block 32 --arg u32[32]";
    found(ALL, small, (DIVERGENCE, "small-mask", "lane 16 takes part"));
    let mixed = "meetings up_meets_down --block 32 --arg u32[32]=0";
    found(ALL, mixed, (DIVERGENCE, "down up", "shfl.sync.up"));
}

#[test]
fn a_fence_does_not_make_an_increment_atomic() {
    for shape in ["--block 32", "--grid 2"] {
        let launch = format!("signals fenced_increment {shape} --arg u32[1]=0");
        found(
            ALL,
            &launch,
            ("race", "increment increment", "with an atomic"),
        );
    }
}

#[test]
fn a_broken_lock_is_found_though_it_is_always_free() {
    for shape in ["--block 32", "--grid 8"] {
        let arguments = format!("{shape} --arg u32[1]=0 --arg u32[2]=0");
        let (ignored, once) = ("ignored ignored", "tried-once tried-once");
        found(
            ALL,
            &format!("signals lock_ignored {arguments}"),
            ("race", ignored, "`total[0]`"),
        );
        found(
            ALL,
            &format!("signals lock_tried_once {arguments}"),
            ("race", once, "`total[0]`"),
        );
    }
}

#[test]
fn a_reader_with_no_fence_gets_a_note() {
    let launch = "signals reader_without_fence --grid 2 --arg u32[1] --arg u32[1]=0 --arg u32[1]=0";
    noted(
        ALL,
        launch,
        ("missing-fence", "trusted signalled", "textbook"),
    );
}

#[test]
fn the_read_only_cache_and_a_blocks_atomics_have_their_limits() {
    let cached = "signals read_only_after_write --block 32 --arg u32[32] --arg u32[32]=0";
    found(C, cached, ("race", "ldg before-ldg", "read-only cache"));
    let scoped = "signals block_atomic_across_blocks --block 64 --arg u32[1]=0";
    let marks = "block-atomic block-atomic";
    found(
        C,
        &format!("{scoped} --grid 2"),
        ("race", marks, "only within its block"),
    );
    clean(C, scoped, 64.0);
}

#[test]
fn a_lock_may_be_a_bool() {
    let shape = "--grid 3 --block 40 --arg u32[1]=0";
    clean(
        RUST,
        &format!("signals lock_in_a_static_bool {shape}"),
        120.0,
    );
    clean(
        RUST,
        &format!("signals lock_in_a_bool {shape} --arg u8[1]=0 --arg u32=0"),
        120.0,
    );
    clean(
        RUST,
        &format!("signals lock_in_a_bool {shape} --arg u8[4]=0 --arg u32=1"),
        120.0,
    );
}

#[test]
fn cooperative_groups_reduce_over_two_warps() {
    clean(
        C,
        "groups reduce_two_warps --block 128 --arg u32[2]",
        2016.0,
    );
}
