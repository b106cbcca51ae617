use kernels_gpu::histogram::*;
use rand::Rng;

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "histogram",
    summary: "counting bytes, in which threads collide unless they use atomics",
    variants: &[
        Variant::new("cpu", "one loop on the host").rust_only(),
        Variant::new("racy", "a plain increment, which loses counts").broken_on_purpose(),
        Variant::new("global", "atomics in global memory"),
        Variant::new("shared", "atomics in shared memory, merged once a block"),
        Variant::new("tuned", "wide loads, and one set of counters a lane"),
        Variant::peer("cub"),
        Variant::peer("read"),
    ],
    knobs: &[
        Knob::Size("bytes", 0..=MOST_BYTES),
        Knob::Block,
        Knob::Seed,
        Knob::Input("any file"),
    ],
    workloads: &[Workload::Size(100 << 20), Workload::Size(1 << 30)],
    run,
};

/// One more could overflow a 32-bit bin.
const MOST_BYTES: usize = u32::MAX as usize;

/// Letters drawn from this come about as often as they do in English.
const PROSE: &[u8] = b"Each thread reads one byte of the text, and then adds to its bin.";

fn run(lab: &Lab) -> Result<()> {
    let all = &LESSON.variant_names();
    if let Some(path) = &lab.settings.input {
        return compare(lab, all, "input", &input::read_bytes(path, MOST_BYTES)?);
    }
    let mut data = vec![
        0;
        lab.settings
            .size()
            .unwrap_or(lab.sized(100 << 20, 256 << 10))
    ];
    lab.settings.random().fill_bytes(&mut data);
    compare(lab, all, "random", &data)?;

    // Real data is seldom even, and the fewer bins it hits, the more the atomics collide.
    if lab.is_bench() {
        data.iter_mut()
            .for_each(|byte| *byte = PROSE[usize::from(*byte) % PROSE.len()]);
        compare(lab, &["shared", "tuned"], "text", &data)?;
        data.fill(b'a');
        compare(lab, &["shared", "tuned"], "alike", &data)?;
    }
    Ok(())
}

fn compare(lab: &Lab, variants: &[&str], case: &str, data: &[u8]) -> Result<()> {
    let expected = count_on_cpu(data);

    let bytes = DeviceBuffer::from_slice(data)?;
    lab.compare_some(variants, case, data.len(), |trial| {
        let mut bins = poisoned::<u32>(BINS)?;
        match trial.variant {
            "cpu" => return Ok(judge(&trial.time_on_host(|| count_on_cpu(data)), &expected)),
            "read" => {
                trial.time_peer(peers::READ_BYTES, [&bytes; 2], &mut bins)?;
                return Ok(Verdict::limit());
            }
            "cub" => trial.time_peer(peers::CUB_HISTOGRAM, [&bytes; 2], &mut bins),
            _ => count_on_gpu(lab, trial, &bytes, &mut bins),
        }?;
        Ok(judge(&bins.as_host_vec()?, &expected))
    })?;

    let title = format!("Histogram of {} bytes", grouped(data.len()));
    lab.save(
        "histogram.png",
        &picture::bar_chart(&title, "value of the byte", "count", &expected),
    )
}

fn count_on_cpu(data: &[u8]) -> [u32; BINS] {
    let mut bins = [0; BINS];
    for &byte in data {
        bins[usize::from(byte)] += 1;
    }
    bins
}

fn count_on_gpu(
    lab: &Lab,
    trial: &Trial,
    bytes: &DeviceBuffer<u8>,
    bins: &mut DeviceBuffer<u32>,
) -> Result<f64> {
    let tuned: bool = trial.variant == "tuned";
    let threads: u32 = lab.settings.threads_or(if tuned { 512 } else { 256 });
    let mut blocks: u32 = lab.gpu.blocks_to_fill(bytes.len(), threads);
    if tuned {
        // Each block has 32 KiB of counters to clear and merge, so it pays to have few.
        blocks = blocks.min(lab.gpu.limits().multiprocessors * (1024 / threads));
    }

    let launch: Launch = trial.launch(blocks, threads);
    trial.time(|| {
        bins.set_zero()?;
        match trial.variant {
            // SAFETY: none. Its threads race, which is the lesson.
            "racy" => unsafe { histogram_racy(launch, bytes, bins) },
            "global" => histogram_global(launch, bytes, bins),
            "shared" => histogram_shared(launch, bytes, bins),
            _ => histogram_tuned(launch, bytes, bins),
        }
    })
}

fn judge(counts: &[u32], expected: &[u32]) -> Verdict {
    let [counted, len] =
        [counts, expected].map(|bins| bins.iter().map(|&count| u64::from(count)).sum::<u64>());
    let mut verdict = Verdict::all_equal(counts, expected).shown_as("all 256 bins right");
    if counted < len {
        verdict.shown = format!("lost {} of {} counts", grouped(len - counted), grouped(len));
    }
    verdict.with_value(counts)
}
