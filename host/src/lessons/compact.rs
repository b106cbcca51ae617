mod diagram;

use std::mem;

use kernels_gpu::compact::tuned::{self, compact_tuned};
use kernels_gpu::compact::*;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::prelude::*;
use super::sizes::{is_long, size_or};
use super::tiles::Tiles;

pub const LESSON: Lesson = Lesson {
    name: "compact",
    summary: "keeping some elements, each of which must find its new place",
    variants: &[
        Variant::new("atomic", "a counter hands out places; the order is lost"),
        Variant::new("warp", "a vote, and one atomic for the whole warp"),
        Variant::new("scan", "a scan finds the places; the order is kept"),
        Variant::new("tuned", "one pass; a tile is packed in shared memory"),
        Variant::peer("cub"),
    ],
    knobs: &[Knob::Size("elements", 0..=1 << 28), Knob::Seed],
    workloads: &[Workload::Size(1 << 24), Workload::Size(1 << 28)],
    run,
};

/// What `poisoned` leaves. It is above all values.
const UNWRITTEN: u32 = u32::MAX;

fn run(lab: &Lab) -> Result<()> {
    let n: usize = size_or(lab, 1 << 24, 1 << 18, 1 << 15);
    let all: &[&str] = &LESSON.variant_names();
    let name: &str = if is_long(lab, n) { "long" } else { "keep" };
    for percent in [50, 1, 99] {
        let is_for_all: bool = !lab.is_bench() || percent == 50 && !is_long(lab, n);
        let variants: &[&str] = if is_for_all { all } else { &["tuned"] };
        compare(lab, variants, &format!("{name} {percent}%"), percent, n)?;
    }
    lab.save("compact.png", &diagram::draw())
}

/// Value `i` is `2 * i`, or in `percent` of cases one more. So a value tells where it came from.
fn compare(lab: &Lab, variants: &[&str], case: &str, percent: u32, n: usize) -> Result<()> {
    let mut random: Xoshiro256PlusPlus = lab.settings.random();
    let value = |i: u32| 2 * i + u32::from(random.random::<u32>() % 100 < percent);
    let data: Vec<u32> = (0..n as u32).map(value).collect();
    let expected: Vec<u32> = compact_on_cpu(&data);

    let values: DeviceBuffer<u32> = DeviceBuffer::from_slice(&data)?;
    let mut found: Vec<u32> = vec![0; n];
    lab.compare_some(variants, case, n, |trial: &Trial| {
        let mut kept: DeviceBuffer<u32> = poisoned(n)?;
        let count: u32 = match trial.variant {
            "atomic" | "warp" => with_a_counter(trial, &values, &mut kept)?,
            "scan" => in_three_launches(trial, &values, &mut kept)?,
            "tuned" => in_one_launch(trial, &values, &mut kept)?,
            _ => {
                trial.time_peer(peers::CUB_KEEP_ODD, [&values; 2], &mut kept)?;
                // Its own count stays in its scratch memory.
                expected.len() as u32
            }
        };
        kept.copy_to(&mut found)?;
        let (front, rest): (&[u32], &[u32]) = found.split_at(expected.len());
        let is_rest_clean: bool = rest.iter().all(|&cell: &u32| cell == UNWRITTEN);
        let verdict: Verdict = match trial.variant {
            "atomic" | "warp" => judge_in_any_order(front, &data),
            _ => Verdict::all_equal(front, &expected)
                .shown_as(format!("{} kept, in order", grouped(count))),
        };
        Ok(verdict
            .and(Verdict::equal(count, expected.len() as u32))
            .and(Verdict::new(
                is_rest_clean,
                (),
                "wrote past the kept values",
            )))
    })
}

/// With no branch, which a CPU would guess wrong half of the time.
fn compact_on_cpu(values: &[u32]) -> Vec<u32> {
    let (mut kept, mut count): (Vec<u32>, usize) = (vec![0; values.len()], 0);
    for &value in values {
        kept[count] = value;
        count += usize::from(is_kept(value));
    }
    kept.truncate(count);
    kept
}

/// Each of these three gives the number of kept values.
fn with_a_counter(
    trial: &Trial,
    values: &DeviceBuffer<u32>,
    kept: &mut DeviceBuffer<u32>,
) -> Result<u32> {
    let launch: Launch = trial.launch(blocks_for(values.len(), THREADS), THREADS);
    let mut count: DeviceBuffer<u32> = poisoned(1)?;
    trial.time(|| {
        count.set_zero()?;
        match trial.variant {
            "atomic" => compact_atomic(launch, values, kept, &mut count),
            _ => compact_warp(launch, values, kept, &mut count),
        }
    })?;
    Ok(count.as_host_vec()?[0])
}

fn in_three_launches(
    trial: &Trial,
    values: &DeviceBuffer<u32>,
    kept: &mut DeviceBuffer<u32>,
) -> Result<u32> {
    let blocks: usize = blocks_for(values.len(), THREADS) as usize;
    let launch: Launch = trial.launch(blocks as u32, THREADS);
    let mut counts: DeviceBuffer<u32> = poisoned(blocks)?;
    let mut ends: DeviceBuffer<u32> = poisoned(blocks)?;
    let mut tiles: Tiles = Tiles::for_scan(trial, blocks)?;
    trial.time(|| {
        compact_counts(launch, values, &mut counts)?;
        let (scan, board): (Launch, &mut DeviceBuffer<u64>) = tiles.cleared()?;
        compact_ends(scan, &counts, &mut ends, board)?;
        compact_scan(launch, values, &ends, kept)
    })?;
    Ok(ends.as_host_vec()?[blocks - 1])
}

fn in_one_launch(
    trial: &Trial,
    values: &DeviceBuffer<u32>,
    kept: &mut DeviceBuffer<u32>,
) -> Result<u32> {
    let mut tiles: Tiles = Tiles::new(trial, values.len(), tuned::TILE, tuned::THREADS)?;
    let mut count: DeviceBox<u32> = DeviceBox::new(&UNWRITTEN)?;
    trial.time(|| {
        let (launch, board): (Launch, &mut DeviceBuffer<u64>) = tiles.cleared()?;
        // SAFETY: `tiles` has a block for each tile and has cleared the board, and `--size` has a limit.
        unsafe { compact_tuned(launch, values, kept, &mut count, board) }
    })?;
    Ok(count.as_host_value()?)
}

/// Each must be one of the values that are to be kept, and none may come twice.
fn judge_in_any_order(kept: &[u32], values: &[u32]) -> Verdict {
    let mut is_missing: Vec<bool> = values.iter().map(|&value: &u32| is_kept(value)).collect();
    let mut is_new = |value: u32| {
        is_missing
            .get_mut(value as usize / 2)
            .is_some_and(mem::take)
    };
    match (kept.iter()).position(|&value: &u32| !(is_kept(value) && is_new(value))) {
        Some(i) => Verdict::new(false, i, format!("element {i} should not be {}", kept[i])),
        None => {
            let shown: String = format!("{} kept, in any order", grouped(kept.len()));
            Verdict::new(true, kept.len(), shown)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_order_passes_but_no_repeated_or_foreign_value() {
        let is_right = |kept: [u32; 2]| judge_in_any_order(&kept, &[1, 2, 5]).ok;
        assert!(is_right([1, 5]) && is_right([5, 1]));
        for wrong in [[1, 1], [1, 2], [1, 3], [1, 4], [1, UNWRITTEN]] {
            assert!(!is_right(wrong), "{wrong:?}");
        }
    }
}
