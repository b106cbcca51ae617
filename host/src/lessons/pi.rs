use std::f64::consts::PI;

use kernels_gpu::pi::{pi_multi_block, pi_one_block};

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "pi",
    summary: "π as a sum of thin strips: all arithmetic, in f64",
    variants: &[
        Variant::new("one-block", "one block adds every strip"),
        Variant::new("multi-block", "many blocks; the host adds their sums"),
    ],
    knobs: &[Knob::Size("steps", 1..=1_000_000_000), Knob::Block],
    workloads: &[Workload::Size(10_000_000), Workload::Size(100_000_000)],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let steps = lab
        .settings
        .size()
        .unwrap_or(lab.sized(10_000_000, 100_000));
    let threads = lab.settings.threads_or(256);
    let expected = on_cpu(steps);

    lab.compare("midpoint", steps, |trial| {
        let alone: bool = trial.variant == "one-block";
        let blocks: u32 = if alone {
            1
        } else {
            lab.gpu.blocks_to_fill(steps, threads)
        };
        let launch: Launch = trial.launch(blocks, threads);
        let mut partials: DeviceBuffer<f64> = poisoned(blocks as usize)?;
        trial.time(|| match alone {
            true => pi_one_block(launch, steps, &mut partials),
            false => pi_multi_block(launch, steps, &mut partials),
        })?;

        let area: f64 = partials.as_host_vec()?.iter().sum();
        let shown: String = format!("{area:.12}, which is {:.0e} from π", (area - PI).abs());
        Ok(Verdict::near(area, expected, 1e-9).shown_as(shown))
    })
}

/// Few strips give a poor π, so a kernel is held to the sum that it was asked for.
fn on_cpu(steps: usize) -> f64 {
    let middles = (0..steps).map(|strip| (2 * strip + 1) as f64 / (2 * steps) as f64);
    middles.map(|x| 4.0 / (1.0 + x * x)).sum::<f64>() / steps as f64
}
