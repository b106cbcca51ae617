//! Each mistake is named once, with the lines of the kernel's own source.

use warpwise_emulator::FindingKind::{self, *};
use warpwise_emulator::{Budgets, Finding, Outcome, Space};

use crate::rig::{Rig, kernel_around, marked_line};

fn rig() -> Rig {
    let mut rig = Rig::new(include_str!("../kernels/mistakes.ptx"));
    rig.tools.check = true;
    rig
}

/// The outcome's one finding, which must be of `kind` and blame the lines with `marks`.
#[track_caller]
fn only(outcome: Outcome, kind: FindingKind, marks: &[&str]) -> Finding {
    let all: Vec<Finding> = outcome.fault.into_iter().chain(outcome.findings).collect();
    let [finding] = all.as_slice() else {
        panic!(
            "expected one finding: {:#?}",
            all.iter().map(Finding::to_string).collect::<Vec<_>>()
        );
    };
    let sources = finding
        .labels
        .iter()
        .map(|label| label.location.source.clone().unwrap());
    let mut lines: Vec<_> = sources
        .map(|source| (source.file.to_string(), source.line))
        .collect();
    lines.sort();
    let marked = |mark: &&str| {
        (
            "mistakes.cu".into(),
            marked_line(include_str!("../kernels/mistakes.cu"), mark),
        )
    };
    assert_eq!(
        (finding.kind, lines),
        (kind, marks.iter().map(marked).collect()),
        "{finding}"
    );
    finding.clone()
}

#[test]
fn reading_a_neighbour_without_a_barrier() {
    let mut rig = rig();
    let out = rig.unwritten::<i32>("out", 64);
    let outcome = rig.launch("neighbour_without_barrier", 1, 64, &[&out]);
    let finding = only(outcome, Race, &["write-own", "read-neighbour"]);
    assert_eq!(
        finding.to_string(),
        "two threads of one block use `cells[32]` in shared memory, and nothing orders them: \
         thread 32 of block 0 writes `cells[32]` at mistakes.cu:8; \
         thread 0 of block 0 reads `cells[32]` at mistakes.cu:9"
    );
    assert_eq!(finding.repeats, 63);
}

#[test]
fn refilling_a_tile_without_a_barrier() {
    let mut rig = rig();
    let (input, out) = (
        rig.buffer("in", &[1; 64 * 9]),
        rig.unwritten::<i32>("out", 64),
    );
    rig.run("refill_without_barrier", 1, 64, &[&input, &out, &1]);
    only(
        rig.launch("refill_without_barrier", 1, 64, &[&input, &out, &9]),
        Race,
        &["refill", "read-tile"],
    );
}

#[test]
fn trusting_a_warp_to_run_in_step() {
    let mut rig = rig();
    let out = rig.unwritten::<i32>("out", 1);
    let finding = only(
        rig.launch("warp_in_step", 1, 64, &[&out]),
        Race,
        &["in-step", "in-step"],
    );
    assert!(finding.cure.contains("warp barrier"), "{}", finding.cure);
    assert_eq!(
        rig.read(out),
        [64],
        "the race is reported although the sum is right"
    );
}

#[test]
fn a_barrier_holds_only_its_own_block() {
    let mut rig = rig();
    let (partials, total) = (
        rig.unwritten::<i32>("partials", 9),
        rig.unwritten::<i32>("total", 1),
    );
    let outcome = rig.launch("barrier_across_blocks", 9, 32, &[&partials, &total]);
    let finding = only(outcome, Race, &["write-partial", "read-partial"]);
    assert_eq!(finding.element.unwrap().to_string(), "partials[1]");
    assert!(finding.cure.contains("another launch"));
}

#[test]
fn adding_without_an_atomic() {
    for (grid, block) in [(1, 2), (2, 1), (20, 256)] {
        let mut rig = rig();
        let total = rig.buffer("total", &[0]);
        let finding = only(
            rig.launch("add_without_atomic", grid, block, &[&total]),
            Race,
            &["plain-add", "plain-add"],
        );
        assert!(finding.cure.contains("atomic"), "{}", finding.cure);
        assert_eq!(
            finding.message.starts_with("threads of two blocks write"),
            grid > 1
        );
    }
}

#[test]
fn writing_a_byte_that_another_block_has_read() {
    let mut rig = rig();
    let (bytes, out) = (
        rig.buffer("bytes", &[1u8; 32]),
        rig.unwritten::<i32>("out", 32),
    );
    let finding = only(
        rig.launch("overwrite_input", 2, 32, &[&bytes, &bytes, &out]),
        Race,
        &["read-input", "write-input"],
    );
    assert_eq!(
        (finding.labels[1].thread.index, finding.repeats),
        ([5, 0, 0], 0)
    );
}

