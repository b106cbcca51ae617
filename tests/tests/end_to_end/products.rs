//! `matmul` and `tensor-cores`.

use serde_json::Value;
use warpwise::{Gpu, include_ptx};

use crate::harness::Desk;

const BOTH: &str = "matmul tensor-cores";

fn options([width, height, depth]: [u32; 3]) -> String {
    format!("{BOTH} --width {width} --height {height} --size {depth}")
}

fn rows(command: &str, sides: [u32; 3]) -> Vec<Value> {
    let mut document = Desk::new()
        .exactly(&format!("{command} --json {}", options(sides)))
        .json();
    serde_json::from_value(document["results"].take()).unwrap()
}

#[test]
fn products_of_any_size_are_right() {
    // No terms; one cell; thin ones; primes; rows that are aligned in one factor only.
    for sides in [
        [4, 3, 0],
        [1, 1, 1],
        [1, 131, 2],
        [263, 1, 3],
        [37, 19, 41],
        [16, 3, 13],
        [13, 3, 16],
    ] {
        Desk::new().assert_all(&options(sides), sides[0] * sides[1]);
    }
}

#[test]
#[cfg_attr(not(feature = "gpu"), ignore = "slow: `.ci/run` asks for it")]
fn products_are_clean_where_no_tile_divides() {
    // Aligned rows with whole tiles and broken ones, and more steps than stages; then primes.
    for sides in [[264, 130, 168], [131, 137, 67]] {
        let rows = rows("check", sides);
        assert_eq!(rows.len(), 18);
        for row in rows {
            assert!(
                row["ok"] == true && row["findings"] == Value::Array(vec![]),
                "{row}"
            );
            assert_eq!(row["value"], sides[0] * sides[1]);
        }
    }
}

#[test]
fn a_product_that_is_empty_or_too_large_is_refused() {
    for (sides, cause) in [
        ([0, 4, 4], "from 1 to 16,384"),
        ([16_384, 1, 16_384], "past the limit"),
    ] {
        Desk::new().run(&options(sides)).assert_refused(cause);
    }
}

#[test]
fn each_rung_of_a_product_saves_what_its_page_says() {
    let rows = rows("profile", [256, 256, 64]);
    for lesson in BOTH.split(' ') {
        for language in ["rust", "c"] {
            let own = |row: &&Value| row["lesson"] == lesson && row["language"] == language;
            let ladder = |counter: &str| -> Vec<u64> {
                let rows = rows.iter().filter(own);
                rows.map(|row| row["counters"][counter].as_u64().unwrap())
                    .collect()
            };
            let (read, written) = (
                ladder("global_load_sectors"),
                ladder("global_store_sectors"),
            );
            assert!(
                read[..4].is_sorted_by(|a, b| a > b),
                "{lesson} {language}: {read:?}"
            );
            assert!(
                written[1..].iter().all(|&sectors| sectors == 256 * 256 / 8),
                "{written:?}"
            );
            assert!(
                ladder("shared_bank_conflicts")
                    .iter()
                    .all(|&count| count == 0)
            );
            assert!(ladder("warp_instructions")[1..].is_sorted_by(|a, b| a > b));
        }
    }
}

#[test]
fn a_gpu_of_sm_75_loads_all_kernels_but_the_one_that_needs_more() {
    let gpu = Gpu::open().unwrap();
    for ptx in [
        include_ptx!(
            "../../../ptx/rust/tensor-cores.ptx",
            "../../../ptx/rust/tensor-cores.sm80.ptx"
        ),
        include_ptx!(
            "../../../ptx/c/tensor-cores.ptx",
            "../../../ptx/c/tensor-cores.sm80.ptx"
        ),
    ] {
        let kernels = gpu.load_as(75, ptx).unwrap();
        assert!(kernels.function("tensor_tiled").is_ok());
        assert_eq!(
            kernels.function("tensor_tuned").unwrap_err().to_string(),
            "tensor_tuned needs a GPU of sm_80 or newer, and this one is sm_75"
        );
    }
}
