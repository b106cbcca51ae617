mod diagram;

use cust::memory::DeviceCopy;
use kernels_gpu::Number;
use kernels_gpu::scan::tuned::{self, scan_tuned};
use kernels_gpu::scan::*;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::prelude::*;
use super::sizes::{is_long, size_or};
use super::tiles::Tiles;

pub const LESSON: Lesson = Lesson {
    name: "scan",
    summary: "running sums, in which each result seems to wait for the one before",
    variants: &[
        Variant::new("doubling", "add the cell 1 to the left, then 2, then 4"),
        Variant::new("work-efficient", "up a tree and down again"),
        Variant::new("shuffle", "doubling between registers, then across warps"),
        Variant::new(
            "multi-block",
            "sum the tiles, scan the sums, scan the tiles",
        ),
        Variant::new("tuned", "one pass; a block looks back at earlier tiles"),
        Variant::peer("cub"),
        Variant::peer("copy"),
    ],
    knobs: &[Knob::Size("elements", 0..=1 << 28), Knob::Seed],
    workloads: &[
        Workload::Size(1 << 20),
        Workload::Size(1 << 22),
        Workload::Size(1 << 24),
        Workload::Size(1 << 26),
        Workload::Size(1 << 28),
    ],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let n: usize = size_or(lab, 1 << 24, 1 << 18, 1 << 15);
    let all: Vec<&str> = LESSON.variant_names();
    if is_long(lab, n) {
        return compare_digits(lab, &["multi-block", "tuned"], "long", n);
    }
    compare_digits(lab, &all, "digits", n)?;
    if !lab.is_bench() {
        compare_floats(lab, n)?;
    }
    lab.save("scan.png", &diagram::draw())
}

/// The values are from 0 to 9, so even 2²⁸ of them have a sum that fits in 32 bits.
fn compare_digits(lab: &Lab, variants: &[&str], case: &str, n: usize) -> Result<()> {
    let mut random: Xoshiro256PlusPlus = lab.settings.random();
    let mut expected: Vec<u32> = (0..n).map(|_: usize| random.random::<u32>() % 10).collect();
    let values: DeviceBuffer<u32> = DeviceBuffer::from_slice(&expected)?;
    let mut sum: u32 = 0;
    for value in &mut expected {
        sum += *value;
        *value = sum;
    }

    let mut found: Vec<u32> = vec![0; n];
    lab.compare_some(variants, case, n, |trial: &Trial| {
        let mut sums: DeviceBuffer<u32> = poisoned(n)?;
        let one_block: Launch = trial.launch(1, TILE as u32);
        match trial.variant {
            "doubling" => trial.time(|| scan_doubling(one_block, &values, &mut sums)),
            "work-efficient" => trial.time(|| scan_work_efficient(one_block, &values, &mut sums)),
            "shuffle" => trial.time(|| scan_shuffle(one_block, &values, &mut sums)),
            "multi-block" => in_three_launches(trial, &values, &mut sums),
            "tuned" => in_one_launch(trial, &values, &mut sums),
            "cub" => trial.time_peer(peers::CUB_SCAN, [&values; 2], &mut sums),
            _ => {
                trial.time_peer(peers::copy(), [&values; 2], &mut sums)?;
                return Ok(Verdict::limit());
            }
        }?;
        sums.copy_to(&mut found)?;
        Ok(Verdict::all_equal(&found, &expected))
    })
}

fn in_three_launches(
    trial: &Trial,
    values: &DeviceBuffer<u32>,
    sums: &mut DeviceBuffer<u32>,
) -> Result<f64> {
    let tiles: u32 = blocks_for(values.len(), TILE as u32);
    let all_blocks: Launch = trial.launch(tiles, TILE as u32);
    let one_block: Launch = trial.launch(1, TILE as u32);
    let mut totals: DeviceBuffer<u32> = poisoned(tiles as usize)?;
    let mut ends: DeviceBuffer<u32> = poisoned(tiles as usize)?;
    trial.time(|| {
        scan_tile_totals(all_blocks, values, &mut totals)?;
        scan_shuffle(one_block, &totals, &mut ends)?;
        scan_multi_block(all_blocks, values, &ends, sums)
    })
}

fn in_one_launch<T: Number + DeviceCopy>(
    trial: &Trial,
    values: &DeviceBuffer<T>,
    sums: &mut DeviceBuffer<T>,
) -> Result<f64> {
    let mut tiles: Tiles = Tiles::for_scan(trial, values.len())?;
    trial.time(|| {
        let (launch, board): (Launch, &mut DeviceBuffer<u64>) = tiles.cleared()?;
        scan_tuned(launch, values, sums, board)
    })
}

/// The order of the additions depends on how far a block has to look back, and so do the last digits.
fn compare_floats(lab: &Lab, n: usize) -> Result<()> {
    let floats: Vec<f32> = lab.settings.random().random_iter().take(n).collect();
    let add = |sum: &mut f64, &value: &f32| {
        *sum += f64::from(value);
        Some(*sum)
    };
    let exact: Vec<f64> = floats.iter().scan(0.0, add).collect();
    // A value is rounded once for each tile at most, and fewer than 64 times besides.
    let error: f64 = (n.div_ceil(tuned::TILE) + 64) as f64 * f64::from(f32::EPSILON) / 2.0;
    let is_near = |&sum: &f32, exact: &f64| (f64::from(sum) - exact).abs() <= exact * error;

    let values: DeviceBuffer<f32> = DeviceBuffer::from_slice(&floats)?;
    lab.compare_some(&["tuned"], "floats", n, |trial: &Trial| {
        let mut sums: DeviceBuffer<f32> = poisoned(n)?;
        in_one_launch(trial, &values, &mut sums)?;
        Ok(Verdict::all_agree(&sums.as_host_vec()?, &exact, is_near))
    })
}
