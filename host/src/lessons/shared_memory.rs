use kernels_gpu::shared_memory::{reverse_carved, reverse_dynamic, reverse_static};

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "shared-memory",
    summary: "reversing an array, and three ways to get shared memory",
    variants: &[
        Variant::new("static", "its size is fixed when the kernel is compiled"),
        Variant::new("dynamic", "the launch gives its size"),
        Variant::new(
            "carved",
            "ints, floats and bytes divide one dynamic allocation",
        ),
    ],
    knobs: &[Knob::Size("elements", 1..=1024)],
    workloads: &[],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let n = lab.settings.size().unwrap_or(64);
    let rising: Vec<_> = (0..n as i32).collect();
    let falling: Vec<_> = (0..n as i32).rev().collect();

    lab.compare("counting", n, |trial| {
        if trial.variant == "carved" {
            return reverse_three(trial, &rising, &falling);
        }
        let mut values: DeviceBuffer<i32> = DeviceBuffer::from_slice(&rising)?;
        let launch: Launch = trial.launch(1, n as u32);
        trial.time_once(|| match trial.variant {
            "static" => reverse_static(launch, &mut values),
            // In bytes, not in elements.
            _ => reverse_dynamic(launch.shared_bytes(4 * n as u32), &mut values),
        })?;
        Ok(Verdict::all_equal(&values.as_host_vec()?, &falling).shown_as("reversed"))
    })
}

fn reverse_three(trial: &Trial, rising: &[i32], falling: &[i32]) -> Result<Verdict> {
    let as_floats = |ints: &[i32]| ints.iter().map(|&i| i as f32 + 0.5).collect::<Vec<_>>();
    let as_bytes = |ints: &[i32]| ints.iter().map(|&i| i as u8).collect::<Vec<_>>();

    let mut ints: DeviceBuffer<i32> = DeviceBuffer::from_slice(rising)?;
    let mut floats: DeviceBuffer<f32> = DeviceBuffer::from_slice(&as_floats(rising))?;
    let mut bytes: DeviceBuffer<u8> = DeviceBuffer::from_slice(&as_bytes(rising))?;

    let n: u32 = rising.len() as u32;
    let launch: Launch = trial.launch(1, n).shared_bytes((4 + 4 + 1) * n);
    trial.time_once(|| reverse_carved(launch, &mut ints, &mut floats, &mut bytes))?;
    Ok(Verdict::all_equal(&ints.as_host_vec()?, falling)
        .and(Verdict::all_equal(
            &floats.as_host_vec()?,
            &as_floats(falling),
        ))
        .and(Verdict::all_equal(
            &bytes.as_host_vec()?,
            &as_bytes(falling),
        ))
        .shown_as("ints, floats and bytes reversed"))
}
