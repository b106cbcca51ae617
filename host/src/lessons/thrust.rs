use kernels_gpu::thrust::{double, sum};
use warpwise_harness::lab::ExactSum;

use super::element::Element;
use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "thrust",
    summary: "Thrust's host and device vectors, beside Vec and DeviceBuffer",
    variants: &[
        Variant::new("fill", "thrust::fill is a memset").rust_only(),
        Variant::new("copy", "thrust::copy, and assignment, are copies").rust_only(),
        Variant::new("transform", "thrust::transform is a kernel of your own").rust_only(),
        Variant::new("reduce", "thrust::reduce is two launches of another").rust_only(),
    ],
    knobs: &[Knob::Input("one column or row of numbers")],
    workloads: &[],
    run,
};

const THREADS: u32 = 256;

fn run(lab: &Lab) -> Result<()> {
    match &lab.settings.input {
        Some(path) => compare(lab, "input", input::read_series(path, lab.notes())?),
        None => compare(lab, "counting", (1..=10).collect::<Vec<i32>>()),
    }
}

/// `Vec` is `thrust::host_vector`, and `DeviceBuffer` is `thrust::device_vector`.
fn compare<T: Element>(lab: &Lab, case: &str, on_host: Vec<T>) -> Result<()> {
    let n = on_host.len();
    let exact = ExactSum::of(on_host.iter().map(|&value| value.into()))?;
    let values = DeviceBuffer::from_slice(&on_host)?;

    lab.compare(case, n, |trial| {
        let mut other = poisoned::<T>(n)?;
        let expected = match trial.variant {
            "fill" => {
                other.set_32(bytemuck::cast(T::from(7)))?;
                vec![T::from(7); n]
            }
            "copy" => {
                other.copy_from(&values)?;
                on_host.clone()
            }
            "transform" => {
                let launch: Launch = trial.launch(blocks_for(n, THREADS), THREADS);
                trial.time(|| double(launch, &values, &mut other))?;
                on_host.iter().map(|&value| value + value).collect()
            }
            _ => {
                return Ok(exact.judge(
                    reduce(trial, &values)?.into(),
                    n.div_ceil(THREADS as usize) + n.min(THREADS as usize),
                ));
            }
        };
        Ok(Verdict::all_equal(&other.as_host_vec()?, &expected))
    })
}

fn reduce<T: Element>(trial: &Trial, values: &DeviceBuffer<T>) -> Result<T> {
    let mut sums: DeviceBuffer<T> = poisoned(THREADS as usize)?;
    let mut total: DeviceBuffer<T> = poisoned(1)?;
    trial.time(|| {
        sum(trial.launch(1, THREADS), values, &mut sums)?;
        sum(trial.launch(1, 1), &sums, &mut total)
    })?;
    Ok(total.as_host_vec()?[0])
}
