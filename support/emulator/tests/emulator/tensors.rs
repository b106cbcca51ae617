//! The checker and the counters understand tensor cores, asynchronous copies and cooperative groups.

use warpwise_emulator::FindingKind::{self, *};
use warpwise_emulator::{Finding, Outcome, Tools};

use crate::rig::{Rig, marked_line};

fn rigs() -> [Rig; 2] {
    [
        include_str!("../kernels/tensors-nvcc12.ptx"),
        include_str!("../kernels/tensors-nvcc13.ptx"),
    ]
    .map(|ptx| Rig {
        tools: Tools {
            check: true,
            profile: true,
        },
        ..Rig::new(ptx)
    })
}

#[track_caller]
fn assert_found(outcome: Outcome, kind: FindingKind, marks: &[&str]) -> Finding {
    let finding = outcome.findings.first().expect("a finding");
    let labels = finding.labels.iter();
    let mut lines: Vec<_> = labels
        .map(|label| label.location.source.as_ref().unwrap().line)
        .collect();
    lines.sort();
    let marked = marks
        .iter()
        .map(|mark| marked_line(include_str!("../kernels/tensors.cu"), mark));
    assert_eq!((finding.kind, lines), (kind, marked.collect()), "{finding}");
    finding.clone()
}

#[test]
fn garbage_in_a_row_of_a_product_stays_in_that_row() {
    let entries = |step: usize| {
        (0..256)
            .map(|i| (i * step % 7) as f32 - 3.0)
            .collect::<Vec<_>>()
    };
    let (a, b) = (entries(3), entries(5));
    let entry = |i: usize| {
        (0..16)
            .map(|k| a[i / 16 * 16 + k] * b[k * 16 + i % 16])
            .sum()
    };
    for mut rig in rigs() {
        let [a, b, out] = [("a", &a[..]), ("b", &b), ("out", &[0.0; 160])]
            .map(|(name, values)| rig.buffer(name, values));
        rig.run("tile_product", 1, 32, &[&a, &b, &out, &10, &10]);
        assert_eq!(rig.read(out), (0..160).map(entry).collect::<Vec<f32>>());

        let outcome = rig.launch("tile_product", 1, 32, &[&a, &b, &out, &9, &10]);
        assert_found(outcome, UninitializedRead, &["load-left", "keep"]);
        let outcome = rig.launch("tile_product", 1, 16, &[&a, &b, &out, &10, &10]);
        let finding = assert_found(outcome, BarrierDivergence, &["load-left"]);
        assert!(
            finding.message.contains("lane 16 is not there"),
            "{finding}"
        );
    }
}

#[test]
fn a_copy_arrives_only_when_it_is_waited_for() {
    for mut rig in rigs() {
        let values: Vec<[i32; 4]> = (0..64).map(|i| [i, -i, 2 * i, 7]).collect();
        let (input, out) = (
            rig.buffer("in", &values),
            rig.unwritten::<[i32; 4]>("out", 64),
        );
        let totals = rig
            .run("copy_and_wait", 1, 32, &[&input, &out])
            .profile
            .unwrap()
            .totals;
        let reversed: Vec<_> = (0..64).map(|i| values[i ^ 31]).collect();
        assert_eq!(rig.read(out), reversed);
        assert_eq!(
            (totals.global_load_sectors, totals.shared_bank_conflicts),
            (32, 0)
        );

        let outcome = rig.launch("copy_without_waiting", 1, 32, &[&input, &out]);
        let finding = assert_found(outcome, UninitializedRead, &["copy", "second-tile"]);
        assert!(finding.cure.contains("wait for it"), "{finding}");
        assert_eq!(rig.read(out)[..32], reversed[..32]);
        assert_ne!(rig.read(out)[32], reversed[32]);

        let outcome = rig.launch("copy_without_barrier", 1, 64, &[&input, &out]);
        assert!(outcome.findings.iter().any(|finding| finding.kind == Race));
    }
}

#[test]
fn the_rows_of_a_matrix_load_can_share_banks() {
    for mut rig in rigs() {
        let out = rig.unwritten::<u32>("out", 32);
        for (pitch, conflicts) in [(32, 7), (36, 0)] {
            let profile = rig
                .run("load_rows", 1, 32, &[&out, &pitch])
                .profile
                .unwrap();
            assert_eq!(profile.totals.shared_bank_conflicts, conflicts);
            assert_eq!(rig.read(out)[4 * 3 + 2], 3 * pitch + 2);
        }
    }
}

#[test]
fn garbage_stays_in_its_half_of_a_pair() {
    for mut rig in rigs() {
        let out = rig.unwritten::<f32>("out", 5);
        rig.run("square_pairs", 1, 6, &[&out, &5]);
        assert_eq!(rig.read(out), [0.0, 2.0, 6.0, 12.0, 20.0]);
    }
}

#[test]
fn a_grid_meets_only_in_a_cooperative_launch() {
    for (mut rig, check) in rigs()
        .into_iter()
        .zip([true, false])
        .chain(rigs().into_iter().zip([false, true]))
    {
        rig.tools.check = check;
        let [cells, out] = ["cells", "out"].map(|name| rig.unwritten::<i32>(name, 640));
        let fault = rig
            .launch("reverse_the_grid", 10, 64, &[&cells, &out])
            .fault
            .unwrap();
        assert!(
            fault.cure.contains("cudaLaunchCooperativeKernel"),
            "{fault}"
        );
        rig.is_cooperative = true;
        rig.run("reverse_the_grid", 10, 64, &[&cells, &out]);
        assert_eq!(rig.read(out), (2..642).rev().collect::<Vec<_>>());
    }
}

#[test]
fn tiles_of_several_warps_use_the_reserved_shared_memory() {
    for mut rig in rigs() {
        let out = rig.unwritten::<i32>("out", 2);
        rig.run("sum_by_tiles", 1, 256, &[&out]);
        assert_eq!(rig.read(out), [(0..128).sum::<i32>(), (128..256).sum()]);
        assert_eq!(
            rig.module
                .kernel("sum_by_tiles")
                .unwrap()
                .static_shared_bytes(),
            0
        );
    }
}
