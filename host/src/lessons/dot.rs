use std::mem;

use kernels_gpu::dot::*;
use warpwise_harness::lab::{ExactSum, roundings_in_grid};

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "dot",
    summary: "the dot product, in which threads cooperate through shared memory",
    variants: &[
        Variant::new("one-block", "products in shared memory; thread 0 adds them"),
        Variant::new(
            "shared",
            "a tree in each block; the host adds the blocks' sums",
        ),
        Variant::new("shuffle", "the tree passes values between registers"),
        Variant::new(
            "tuned",
            "wide loads; atomics add to a total that the launch before cleared",
        ),
        Variant::peer("cublas"),
    ],
    knobs: &[
        Knob::Size("elements", 0..=1 << 28),
        Knob::Block,
        Knob::Input("two columns of numbers"),
    ],
    workloads: &[
        Workload::Size(1 << 15),
        Workload::Size(1 << 18),
        Workload::Size(1 << 20),
        Workload::Size(1 << 22),
        Workload::Size(1 << 24),
        Workload::Size(1 << 26),
        Workload::Size(1 << 28),
    ],
    run,
};

/// The classic case uses no more blocks than this. Other cases fill the device.
const CLASSIC_BLOCKS: u32 = 32;

fn run(lab: &Lab) -> Result<()> {
    let ramp = |n| (0..n).map(|i| (i as f32, 2.0 * i as f32)).unzip();
    if let Some(path) = &lab.settings.input {
        return compare(
            lab,
            "input",
            input::read_pairs(path, lab.notes())?,
            u32::MAX,
        );
    }
    if let Some(n) = lab.settings.size() {
        return compare(lab, "ramp", ramp(n), u32::MAX);
    }
    let counting = (1..=100).map(|i| (i as f32, 2.0)).unzip();
    compare(lab, "counting", counting, CLASSIC_BLOCKS)?;
    compare(lab, "ramp", ramp(33 * 1024), CLASSIC_BLOCKS)
}

fn compare(lab: &Lab, case: &str, (a, b): (Vec<f32>, Vec<f32>), most_blocks: u32) -> Result<()> {
    let n = a.len();
    let exact = ExactSum::of(a.iter().zip(&b).map(|(&a, &b)| f64::from(a) * f64::from(b)))?;
    let threads = lab.settings.threads_or(256);
    let blocks_for_work = |work: usize| lab.gpu.blocks_to_fill(work, threads).min(most_blocks);
    let blocks = blocks_for_work(n);
    // One more for the multiplication.
    let roundings = roundings_in_grid(n, blocks, threads) + 1;

    let a = DeviceBuffer::from_slice(&a)?;
    let b = DeviceBuffer::from_slice(&b)?;
    lab.compare(case, n, |trial| {
        if matches!(trial.variant, "shuffle" | "tuned") {
            skip_unless(threads.is_multiple_of(32), WHOLE_WARPS)?;
        }
        Ok(match trial.variant {
            "one-block" => {
                let threads = lab.settings.one_block_for(n)?;
                exact.judge(finish_on_host(trial, &a, &b, 1, threads)?, n + 1)
            }
            "tuned" => {
                let blocks = blocks_for_work(n.div_ceil(4 * TUNED_LOADS));
                // It also adds the four parts of a quad, and then each block's sum in turn.
                let roundings = roundings_in_grid(n, blocks, threads) + 5 + blocks as usize;
                exact.judge(finish_on_device(trial, &a, &b, blocks, threads)?, roundings)
            }
            "cublas" => {
                let mut total: DeviceBuffer<f32> = poisoned(1)?;
                trial.time_peer(peers::CUBLAS_DOT, [&a, &b], &mut total)?;
                exact.judge_any_order(total.as_host_vec()?[0].into())
            }
            _ => exact.judge(finish_on_host(trial, &a, &b, blocks, threads)?, roundings),
        })
    })
}

fn finish_on_host(
    trial: &Trial,
    a: &DeviceBuffer<f32>,
    b: &DeviceBuffer<f32>,
    blocks: u32,
    threads: u32,
) -> Result<f64> {
    let launch: Launch = trial.launch(blocks, threads);
    let mut partials: DeviceBuffer<f32> = poisoned(blocks as usize)?;
    trial.time(|| match trial.variant {
        "one-block" => dot_one_block(launch, a, b, &mut partials),
        "shared" => dot_shared(launch, a, b, &mut partials),
        _ => dot_shuffle(launch, a, b, &mut partials),
    })?;
    Ok(partials.as_host_vec()?.into_iter().map(f64::from).sum())
}

fn finish_on_device(
    trial: &Trial,
    a: &DeviceBuffer<f32>,
    b: &DeviceBuffer<f32>,
    blocks: u32,
    threads: u32,
) -> Result<f64> {
    let mut total: DeviceBox<f32> = DeviceBox::new(&f32::NAN)?;
    let mut next_total: DeviceBox<f32> = DeviceBox::new(&0.0)?;
    trial.time(|| {
        // Each launch adds to the total that the last one cleared.
        mem::swap(&mut total, &mut next_total);
        dot_tuned(
            trial.launch(blocks, threads),
            a,
            b,
            &mut total,
            &mut next_total,
        )
    })?;
    Ok(total.as_host_value()?.into())
}
