//! What the judge says to the attempts that learners make.

use warpwise_tutor::set::Language::Rust;

use crate::{altered, assert_says, find, judge_all};

/// An exercise, a change to its solution, the status that follows, and parts of the message.
type Attempt = (
    &'static str,
    [&'static str; 2],
    &'static str,
    &'static [&'static str],
);

const ATTEMPTS: &[Attempt] = &[
    (
        "in-step",
        ["unsafe { sync_warp(u32::MAX) };", ""],
        "race",
        &["`sums[8]`", "in_step.rs:", "right this time"],
    ),
    (
        "lock",
        [
            "swap(1, Acquire)",
            "swap(1, core::sync::atomic::Ordering::Relaxed)",
        ],
        "done",
        &["with no findings", "note[missing-fence]", "lock.rs:"],
    ),
    (
        "first-index",
        [".set(i)", ".set(i + u32::from(i == 5))"],
        "wrong-result",
        &[
            "With 8 elements, in 1 block of 8 threads",
            "`numbers[5]` is 6, but should be 5",
            "1 of 8",
            "it is      0 1 2 3 4 6 6 7\n    should be  0 1 2 3 4 5 6 7",
        ],
    ),
    (
        "tree-sum",
        [".next_power_of_two()", ""],
        "wrong-result",
        &["values  1 2 3\n", "`total[0]` is 3, but should be 6"],
    ),
    (
        "histogram",
        ["block_stride(BINS)", "block_stride(BINS).take(1)"],
        "uninitialized-read",
        &["blocks of 128 threads"],
    ),
    (
        "one-too-many",
        ["len: usize) {", "len: u32) { let len = len as usize;"],
        "wrong-signature",
        &[
            "parameters have changed",
            "fn one_too_many(values: *mut u32, len: usize)",
        ],
    ),
    (
        "mirror",
        ["width: usize, height: usize", "height: usize, width: usize"],
        "wrong-result",
        &["no longer as shipped", "width: usize, height: usize"],
    ),
    (
        "edges",
        ["fn edges", "fn blur"],
        "wrong-signature",
        &["no kernel named `edges`"],
    ),
    (
        "any-grid",
        [
            "(global_id()..x.len()).step_by(threads)",
            "(global_id()..x.len()).step_by(threads).cycle()",
        ],
        "hang",
        &["any_grid.rs:", "every loop ends"],
    ),
    (
        "coalesce",
        [
            "// SAFETY: each element has one thread.",
            "cuda_std::println!(\"{}% \\x1b\", i); return;",
        ],
        "wrong-result",
        &[
            "the kernel printed:\n    0% \\u{1b}\n",
            "`squares[0]` was never written",
        ],
    ),
    (
        "banks",
        ["TILE + 1", "TILE + 2"],
        "missed-goal",
        &[
            "bank conflicts: 128, which MISSES the goal of at most 0",
            "128 of them at ",
            "banks.rs:",
        ],
    ),
    (
        "scan",
        [
            "let mut reach = 1;",
            "sum += values[..me].iter().sum::<u32>(); let mut reach = threads;",
        ],
        "missed-goal",
        &["warp instructions"],
    ),
    (
        "idle-lanes",
        [
            "    if me == 0 {",
            "    cuda_std::println!(\"thread {} (of {})\",\n me, threads);\n    if me == 0 {",
        ],
        "done",
        &[
            "the kernel printed:\n    thread 0 (of 8)",
            "meets the goal",
            "without its printing",
        ],
    ),
];

#[test]
fn a_safe_kernel_passes_or_is_told_why_it_cannot_be_launched() {
    let verdict = |options: &str| {
        let text = format!(
            "use warpwise_kit::prelude::*;
             #[kernel({options})]
             pub fn first_index(numbers: PerThread<u32>) {{
                 if let Some(number) = numbers.own() {{ *number = global_id() as u32 }}
             }}"
        );
        judge_all(&[(find("first-index"), text)], false).remove(0)
    };
    let (accepted, refused) = (verdict(""), verdict("one_block"));
    assert!(accepted.is_done(), "{}", accepted.message);
    assert_eq!(refused.status.name(), "invalid-launch");
    assert_says(
        &refused.message,
        &[
            "in 3 blocks of 4 threads",
            "cannot launch first_index: it takes one block, not 3",
        ],
    );
}

#[test]
fn unsafe_code_is_refused_on_the_learners_lines_alone() {
    let exercise = find("safe-add");
    let starter = exercise.version(Rust).starter.clone();
    let message = judge_all(&[(exercise, starter)], false).remove(0).message;
    assert_says(&message, &["safe_add.rs:", "to be solved without `unsafe`"]);
    assert!(!message.contains("forbid"), "{message}");
}

#[test]
fn each_attempt_is_told_what_is_wrong() {
    let text = |&(name, [old, new], ..): &Attempt| (find(name), altered(name, old, new));
    let work: Vec<_> = ATTEMPTS.iter().map(text).collect();
    for ((name, _, status, parts), verdict) in ATTEMPTS.iter().zip(judge_all(&work, false)) {
        assert_eq!(
            verdict.status.name(),
            *status,
            "{name}: {}",
            verdict.message
        );
        assert_says(&verdict.message, parts);
    }
}
