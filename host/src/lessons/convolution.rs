mod filter;
mod planes;

use std::time::Instant;

use cust::memory::DeviceSlice;
use kernels_gpu::convolution::*;
use warpwise_harness::lab::time_by_events;

use super::prelude::*;
use filter::Filter;
use planes::Planes;

pub const LESSON: Lesson = Lesson {
    name: "convolution",
    summary: "filtering a signal and a picture, in which neighbours read the same inputs",
    variants: &[
        Variant::new("block-per-output", "a block an output, a thread a weight"),
        Variant::new("checked", "a thread an output, with every index checked"),
        Variant::new(
            "thread-per-output",
            "a thread an output, with no checks in its loop",
        ),
        Variant::new(
            "tiled",
            "a tile and its halo in shared memory; the filter in constant memory",
        ),
    ],
    knobs: &[
        Knob::Size("samples of the signal", 1..=1 << 24),
        Knob::Block,
        Knob::Extent,
        Knob::Picture("a PNG, JPEG, BMP, PPM or PGM"),
    ],
    workloads: &[Workload::SizeAndSide(1 << 22, 2048)],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let before = match &lab.settings.input {
        Some(path) => Planes::from_picture(&input::read_picture(path)?),
        None => {
            let signal = Planes::signal(lab.settings.size().unwrap_or(4096));
            compare(
                lab,
                &signal,
                &filter::SMOOTH,
                (lab.settings.threads_or(256), 1),
            )?;
            let (width, height) = lab
                .settings
                .extent_or(lab.sized(512, 96), lab.sized(512, 96));
            Planes::test_card(width, height)
        }
    };
    let block: Xy = lab.settings.block_over(before.width, before.height, 256);
    let embossed = compare(lab, &before, &filter::EMBOSS, block)?.to_picture();
    let blurred = compare(lab, &before, &filter::BLUR, block)?.to_picture();

    let before = before.to_picture();
    lab.save("convolution-before.png", &before)?;
    lab.save("convolution-after-3x3.png", &embossed)?;
    lab.save("convolution-after-5x5.png", &blurred)?;
    let panels = [
        ("Before", &before),
        ("After a 3×3 emboss", &embossed),
        ("After a 5×5 blur", &blurred),
    ];
    lab.save("convolution.png", &picture::sheet(&panels))
}

/// Gives what the last variant made.
fn compare(lab: &Lab, before: &Planes, filter: &Filter, block: Xy) -> Result<Planes> {
    let expected: Vec<f64> = filter.apply_on_cpu(before);
    let close =
        |&found: &f32, &exact: &f64| (f64::from(found) - exact).abs() <= filter.error_bound();

    let mut values: Vec<f32> = Vec::new();
    lab.compare(filter.name, before.pixels(), |trial| {
        values = convolve(lab, trial, before, filter, block)?;
        Ok(Verdict::all_agree(&values, &expected, close))
    })?;
    Ok(Planes { values, ..*before })
}

fn convolve(
    lab: &Lab,
    trial: &Trial,
    before: &Planes,
    filter: &Filter,
    block: Xy,
) -> Result<Vec<f32>> {
    let (width, height, sides): (u32, u32, Sides) = (before.width, before.height, filter.sides());
    let launch: Launch = trial.launch(grid_over(width, height, block), block);
    let by_output: Launch = trial.launch((width, height), (sides.width, sides.height));
    let with_tile: Launch =
        launch.shared_bytes(4 * (block.0 + sides.width - 1) * (block.1 + sides.height - 1));

    let inputs: DeviceBuffer<f32> = DeviceBuffer::from_slice(&before.values)?;
    let outputs: DeviceBuffer<f32> = poisoned(inputs.len())?;
    let weights: DeviceBuffer<f32> = DeviceBuffer::from_slice(&filter.weights())?;
    trial.kernels.write_constant(&FILTER, &filter.weights())?;

    let filter_one = |input: &DeviceSlice<f32>, output: &mut DeviceSlice<f32>| match trial.variant {
        "block-per-output" => convolve_block_per_output(by_output, input, &weights, output),
        "checked" => convolve_checked(launch, input, &weights, (output, width, height), sides),
        "tiled" => convolve_tiled(with_tile, input, (output, width, height), sides),
        _ => convolve_thread_per_output(launch, input, &weights, (output, width, height), sides),
    };
    // A colour picture is three grey ones.
    let filter_all = || {
        (before.ranges()).try_for_each(|plane| {
            filter_one(&inputs.index(plane.clone()), &mut outputs.index(plane))
        })
    };
    // The host's clock also counts the launch and the wait. Events count only the device's work.
    if weights.len() == MOST_WEIGHTS && trial.variant == "tiled" && !lab.gpu.is_emulated() {
        let start: Instant = Instant::now();
        let events: String = duration(time_by_events(trial.stream(), filter_all)?);
        let host: String = duration(micros_since(start));
        lab.note(format!(
            "One tiled 5×5 run in {}: {host} by the host's clock, {events} by events.",
            trial.language
        ));
    }
    trial.time(filter_all)?;
    Ok(outputs.as_host_vec()?)
}
