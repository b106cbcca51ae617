mod recorded;
mod roofline;

use cust::device::DeviceAttribute;
use kernels_gpu::occupancy::series;
use rand::Rng;

use super::prelude::*;
use super::sizes::size_or;
use roofline::Spot;

pub const LESSON: Lesson = Lesson {
    name: "occupancy",
    summary: "how many warps and loads keep a GPU busy, and the roofline",
    variants: &[
        Variant::new("block-size", "only whole blocks fit, and only so many"),
        Variant::new("shared-memory", "the more a block reserves, the fewer fit"),
        Variant::new("loads", "several loads a thread make up for few warps"),
        Variant::new(
            "arithmetic",
            "more work for each byte, until that is the limit",
        ),
    ],
    knobs: &[Knob::Size("elements", 0..=1 << 28), Knob::Seed],
    workloads: &[Workload::Size(FULL as u64)],
    run,
};

/// Several times what any cache holds.
const FULL: usize = 1 << 26;

/// One way to launch the kernel.
#[derive(Clone, Copy)]
struct Point {
    threads: u32,
    /// The kernel does not use it. Reserving it is enough to keep other blocks out.
    shared_kib: u32,
    loads: usize,
    degree: u32,
}

/// Each variant changes one thing at a time. This gives the variant, the case and the launch.
fn sweeps() -> Vec<(&'static str, String, Point)> {
    let plain: Point = Point {
        threads: 64,
        shared_kib: 0,
        loads: 1,
        degree: 1,
    };
    let crowded: Point = Point {
        shared_kib: 48,
        ..plain
    };
    let well_fed: Point = Point {
        threads: 256,
        loads: 8,
        ..plain
    };

    let mut points: Vec<(&str, String, Point)> = Vec::new();
    for threads in [32, 64, 256, 768, 1024] {
        points.push((
            "block-size",
            format!("{threads}-threads"),
            Point { threads, ..plain },
        ));
    }
    for shared_kib in [0, 16, 32, 48] {
        points.push((
            "shared-memory",
            format!("{shared_kib}-KiB"),
            Point {
                shared_kib,
                ..plain
            },
        ));
    }
    for loads in [1, 2, 4, 8, 16] {
        points.push((
            "loads",
            format!("{loads}-at-once"),
            Point { loads, ..crowded },
        ));
    }
    for degree in [1, 4, 16, 64, 256] {
        points.push((
            "arithmetic",
            format!("degree-{degree}"),
            Point { degree, ..well_fed },
        ));
    }
    points
}

impl Point {
    /// For each value: two for each power, and one for the sum.
    fn operations(self) -> f64 {
        f64::from(2 * self.degree + 1)
    }
}

fn run(lab: &Lab) -> Result<()> {
    let n: usize = size_or(lab, FULL, 1 << 16, 1 << 12);

    // With only 256 different values, the CPU can work out the series once for each.
    let mut bytes: Vec<u8> = vec![0; n];
    lab.settings.random().fill_bytes(&mut bytes);
    let mut counts: [u32; 256] = [0; 256];
    bytes
        .iter()
        .for_each(|&byte: &u8| counts[usize::from(byte)] += 1);
    let values: Vec<f32> = bytes
        .iter()
        .map(|&byte: &u8| f32::from(byte) / 256.0)
        .collect();
    let values: DeviceBuffer<f32> = DeviceBuffer::from_slice(&values)?;

    let mut measured: Vec<Spot> = Vec::new();
    for (variant, case, point) in sweeps() {
        lab.compare_some(&[variant], &case, n, |trial: &Trial| {
            let (verdict, micros): (Verdict, f64) = measure(lab, trial, point, &values, &counts)?;
            if variant == "arithmetic" && n > 0 && !lab.gpu.is_emulated() {
                measured.push(Spot::new(point.operations(), 4.0, n as f64 / micros));
            }
            Ok(verdict)
        })?;
    }
    if lab.gpu.is_emulated() {
        lab.note("The warps are the emulator's, which counts no registers.");
    }
    lab.note_on_speed("Each launch has as many blocks as the device holds at once.");
    let picture: image::RgbImage = roofline::draw(&recorded::read()?, lab.gpu.name(), &measured);
    lab.save("roofline.png", &picture)
}

/// The verdict's value is the warps that a multiprocessor holds.
fn measure(
    lab: &Lab,
    trial: &Trial,
    point: Point,
    values: &DeviceBuffer<f32>,
    counts: &[u32; 256],
) -> Result<(Verdict, f64)> {
    let Point {
        threads,
        loads,
        degree,
        ..
    }: Point = point;
    let (n, shared_bytes): (usize, u32) = (values.len(), point.shared_kib << 10);

    let resident: u32 = (trial.kernels.function(&format!("series_{loads}"))?)
        .max_active_blocks_per_multiprocessor(threads.into(), shared_bytes as usize)?;
    let blocks: u32 = (resident * lab.gpu.limits().multiprocessors).min(blocks_for(n, threads));
    let launch: Launch = trial.launch(blocks, threads).shared_bytes(shared_bytes);

    let mut sums: DeviceBuffer<f32> = poisoned((blocks * threads) as usize)?;
    let micros: f64 = trial.time(|| match loads {
        1 => series::<1>(launch, values, degree, &mut sums),
        2 => series::<2>(launch, values, degree, &mut sums),
        4 => series::<4>(launch, values, degree, &mut sums),
        8 => series::<8>(launch, values, degree, &mut sums),
        _ => series::<16>(launch, values, degree, &mut sums),
    })?;

    let total: f64 = sums.as_host_vec()?.into_iter().map(f64::from).sum();
    let exact: f64 = on_cpu(counts, degree);
    // One for each power, and for each value that a thread adds.
    let roundings: usize = degree as usize + loads + n.div_ceil(sums.len());
    let bound: f64 = exact * roundings as f64 * f64::from(f32::EPSILON / 2.0);

    let most: i32 = lab
        .gpu
        .device()
        .get_attribute(DeviceAttribute::MaxThreadsPerMultiprocessor)?
        / 32;
    let warps: u32 = resident * threads / 32;
    let shown: String = format!(
        "{warps} of {most} warps, {} loads, {} FLOP a byte",
        warps as usize * loads,
        point.operations() / 4.0
    );
    Ok((
        Verdict::near(total, exact, bound)
            .shown_as(shown)
            .with_value(warps),
        micros,
    ))
}

/// By the formula for a geometric series.
fn on_cpu(counts: &[u32; 256], degree: u32) -> f64 {
    let series = |x: f64| (1.0 - x.powi(degree as i32 + 1)) / (1.0 - x);
    let part = |(byte, &count): (u32, &u32)| f64::from(count) * series(f64::from(byte) / 256.0);
    (0..).zip(counts).map(part).sum()
}
