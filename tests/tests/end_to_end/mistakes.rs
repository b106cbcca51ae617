//! Inputs on which beginners' kernels usually go wrong. Every variant must get them right.

use std::fs::File;

use crate::harness::{Desk, column};

#[test]
fn halving_keeps_the_odd_element() {
    for (n, sum) in [(3, 6), (48, 1176)] {
        let pairs = column((1..=n).map(|i| format!("{i},1")));
        let desk = Desk::new()
            .with("values", column(1..=n))
            .with("pairs", pairs);
        desk.assert_all(&format!("reduce --input values --block {n}"), sum);
        desk.assert_all(&format!("dot --input pairs --block {n}"), sum);
    }
}

#[test]
fn the_last_block_adds_no_unwritten_cells() {
    let pairs = column((0..=14).map(|i| format!("{i},1")));
    let desk = Desk::new()
        .with("values", column(0..=14))
        .with("pairs", pairs);
    desk.assert_all("reduce --input values --block 8", 105);
    desk.assert_all("dot --input pairs --block 8", 105);
}

#[test]
fn one_element_and_none() {
    let desk = Desk::new().with("value", "42").with("pair", "6 7");
    desk.assert_all("reduce --input value", 42);
    desk.assert_all("dot --input pair", 42);
    for lesson in ["reduce", "dot", "vector-add", "host-memory"] {
        desk.assert_all(&format!("{lesson} --size 0"), 0);
    }
}

#[test]
fn twenty_elements_in_blocks_of_32_are_all_done() {
    Desk::new().assert_all("vector-add --size 20 --block 32", 20);
    Desk::new().assert_all("dot --size 20 --block 32", 4940);
}

#[test]
fn a_dot_product_is_judged_within_a_bound() {
    let desk = Desk::new().with(
        "pairs",
        column((2080..=2131).map(|a| format!("{a},{}", a + 32))),
    );
    for value in desk.values("dot --input pairs") {
        assert!(
            (value.as_f64().unwrap() - 234_038_038.0).abs() < 234_038_038.0 * 1e-6,
            "{value}"
        );
    }
}

#[test]
fn more_bytes_than_a_bin_can_count_are_refused() {
    let desk = Desk::new();
    File::create(desk.path("zeros"))
        .unwrap()
        .set_len((1 << 32) + 1)
        .unwrap();
    desk.run("histogram --input zeros")
        .assert_refused("limit of 4,294,967,295 bytes");
    desk.run("histogram --size 4294967297")
        .assert_refused("4,294,967,295 bytes");
}

#[test]
fn bins_are_cleared_and_unsigned_for_any_block() {
    // The bins start out full, as if from an earlier run, and a GPU's runs are repeated.
    let desk = Desk::new().with("bytes", (128..=255).cycle().take(1280).collect::<Vec<u8>>());
    let expected: Vec<_> = (0..256)
        .map(|byte| if byte < 128 { 0 } else { 10 })
        .collect();
    for block in [128, 256, 1] {
        desk.assert_all(
            &format!("histogram --input bytes --block {block}"),
            expected.clone(),
        );
    }
}

#[test]
fn a_launch_past_a_limit_names_it() {
    Desk::new()
        .run("dot --block 1025")
        .assert_refused("1 to 1024 threads");
    Desk::new()
        .run("ray-tracer --height 65536 --block 1")
        .assert_refused("limit");
}

#[test]
fn the_nearer_sphere_wins_in_either_order() {
    let (near, far) = ("0,0,50,20,1,0,0", "10,0,-50,20,0,1,0");
    for variant in ["global", "constant", "shared", "tuned"] {
        let [first, second] = [[near, far], [far, near]].map(|rows| {
            let desk = Desk::new().with("scene", format!("x,y,z,radius,r,g,b\n{}", column(rows)));
            desk.assert_all(
                &format!("ray-tracer --input scene --width 64 --height 64 --variant {variant}"),
                0,
            );
            desk.picture("ray-tracer.png")
        });
        assert_eq!(first, second);
        assert_eq!(first[(32, 31)].0, [255, 0, 0]);
    }
}

#[test]
fn a_picture_need_not_divide_by_16() {
    let desk = Desk::new().with("scene", "x,y,z,radius,r,g,b\n0,0,0,30,1,1,1");
    for side in [17, 1] {
        let extent = format!("--width {side} --height {side}");
        desk.assert_all(&format!("ray-tracer --input scene {extent}"), 0);
        let picture = desk.picture("ray-tracer.png");
        assert_eq!(picture.dimensions(), (side, side));
        assert!(picture.pixels().all(|pixel| pixel[0] > 230));
        desk.results(&format!("heat convolution thread-ids pitch {extent}"));
    }
}

#[test]
fn rows_of_12_byte_elements_are_stepped_in_bytes() {
    for pitch in Desk::new().values("pitch --variant triples --width 5 --height 4") {
        assert_ne!(pitch.as_u64().unwrap() % 12, 0);
    }
}

#[test]
fn a_filter_is_right_at_the_edges_of_tiles_and_pictures() {
    for block in [4, 256] {
        let results = Desk::new().results(&format!(
            "convolution --width 33 --height 18 --block {block}"
        ));
        let small_filter: Vec<_> = results
            .iter()
            .filter(|row| row["case"] == "3x3")
            .map(|row| &row["value"])
            .collect();
        assert_eq!(small_filter, [33 * 18; 8]);
    }
}

#[test]
fn every_printed_line_appears_as_written() {
    let text = Desk::new().run("hello --variant print").text();
    for thread in 0..5 {
        let line = format!("Hello from thread {thread}, 100% on the device!\n");
        assert_eq!(text.matches(&line).count(), 2, "{text}");
    }
}

#[test]
fn a_table_of_format_1_is_read() {
    let table = include_bytes!("../../fixtures/format-1/table.csv");
    Desk::new()
        .with("table", table)
        .assert_all("dot --input table", 11);
}
