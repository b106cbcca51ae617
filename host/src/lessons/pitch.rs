use std::fmt::Debug;

use bytemuck::Pod;
use cust::function::Function;
use cust::memory::DeviceCopy;
use cust::stream::Stream;
use warpwise_harness::memory::PitchedBuffer;

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "pitch",
    summary: "2-D arrays whose rows the driver pads",
    variants: &[
        Variant::new("floats", "4-byte elements"),
        Variant::new("triples", "12-byte elements, which do not divide the pitch"),
    ],
    knobs: &[Knob::Block, Knob::Extent],
    workloads: &[],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let moved = |value: f32, x, y| value + (1000 * y + x) as f32;
    compare(
        lab,
        "floats",
        lab.settings.extent_or(120, 10),
        |i| i as f32,
        moved,
    )?;

    let moved = |[a, b, c]: [f32; 3], x, y| [a + x as f32, b + y as f32, c + 1.0];
    compare(
        lab,
        "triples",
        lab.settings.extent_or(5, 4),
        |i| [i as f32; 3],
        moved,
    )
}

fn compare<T: Pod + DeviceCopy + PartialEq + Debug>(
    lab: &Lab,
    variant: &str,
    (width, height): (u32, u32),
    element: impl Fn(u32) -> T,
    moved: impl Fn(T, u32, u32) -> T,
) -> Result<()> {
    let block: Xy = lab.settings.block_over(width, height, 256);
    let grid: Xy = grid_over(width, height, block);
    let values: Vec<T> = (0..width * height).map(element).collect();
    let expected: Vec<T> = (0..)
        .zip(&values)
        .map(|(i, &value)| moved(value, i % width, i / width))
        .collect();

    let case: String = format!("{width}x{height}");
    lab.compare_some(&[variant], &case, values.len(), |trial| {
        let kernel: Function = trial.kernels.function(&format!("pitch_{variant}"))?;
        let array: PitchedBuffer<T> = PitchedBuffer::from_rows(&values, width as usize)?;
        let (pitch, stream): (usize, &Stream) = (array.pitch(), trial.stream());

        // SAFETY: the pitch, the width and the height are this array's own.
        trial.time_once(|| unsafe {
            Ok(cust::launch!(kernel<<<grid, block, 0, stream>>>(
                array.as_device_ptr(), pitch, width, height
            ))?)
        })?;

        let row_bytes: usize = width as usize * size_of::<T>();
        let verdict: Verdict =
            Verdict::all_equal(&array.as_host_vec()?, &expected).with_value(pitch);
        Ok(verdict.shown_as(format!("rows of {row_bytes} bytes have a pitch of {pitch}")))
    })
}
