use kernels_gpu::transpose::*;

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "transpose",
    summary: "rows into columns, and what sectors and banks make that cost",
    variants: &[
        Variant::new("naive", "reads along rows, but writes down columns"),
        Variant::new("tiled", "turns a tile in shared memory, so writes coalesce"),
        Variant::new("padded", "a spare cell a row ends the bank conflicts"),
    ],
    knobs: &[Knob::Extent],
    workloads: &[Workload::Side(4096)],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let side = lab.sized(2048, 256);
    let (width, height) = lab.settings.extent_or(side, side);
    // A block for each square of the output, which is as wide as the input is high.
    let grid: Xy = grid_over(height, width, (TILE as u32, TILE as u32));
    let block: Xy = (TILE as u32, ROWS as u32);

    // Each element is its own index, so one in the wrong place cannot pass for right.
    let matrix: Vec<u32> = (0..width * height).collect();
    let column = |x| (0..height).map(move |y| y * width + x);
    let expected: Vec<u32> = (0..width).flat_map(column).collect();

    let input = DeviceBuffer::from_slice(&matrix)?;
    lab.compare(&format!("{width}x{height}"), matrix.len(), |trial| {
        let launch: Launch = trial.launch(grid, block);
        let mut output: DeviceBuffer<u32> = poisoned(matrix.len())?;
        trial.time(|| match trial.variant {
            "naive" => transpose_naive(launch, &input, (&mut output, height, width)),
            "tiled" => transpose_tiled(launch, &input, (&mut output, height, width)),
            _ => transpose_padded(launch, &input, (&mut output, height, width)),
        })?;
        Ok(Verdict::all_equal(&output.as_host_vec()?, &expected))
    })
}
