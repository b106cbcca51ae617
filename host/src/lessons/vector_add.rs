use std::time::Instant;

use kernels_gpu::vector_add::*;

use super::element::Element;
use super::prelude::*;
use super::sizes::size_or;

pub const LESSON: Lesson = Lesson {
    name: "vector-add",
    summary: "c = a + b, and four ways to share the elements among threads",
    variants: &[
        Variant::new("one-block", "a thread an element, in one block"),
        Variant::new("block-per-element", "a block an element"),
        Variant::new("thread-per-element", "many blocks of many threads"),
        Variant::new("grid-stride", "each thread takes several elements"),
        Variant::new("tuned", "four elements a load"),
        Variant::peer("thrust"),
        Variant::peer("copy"),
    ],
    knobs: &[
        Knob::Size("elements", 0..=1 << 28),
        Knob::Block,
        Knob::Input("two columns of numbers"),
    ],
    workloads: &[Workload::Size(1 << 22), Workload::Size(1 << 26)],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let all = &LESSON.variant_names();
    let ramp = |n| (0..n as i32).map(|i| (i, 2 * i)).unzip();
    if let Some(path) = &lab.settings.input {
        return compare(lab, all, "input", input::read_pairs(path, lab.notes())?);
    }
    if let Some(n) = lab.settings.size() {
        return compare(lab, all, "ramp", ramp(n));
    }
    compare(lab, all, "tens", (1..=5).map(|i| (i, 10 * i)).unzip())?;
    compare(lab, all, "squares", (0..10).map(|i| (i, i * i)).unzip())?;
    compare(lab, all, "hundred", ramp(100))?;
    compare(
        lab,
        all,
        "floats",
        (0..2560).map(|i| (i as f32, (2560 - i) as f32)).unzip(),
    )?;

    let n: usize = size_or(lab, 80 << 20, 5 << 20, 1 << 16);
    // The first two variants are not meant for so many.
    compare(lab, &all[2..], "ramp", ramp(n))
}

fn compare<T: Element>(
    lab: &Lab,
    variants: &[&str],
    case: &str,
    (a, b): (Vec<T>, Vec<T>),
) -> Result<()> {
    let n = a.len();
    let start = Instant::now();
    let expected: Vec<T> = a.iter().zip(&b).map(|(&a, &b)| a + b).collect();
    if n > 1024 && !lab.gpu.is_emulated() {
        lab.note(format!(
            "One CPU core adds {} elements in {}.",
            grouped(n),
            duration(micros_since(start))
        ));
    }

    let a = DeviceBuffer::from_slice(&a)?;
    let b = DeviceBuffer::from_slice(&b)?;
    lab.compare_some(variants, case, n, |trial| {
        if matches!(trial.variant, "thrust" | "copy") {
            return by_peer(trial, [&a, &b], &expected);
        }
        let (blocks, threads): (u32, u32) = shape(lab, trial.variant, n)?;
        let launch: Launch = trial.launch(blocks, threads);
        let mut c: DeviceBuffer<T> = poisoned(n)?;
        trial.time(|| match trial.variant {
            "one-block" => add_one_block(launch, &a, &b, &mut c),
            "block-per-element" => add_block_per_element(launch, &a, &b, &mut c),
            "thread-per-element" => add_thread_per_element(launch, &a, &b, &mut c),
            "grid-stride" => add_grid_stride(launch, &a, &b, &mut c),
            _ => add_tuned(launch, &a, &b, &mut c),
        })?;
        // One addition rounds the same way everywhere, so even floats must be equal.
        Ok(Verdict::all_equal(&c.as_host_vec()?, &expected))
    })
}

/// Blocks, and threads a block. The variants differ in little else.
fn shape(lab: &Lab, variant: &str, n: usize) -> Result<(u32, u32)> {
    let threads = lab
        .settings
        .threads_or(if variant == "tuned" { 1024 } else { 256 });
    Ok(match variant {
        "one-block" => (1, lab.settings.one_block_for(n)?),
        "block-per-element" => {
            skip_unless(
                lab.settings.threads_or(1) == 1,
                "needs blocks of one thread",
            )?;
            (blocks_for(n, 1), 1)
        }
        "thread-per-element" => (blocks_for(n, threads), threads),
        "grid-stride" => (lab.gpu.blocks_to_fill(n, threads), threads),
        _ => (blocks_for(n.div_ceil(4), threads), threads),
    })
}

fn by_peer<T: Element>(
    trial: &Trial,
    inputs: [&DeviceBuffer<T>; 2],
    expected: &[T],
) -> Result<Verdict> {
    let mut c: DeviceBuffer<T> = poisoned(expected.len())?;
    if trial.variant == "copy" {
        trial.time_peer(peers::copy(), inputs, &mut c)?;
        return Ok(Verdict::limit());
    }
    trial.time_peer(T::THRUST_ADD, inputs, &mut c)?;
    Ok(Verdict::all_equal(&c.as_host_vec()?, expected))
}
