mod diagram;

use std::{mem, thread};

use kernels_gpu::sort::tuned::{self, sort_tuned};
use kernels_gpu::sort::*;
use rand::RngExt;
use warpwise_harness::memory::poison;

use super::prelude::*;
use super::sizes::{is_long, size_or};
use super::tiles::Tiles;

pub const LESSON: Lesson = Lesson {
    name: "sort",
    summary: "sorting keys, by comparing them and by counting their digits",
    variants: &[
        Variant::new("bitonic", "a fixed network of comparisons"),
        Variant::new("split", "a bit a pass: zeros first, then ones"),
        Variant::new("radix", "a byte a pass, with a count for each digit"),
        Variant::new("tuned", "one launch a byte; tiles sort in shared memory"),
        Variant::peer("cub"),
    ],
    knobs: &[Knob::Size("keys", 0..=1 << 28), Knob::Seed],
    workloads: &[Workload::Size(1 << 24), Workload::Size(1 << 28)],
    run,
};

type Keys = DeviceBuffer<u32>;

fn run(lab: &Lab) -> Result<()> {
    let n: usize = size_or(lab, 1 << 24, 30_000, 10_000);
    let random = || lab.settings.random().random_iter::<u32>().take(n);
    if is_long(lab, n) {
        return compare(lab, &["tuned"], "long", random().collect());
    }
    compare(lab, &LESSON.variant_names(), "random", random().collect())?;
    if !lab.is_bench() {
        // Whole warps then have one digit, and real keys equal the padding.
        let few = random().map(|key: u32| [0, 255, 1 << 31, u32::MAX][key as usize % 4]);
        compare(lab, &["radix", "tuned"], "repeats", few.collect())?;
    }
    lab.save("sort.png", &diagram::draw())
}

fn compare(lab: &Lab, variants: &[&str], case: &str, mut expected: Vec<u32>) -> Result<()> {
    let n: usize = expected.len();
    let keys: Keys = DeviceBuffer::from_slice(&expected)?;
    sort_on_cpu(&mut expected);

    let mut found: Vec<u32> = vec![0; n];
    // All variants get the same buffers: where those lie can change a sort's time by a tenth.
    let mut buffers: Buffers = Buffers {
        keys: &keys,
        sorted: poisoned(n)?,
        spare: poisoned(n)?,
    };
    let tiles: usize = blocks_for(n, tuned::TILE as u32) as usize;
    let mut board: DeviceBuffer<u32> = poisoned((1 + tiles) * tuned::COLUMNS)?;
    lab.compare_some(variants, case, n, |trial: &Trial| {
        poison(&mut buffers.sorted)?;
        poison(&mut buffers.spare)?;
        match trial.variant {
            "bitonic" => by_network(trial, &mut buffers),
            "split" => by_bits(trial, &mut buffers),
            "radix" => by_bytes(trial, &mut buffers),
            "tuned" => by_looking_back(lab, trial, &mut buffers, &mut board),
            _ => trial.time_peer(peers::CUB_SORT, [&keys; 2], &mut buffers.sorted),
        }?;
        buffers.sorted.copy_to(&mut found)?;
        Ok(Verdict::all_equal(&found, &expected))
    })
}

/// On several cores, if it is long: one would take seconds.
fn sort_on_cpu(keys: &mut [u32]) {
    if keys.len() <= 1 << 22 {
        return keys.sort_unstable();
    }
    let (low, _, high): (&mut [u32], &mut u32, &mut [u32]) =
        keys.select_nth_unstable(keys.len() / 2);
    thread::scope(|scope: &thread::Scope| {
        scope.spawn(|| sort_on_cpu(low));
        sort_on_cpu(high);
    });
}

/// The passes go to and fro between two buffers. `keys` stays as it is, so a sort can be timed again.
struct Buffers<'a> {
    keys: &'a Keys,
    sorted: Keys,
    spare: Keys,
}

impl Buffers<'_> {
    /// Calls `pass(step, from, to)` for each of the `steps`. The last writes what is then `sorted`.
    fn in_passes(
        &mut self,
        steps: impl IntoIterator<Item = u32>,
        mut pass: impl FnMut(u32, &Keys, &mut Keys) -> warpwise::Result<()>,
    ) -> warpwise::Result<()> {
        for (done, step) in steps.into_iter().enumerate() {
            let from: &Keys = if done == 0 { self.keys } else { &self.sorted };
            pass(step, from, &mut self.spare)?;
            mem::swap(&mut self.sorted, &mut self.spare);
        }
        Ok(())
    }
}

