mod diagram;

use kernels_gpu::reduce::*;
use rand::RngExt;
use warpwise_harness::lab::{ExactSum, roundings_in_grid};

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "reduce",
    summary: "a sum as a tree, and why it matters which threads do the adding",
    variants: &[
        Variant::new("interleaved", "every second thread adds, then every fourth"),
        Variant::new("strided", "the same additions, by the first threads"),
        Variant::new("sequential", "the first half adds the second half"),
        Variant::new("multi-block", "each thread first adds many values alone"),
        Variant::new("shuffle", "the tree passes values between registers"),
        Variant::new("tuned", "wide loads; the last block finishes the sum"),
        Variant::peer("cub"),
        Variant::peer("read"),
    ],
    knobs: &[
        Knob::Size("elements", 0..=1 << 28),
        Knob::Block,
        Knob::Seed,
        Knob::Input("one column or row of numbers"),
    ],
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
    let (case, values) = match &lab.settings.input {
        Some(path) => ("input", input::read_series(path, lab.notes())?),
        None => {
            let n = lab.settings.size().unwrap_or(lab.sized(1 << 22, 1 << 16));
            (
                "random",
                lab.settings.random().random_iter().take(n).collect(),
            )
        }
    };
    let n = values.len();
    let exact = ExactSum::of(values.iter().map(|&value| value.into()))?;

    let values = DeviceBuffer::from_slice(&values)?;
    lab.compare(case, n, |trial| {
        if matches!(trial.variant, "cub" | "read") {
            return by_peer(trial, &values, &exact);
        }
        // The fewer blocks there are, the less the last one has to add.
        let threads = lab
            .settings
            .threads_or(if trial.variant == "tuned" { 1024 } else { 256 });
        if matches!(trial.variant, "shuffle" | "tuned") {
            skip_unless(threads.is_multiple_of(32), WHOLE_WARPS)?;
        }
        let blocks = match trial.variant {
            "interleaved" | "strided" | "sequential" => blocks_for(n, threads),
            "tuned" => lab.gpu.blocks_to_fill(n.div_ceil(4 * TUNED_LOADS), threads),
            _ => lab.gpu.blocks_to_fill(n, threads),
        };
        let roundings = roundings_in_grid(n, blocks, threads);
        if trial.variant == "tuned" {
            // It also adds its four quads, their four parts, and then the blocks' sums.
            let roundings = roundings + 6 + roundings_in_grid(blocks as usize, 1, threads);
            return Ok(exact.judge(
                finish_on_device(trial, &values, blocks, threads)?,
                roundings,
            ));
        }
        Ok(exact.judge(finish_on_host(trial, &values, blocks, threads)?, roundings))
    })?;
    lab.save("reduce.png", &diagram::draw())
}

fn finish_on_host(
    trial: &Trial,
    values: &DeviceBuffer<f32>,
    blocks: u32,
    threads: u32,
) -> Result<f64> {
    let launch: Launch = trial.launch(blocks, threads);
    let mut partials: DeviceBuffer<f32> = poisoned(blocks as usize)?;
    trial.time(|| match trial.variant {
        "interleaved" => reduce_interleaved(launch, values, &mut partials),
        "strided" => reduce_strided(launch, values, &mut partials),
        "sequential" => reduce_sequential(launch, values, &mut partials),
        "multi-block" => reduce_multi_block(launch, values, &mut partials),
        _ => reduce_shuffle(launch, values, &mut partials),
    })?;
    Ok(partials.as_host_vec()?.into_iter().map(f64::from).sum())
}

fn finish_on_device(
    trial: &Trial,
    values: &DeviceBuffer<f32>,
    blocks: u32,
    threads: u32,
) -> Result<f64> {
    let launch: Launch = trial.launch(blocks, threads);
    let mut partials: DeviceBuffer<f32> = poisoned(blocks as usize)?;
    let mut tickets: DeviceBox<u32> = DeviceBox::new(&0)?;
    let mut total: DeviceBox<f32> = DeviceBox::new(&f32::NAN)?;

    // SAFETY: `partials` has one cell a block. `tickets` starts at 0, and the kernel leaves it so.
    trial.time(|| unsafe {
        reduce_tuned(launch, values, &mut partials, &mut tickets, &mut total)
    })?;
    Ok(total.as_host_value()?.into())
}

fn by_peer(trial: &Trial, values: &DeviceBuffer<f32>, exact: &ExactSum) -> Result<Verdict> {
    let mut total: DeviceBuffer<f32> = poisoned(1)?;
    if trial.variant == "read" {
        trial.time_peer(peers::READ_FLOATS, [values; 2], &mut total)?;
        return Ok(Verdict::limit());
    }
    trial.time_peer(peers::CUB_SUM, [values; 2], &mut total)?;
    Ok(exact.judge_any_order(total.as_host_vec()?[0].into()))
}
