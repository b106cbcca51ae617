mod reference;
mod sources;
mod tile;

use std::mem;

use kernels_gpu::heat::*;
use warpwise::Texture;
use warpwise_harness::picture::Animation;

use super::prelude::*;
use super::sizes::cut_down;
use reference::Reference;
use sources::Sources;

pub const LESSON: Lesson = Lesson {
    name: "heat",
    summary: "heat spreading over a plate, with two buffers that swap roles",
    variants: &[
        Variant::new("global", "ordinary loads"),
        Variant::new("texture", "fetches through a texture object"),
        Variant::new(
            "tuned",
            "several steps a launch, in registers and shared memory",
        ),
    ],
    knobs: &[
        Knob::Block,
        Knob::Extent,
        Knob::Picture("a PNG, JPEG, BMP, PPM or PGM, whose bright parts are the sources"),
    ],
    workloads: &[Workload::Side(1024)],
    run,
};

const STEPS_A_FRAME: u32 = 90;
const _: () = assert!(STEPS_A_FRAME.is_multiple_of(STEPS_A_LAUNCH));

fn run(lab: &Lab) -> Result<()> {
    let (case, sources) = match &lab.settings.input {
        Some(path) => ("input", Sources::from_picture(&input::read_picture(path)?)?),
        None => {
            let side: u32 = cut_down(lab, 1024, 256, 64);
            let chosen = lab.settings.width.or(lab.settings.height).is_some();
            lab.note_if_cut_down(side < 1024 && !chosen, "--width 1024 --height 1024");
            let (width, height) = lab.settings.extent_or(side, side);
            ("plate", Sources::standard(width, height)?)
        }
    };
    let frames: u32 = cut_down(lab, 60, 8, 1);
    let reference = Reference::after(frames * STEPS_A_FRAME, &sources);

    let mut animation = Animation::new(sources.width, sources.height);
    let mut last_frame = None;
    lab.compare(case, sources.temperatures.len(), |trial| {
        // The frames are the same each time, so only the first trial's are kept.
        let keep = last_frame.is_none();
        let (plate, pixels) = simulate(lab, trial, &sources, frames, |pixels| {
            if keep {
                animation.add(pixels);
            }
        })?;
        let verdict = reference.judge(&plate, &pixels);
        last_frame.get_or_insert(pixels);
        Ok(verdict.shown_as(format!(
            "{} × {}, right after {frames} frames",
            sources.width, sources.height
        )))
    })?;

    let Some(pixels) = last_frame else {
        return Ok(());
    };
    lab.note_on_speed("Each time is the mean for a frame of 90 steps.");
    lab.save(
        "heat.png",
        &picture::from_pixels(&pixels, sources.width, sources.height),
    )?;
    let marks: [&str; 3] = ["0, cold", "0.5", "hot, 1"];
    let key: image::RgbImage = picture::colour_key("temperature", marks, reference::colour);
    lab.save_animation("heat.gif", animation.with_footer(&key))
}

/// Gives the last frame's temperatures and pixels.
fn simulate(
    lab: &Lab,
    trial: &Trial,
    sources: &Sources,
    frames: u32,
    mut show: impl FnMut(&[u32]),
) -> Result<(Vec<f32>, Vec<u32>)> {
    let (width, height, cells): (u32, u32, usize) =
        (sources.width, sources.height, sources.temperatures.len());
    let tuned: bool = trial.variant == "tuned";
    let tile: Tile = tile::choose(lab, width, height);
    if tuned {
        tile::check(lab, tile, width, height)?;
    }
    let block: Xy = lab.settings.block_over(width, height, 256);
    let launch: Launch = trial.launch(grid_over(width, height, block), block);
    let by_cores: Launch = trial
        .launch(grid_over(width, height, tile.core), tile.block)
        .shared_bytes(tile.shared_bytes);

    let sources: DeviceBuffer<f32> = DeviceBuffer::from_slice(&sources.temperatures)?;
    // A `Texture` is a buffer that a kernel can also fetch from.
    let mut old: Texture = Texture::new(DeviceBuffer::zeroed(cells)?)?;
    let mut new: Texture = Texture::new(poisoned(cells)?)?;
    let mut pixels: DeviceBuffer<u32> = DeviceBuffer::zeroed(cells)?;

    let step = |old: &mut Texture, new: &mut Texture| {
        if tuned {
            // SAFETY: the launch is a tile's, and each plate has `width * height` cells.
            return unsafe { heat_tuned(by_cores, &sources, old, new, width, height) };
        }
        heat_stamp(launch, &sources, (old, width, height))?;
        match trial.variant {
            "global" => heat_global(launch, old, (new, width, height)),
            _ => heat_texture(launch, old, (new, width, height)),
        }
    };
    let (mut frame, mut micros): (Vec<u32>, f64) = (Vec::new(), 0.0);
    for _ in 0..frames {
        micros += trial.time_once(|| {
            for _ in 0..STEPS_A_FRAME / if tuned { STEPS_A_LAUNCH } else { 1 } {
                step(&mut old, &mut new)?;
                mem::swap(&mut old, &mut new);
            }
            heat_colour(launch, &old, (&mut pixels, width, height))
        })?;
        frame = pixels.as_host_vec()?;
        show(&frame);
    }
    trial.record_micros(micros / f64::from(frames));
    Ok((old.as_host_vec()?, frame))
}