#[test]
fn reading_a_count_while_others_add_to_it() {
    let mut rig = rig();
    let out = rig.unwritten::<i32>("out", 64);
    only(
        rig.launch("read_counts_early", 1, 64, &[&out]),
        Race,
        &["count", "read-count"],
    );
}

#[test]
fn a_signal_needs_a_wide_enough_fence() {
    for (kernel, marks) in [
        ("signal_without_fence", ["unfenced-write", "unfenced-read"]),
        (
            "signal_with_block_fence",
            ["block-fenced-write", "block-fenced-read"],
        ),
    ] {
        let mut rig = rig();
        let [data, flag, out] = ["data", "flag", "out"].map(|name| rig.buffer(name, &[0]));
        only(
            rig.launch(kernel, 2, 1, &[&data, &flag, &out]),
            Race,
            &marks,
        );
    }
}

#[test]
fn a_warp_barrier_orders_only_the_lanes_it_names() {
    let mut rig = rig();
    let out = rig.unwritten::<i32>("out", 32);
    only(
        rig.launch("half_warp_barriers", 1, 32, &[&out]),
        Race,
        &["write-half", "read-other-half"],
    );
}

#[test]
fn waiting_at_different_barriers() {
    let mut rig = rig();
    let out = rig.unwritten::<i32>("out", 64);
    only(
        rig.launch("different_barriers", 1, 64, &[&out]),
        BarrierDivergence,
        &["first-barrier", "second-barrier"],
    );
    rig.tools.check = false;
    only(
        rig.launch("warp_against_block_barrier", 1, 32, &[]),
        BarrierDivergence,
        &["warp-barrier", "block-barrier"],
    );
}

#[test]
fn reading_shared_cells_that_nobody_wrote() {
    let mut rig = rig();
    let (input, out) = (rig.buffer("in", &[1; 15]), rig.unwritten::<i32>("out", 2));
    let outcome = rig.launch("last_block_reads_garbage", 2, 8, &[&input, &15, &out]);
    let finding = only(outcome, UninitializedRead, &["read-garbage", "sum-garbage"]);
    assert_eq!(finding.labels[0].thread.block, [1, 0, 0]);
    assert_eq!(finding.element.unwrap().to_string(), "cells[7]");
}

#[test]
fn bins_that_were_never_cleared() {
    let mut rig = rig();
    let bins = rig.unwritten::<i32>("bins", 4);
    // A launch that was not checked counts as writing, as far as it went.
    rig.tools.check = false;
    rig.run("guard_too_wide", 1, 3, &[&bins, &3]);
    rig.tools.check = true;
    let finding = only(
        rig.launch("count_into_bins", 1, 32, &[&bins]),
        UninitializedRead,
        &["count-into-bins"],
    );
    assert_eq!(finding.element.unwrap().to_string(), "bins[3]");
}

#[test]
fn a_copy_of_unwritten_memory_is_unwritten() {
    let mut rig = rig();
    let [from, bins] = ["from", "bins"].map(|name| rig.unwritten::<i32>(name, 4));
    rig.device.fill(from.address, &[0], 8).unwrap();
    rig.device.copy(bins.address, from.address, 16).unwrap();
    let finding = only(
        rig.launch("count_into_bins", 1, 4, &[&bins]),
        UninitializedRead,
        &["count-into-bins"],
    );
    assert_eq!((finding.element.unwrap().index, finding.repeats), (2, 1));
}

#[test]
fn stray_accesses_fault_without_the_checker() {
    let mut rig = rig();
    rig.tools.check = false;
    let out = rig.unwritten::<i32>("out", 100);
    let finding = only(
        rig.launch("guard_too_wide", 4, 32, &[&out, &100]),
        OutOfBounds,
        &["one-too-many"],
    );
    let (element, thread) = (finding.element.unwrap(), finding.labels[0].thread);
    assert_eq!(
        (element.index, element.length, element.space),
        (100, 100, Space::Global)
    );
    assert_eq!(thread.to_string(), "thread 4 of block 3");

    let finding = only(
        rig.launch("tile_at_minus_one", 1, 32, &[&out]),
        OutOfBounds,
        &["minus-one"],
    );
    assert_eq!(finding.element.unwrap().to_string(), "tile[-1]");
    only(
        rig.launch("overrun_local", 1, 1, &[&9, &out]),
        OutOfBounds,
        &["overrun-local"],
    );
    only(
        rig.launch("use_after_free", 1, 1, &[&out]),
        OutOfBounds,
        &["after-free"],
    );

    let finding = only(
        rig.launch("guard_too_wide", 1, 1, &[&0u64, &1]),
        OutOfBounds,
        &["one-too-many"],
    );
    assert!(finding.message.contains("null"), "{finding}");
    rig.device.free(out.address).unwrap();
    let finding = only(
        rig.launch("guard_too_wide", 1, 1, &[&out, &1]),
        OutOfBounds,
        &["one-too-many"],
    );
    assert!(finding.message.contains("freed"), "{finding}");
}

