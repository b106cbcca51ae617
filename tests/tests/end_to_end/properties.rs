//! Any size and any block shape. The program checks each result against its own CPU reference.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::harness::{Desk, column};

fn block() -> impl Strategy<Value = u32> {
    prop_oneof![
        1..=40_u32,
        1..=1024_u32,
        (1..=32_u32).prop_map(|warps| 32 * warps)
    ]
}

fn size() -> impl Strategy<Value = usize> {
    prop_oneof![1..=70_usize, 1..=20_000_usize]
}

proptest! {
    #![proptest_config(ProptestConfig {
        // A GPU takes far longer to start than the emulator does.
        cases: if cfg!(feature = "gpu") { 4 } else { 16 },
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 32,
        ..ProptestConfig::default()
    })]

    #[test]
    fn small_whole_numbers_add_up_exactly(values in prop::collection::vec(-50..50_i64, 1..3000), block in block()) {
        let pairs = column(values.iter().map(|value| format!("{value} {}", value + 1)));
        let desk = Desk::new().with("values", column(&values)).with("pairs", pairs);
        desk.assert_all(&format!("reduce --input values --block {block}"), values.iter().sum::<i64>());
        desk.assert_all(&format!("dot --input pairs --block {block}"), values.iter().map(|a| a * (a + 1)).sum::<i64>());
    }

    #[test]
    fn every_byte_is_counted(bytes in prop::collection::vec(any::<u8>(), 0..5000), block in block()) {
        let counts: Vec<_> = (0..=255).map(|bin| bytes.iter().filter(|&&byte| byte == bin).count()).collect();
        Desk::new().with("bytes", bytes).assert_all(&format!("histogram --input bytes --block {block}"), counts);
    }

    #[test]
    fn lessons_in_one_dimension(size in size(), block in block()) {
        let shape = format!("--size {size} --block {block}");
        Desk::new().assert_all(&format!("vector-add host-memory {shape}"), size);
        Desk::new().results(&format!("dot reduce pi adder thread-ids {shape}"));
        Desk::new().assert_all(&format!("shared-memory --size {block}"), block);
    }

    #[test]
    fn any_rows_become_shares(width in size(), rows in 1..5_usize, block in block()) {
        Desk::new().assert_all(&format!("softmax --size {width} --height {rows} --block {block}"), width * rows);
    }

    #[test]
    fn any_scene_is_traced(width in 1..150_u32, height in 1..150_u32, spheres in 0..400_u32, block in block(), seed: u32) {
        let scene = format!("--size {spheres} --seed {seed}");
        Desk::new().results(&format!("ray-tracer --width {width} --height {height} --block {block} {scene}"));
    }

    #[test]
    fn lessons_in_two_dimensions(width in 1..70_u32, height in 1..24_u32, block in prop_oneof![block(), Just(512)]) {
        Desk::new().results(&format!("thread-ids convolution heat pitch --width {width} --height {height} --block {block}"));
        Desk::new().assert_all(&format!("transpose --width {height} --height {width}"), width * height);
    }
}
