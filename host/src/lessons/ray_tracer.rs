mod reference;
mod scene;

use kernels_gpu::ray_tracer::*;
use warpwise_harness::files::Language;

use super::prelude::*;
use reference::Reference;

pub const LESSON: Lesson = Lesson {
    name: "ray-tracer",
    summary: "a picture of spheres, in which every thread reads the same data",
    variants: &[
        Variant::new("global", "the spheres are in an ordinary buffer"),
        Variant::new("constant", "the spheres are in constant memory"),
        Variant::new("shared", "each block copies the spheres to shared memory"),
        Variant::new("tuned", "each warp skips the spheres that miss its tile"),
    ],
    knobs: &[
        Knob::Size("spheres", 0..=scene::MOST_SPHERES),
        Knob::Block,
        Knob::Extent,
        Knob::Seed,
        Knob::Input("a table with the columns x, y, z, radius, r, g, b"),
    ],
    workloads: &[
        Workload::SizeAndSide(20, 1024),
        Workload::SizeAndSide(2000, 4096),
    ],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let (width, height) = lab
        .settings
        .extent_or(lab.sized(1024, 256), lab.sized(1024, 256));
    let (case, spheres) = match &lab.settings.input {
        Some(path) => ("input", scene::read(path, lab.notes())?),
        None => {
            // A benchmark spreads the spheres over a larger picture, or most of it would be black.
            let spread = if lab.is_bench() {
                width.max(height) as f32 / 1024.0
            } else {
                1.0
            };
            (
                "random",
                scene::random(
                    lab.settings.size().unwrap_or(20),
                    spread,
                    lab.settings.random(),
                ),
            )
        }
    };
    let reference = Reference::draw(&spheres, width, height);

    let (mut rust, mut c) = (None, None);
    let case = if lab.is_bench() {
        &format!("{width}x{height}")
    } else {
        case
    };
    lab.compare(case, spheres.len(), |trial| {
        let pixels = trace(lab, trial, &spheres, width, height)?;
        let mut verdict = reference.judge(&pixels);
        match trial.language {
            Language::Rust => rust = Some(pixels),
            _ => {
                verdict.ok &= rust
                    .as_ref()
                    .is_none_or(|rust| reference.agree(rust, &pixels));
                c = Some(pixels);
            }
        }
        Ok(verdict)
    })?;

    let as_picture = |pixels: &[u32]| picture::from_pixels(pixels, width, height);
    if let Some(pixels) = rust.as_ref().or(c.as_ref()) {
        lab.save("ray-tracer.png", &as_picture(pixels))?;
    }
    if let (Some(rust), Some(c)) = (rust, c) {
        let (differing, all) = (reference::differing(&rust, &c).count(), grouped(rust.len()));
        lab.note(format!(
            "Rust and C differ by more than 1 in {differing} of {all} pixels."
        ));
        let (rust, c) = (as_picture(&rust), as_picture(&c));
        let difference = picture::difference(&rust, &c);
        let panels = [
            ("Rust", &rust),
            ("CUDA C", &c),
            ("Difference: grey by 1, red by more", &difference),
        ];
        lab.save("ray-tracer-comparison.png", &picture::sheet(&panels))?;
    }
    Ok(())
}

fn trace(lab: &Lab, trial: &Trial, scene: &[Sphere], width: u32, height: u32) -> Result<Vec<u32>> {
    let block: Xy = lab.settings.block_over(width, height, 256);
    let launch: Launch = trial.launch(grid_over(width, height, block), block);
    let spheres: DeviceBuffer<Sphere> = DeviceBuffer::from_slice(scene)?;
    let mut pixels: DeviceBuffer<u32> = poisoned((width * height) as usize)?;

    match trial.variant {
        "global" => trial.time(|| trace_global(launch, &spheres, (&mut pixels, width, height))),
        "shared" => trial.time(|| trace_shared(launch, &spheres, (&mut pixels, width, height))),
        "constant" => {
            let reason: String = format!(
                "constant memory holds only {} spheres",
                grouped(CONSTANT_SPHERES)
            );
            skip_unless(scene.len() <= CONSTANT_SPHERES, reason)?;
            trial.kernels.write_constant(&SPHERES, scene)?;
            trial.time(|| trace_constant(launch, scene.len(), (&mut pixels, width, height)))
        }
        _ => {
            let threads: u32 = lab.settings.threads_or(128);
            skip_unless(threads.is_multiple_of(32), WHOLE_WARPS)?;
            let grid: Xy = grid_over(width, height, (32, threads / 32 * TILE_ROWS as u32));
            let launch: Launch = trial.launch(grid, (32, threads / 32));
            // SAFETY: blocks are 32 threads wide, with a thread for every `TILE_ROWS` rows.
            trial.time(|| unsafe { trace_tuned(launch, &spheres, &mut pixels, width, height) })
        }
    }?;
    Ok(pixels.as_host_vec()?)
}