#[test]
fn dynamic_shared_memory_sized_in_elements() {
    let mut rig = rig();
    rig.dynamic_shared_bytes = 64;
    let finding = only(
        rig.launch("fill_dynamic", 1, 64, &[]),
        OutOfBounds,
        &["fill-dynamic"],
    );
    assert!(finding.cure.contains("in bytes"), "{}", finding.cure);
}

#[test]
fn a_float_after_an_odd_number_of_bytes() {
    let mut rig = rig();
    rig.dynamic_shared_bytes = 256;
    rig.run("carve_after_bytes", 1, 32, &[&4]);
    only(
        rig.launch("carve_after_bytes", 1, 32, &[&3]),
        Misaligned,
        &["carved"],
    );
}

#[test]
fn traps_name_the_first_block_on_every_run() {
    let mut rig = rig();
    rig.tools.check = false;
    for _ in 0..20 {
        let finding = only(
            rig.launch("trap_in_thread_five", 1000, 64, &[]),
            Trap,
            &["trap"],
        );
        assert_eq!(finding.labels[0].thread.to_string(), "thread 5 of block 3");
    }
    let finding = only(
        rig.launch("failed_assertion", 1, 8, &[&6]),
        Trap,
        &["assert"],
    );
    assert_eq!(finding.message, "the assertion `threadIdx.x < n` failed");
}

#[test]
fn waiting_for_a_flag_that_nobody_sets() {
    for check in [false, true] {
        let mut rig = rig();
        rig.tools.check = check;
        let [flag, out] = ["flag", "out"].map(|name| rig.buffer(name, &[0]));
        let finding = only(
            rig.launch("wait_for_nobody", 100_000, 64, &[&flag]),
            Hang,
            &["wait"],
        );
        assert_eq!(finding.labels[0].thread.block, [0; 3]);

        rig.device.set_budgets(Budgets {
            waiting_instructions: 100_000,
            ..Budgets::default()
        });
        let finding = only(
            rig.launch("wait_and_count", 3, 64, &[&flag, &out]),
            Hang,
            &["wait-and-count"],
        );
        assert!(finding.cure.contains("waiting_instructions"));
    }
}

#[test]
fn endless_recursion() {
    let mut rig = rig();
    let n = rig.buffer("n", &[1]);
    only(
        rig.launch("endless_recursion", 1, 1, &[&n]),
        OverBudget,
        &["recurse"],
    );
}

#[test]
fn a_barrier_that_ptx_leaves_undefined() {
    let by_warp = |first: &str, second: &str| {
        format!(
            "mov.u32 %r0, %tid.x; setp.lt.u32 %p0, %r0, 32; @%p0 bra first;
            {second} ret; first: {first}"
        )
    };
    for (code, words) in [
        ("mov.u32 %r0, 16; bar.sync %r0;".into(), "above 15"),
        (
            "mov.u32 %r0, 48; bar.sync 1, %r0;".into(),
            "not whole warps",
        ),
        (
            by_warp("bar.sync 1, 64;", "bar.sync 1, 96;"),
            "different numbers",
        ),
        (
            by_warp("barrier.sync 1;", "barrier.red.or.pred %p1, 1, %p0;"),
            "counts votes",
        ),
        (
            "mov.u32 %r0, %laneid; setp.lt.u32 %p0, %r0, 16; selp.b32 %r1, 0xffff, -1, %p0;
            vote.sync.any.pred %p1, %p0, %r1;"
                .into(),
            "different masks",
        ),
    ] {
        let mut rig = Rig::new(&kernel_around(&code));
        rig.tools.check = true;
        let findings = rig.launch("test", 1, 64, &[&0u64]).findings;
        assert_eq!(findings[0].kind, BarrierDivergence);
        assert!(findings[0].message.contains(words), "{}", findings[0]);
    }
}