fn by_network(trial: &Trial, buffers: &mut Buffers) -> Result<f64> {
    let n: usize = buffers.keys.len();
    let launch: Launch = trial.launch(blocks_for(n, THREADS), THREADS);
    // Two sorted runs are merged by one step that mirrors them, and then by ever nearer partners.
    let merge = |level: u32| {
        let nearer = (0..level).rev().map(|bit: u32| 1 << bit);
        [(2 << level) - 1].into_iter().chain(nearer)
    };
    let levels: u32 = n.max(2).next_power_of_two().ilog2();
    let step = |flip: u32, from: &Keys, to: &mut Keys| sort_bitonic(launch, from, to, flip);
    trial.time(|| buffers.in_passes((0..levels).flat_map(merge), step))
}

fn by_bits(trial: &Trial, buffers: &mut Buffers) -> Result<f64> {
    let blocks: usize = blocks_for(buffers.keys.len(), THREADS) as usize;
    let launch: Launch = trial.launch(blocks as u32, THREADS);
    let mut counts: Counts = Counts::new(trial, blocks)?;
    trial.time(|| {
        buffers.in_passes(0..u32::BITS, |bit: u32, from: &Keys, to: &mut Keys| {
            sort_split_counts(launch, from, &mut counts.counts, bit)?;
            sort_split(launch, from, counts.scanned()?, to, bit)
        })
    })
}

fn by_bytes(trial: &Trial, buffers: &mut Buffers) -> Result<f64> {
    let blocks: u32 = blocks_for(buffers.keys.len(), RADIX_TILE as u32);
    let launch: Launch = trial.launch(blocks, 32);
    let mut counts: Counts = Counts::new(trial, DIGITS * blocks as usize)?;
    trial.time(|| {
        buffers.in_passes(0..PASSES as u32, |pass: u32, from: &Keys, to: &mut Keys| {
            sort_radix_counts(launch, from, &mut counts.counts, pass)?;
            sort_radix(launch, from, counts.scanned()?, to, pass)
        })
    })
}

fn by_looking_back(
    lab: &Lab,
    trial: &Trial,
    buffers: &mut Buffers,
    board: &mut DeviceBuffer<u32>,
) -> Result<f64> {
    let tiles: u32 = blocks_for(buffers.keys.len(), tuned::TILE as u32);
    // Each block of the census has 32 KiB of counters to clear and merge, so it pays to have few.
    let few: u32 = tiles.min(4 * lab.gpu.limits().multiprocessors);
    let [census, starts, launch]: [Launch; 3] =
        [few, PASSES as u32, tiles].map(|blocks: u32| trial.launch(blocks, tuned::THREADS));
    let mut tickets: DeviceBuffer<u64> = poisoned(PASSES)?;
    trial.time(|| {
        board.set_zero()?;
        sort_census(census, buffers.keys, &mut *board)?;
        sort_starts(starts, &mut *board, &mut tickets)?;
        buffers.in_passes(0..PASSES as u32, |pass: u32, from: &Keys, to: &mut Keys| {
            // SAFETY: the grid and the board fit the tiles, the three steps above have just run,
            // and `--size` has a limit.
            unsafe { sort_tuned(launch, from, to, pass, &mut *board, &mut tickets) }
        })
    })
}

/// What the first launch of a pass counts, and the memory for scanning that.
struct Counts<'a> {
    counts: DeviceBuffer<u32>,
    ends: DeviceBuffer<u32>,
    tiles: Tiles<'a>,
}

impl<'a> Counts<'a> {
    fn new(trial: &Trial<'a>, len: usize) -> Result<Self> {
        Ok(Self {
            counts: poisoned(len)?,
            ends: poisoned(len)?,
            tiles: Tiles::for_scan(trial, len)?,
        })
    }

    fn scanned(&mut self) -> warpwise::Result<&DeviceBuffer<u32>> {
        let (launch, board): (Launch, &mut DeviceBuffer<u64>) = self.tiles.cleared()?;
        sort_ends(launch, &self.counts, &mut self.ends, board)?;
        Ok(&self.ends)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reference_sorts_what_it_shares_out() {
        let len = (1 << 22) + 1;
        let mut keys: Vec<u32> = (0..len).map(|i| (i + len / 3) % len).collect();
        sort_on_cpu(&mut keys);
        assert!(keys.into_iter().eq(0..len));
    }
}
