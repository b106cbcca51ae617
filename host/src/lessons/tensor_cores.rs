mod diagram;

use half::f16;
use kernels_gpu::tensor_cores::fragments::Half;
use kernels_gpu::tensor_cores::tiled::{self, tensor_tiled};
use kernels_gpu::tensor_cores::tuned::{self, tensor_tuned};
use kernels_gpu::tensor_cores::*;

use super::prelude::*;
use super::product::{KNOBS, Problem};

pub const LESSON: Lesson = Lesson {
    name: "tensor-cores",
    summary: "the product of halves, in which a warp multiplies whole matrices",
    variants: &[
        Variant::new("half", "a thread a cell, with no tensor cores"),
        Variant::new("mma", "a warp has 16 by 8 cells, on a tensor core"),
        Variant::new("tiled", "a block shares tiles; a warp has 64 by 32 cells"),
        Variant::new("tuned", "copies run by themselves, steps ahead"),
        Variant::peer("cublas"),
    ],
    knobs: KNOBS,
    workloads: &[Workload::Side(4096), Workload::Side(8192)],
    run,
};

fn run(lab: &Lab) -> Result<()> {
    let problem: Problem = Problem::new(lab)?;
    let [width, height, depth]: [u32; 3] = problem.sides();
    let [a, b]: [DeviceBuffer<Half>; 2] =
        problem.upload(|cell: i8| Half(f16::from(cell).to_bits()))?;

    problem.compare(
        lab,
        [&a, &b],
        |trial: &Trial, product: &mut DeviceBuffer<f32>| {
            let launch: Launch = match trial.variant {
                "half" => trial.launch(problem.grid(TILE, TILE), (TILE as u32, TILE as u32)),
                "mma" => trial.launch(problem.grid(8, 16), 32),
                "tiled" => trial.launch(
                    problem.grid(tiled::SIDE, tiled::SIDE),
                    (32, tiled::WARPS as u32),
                ),
                _ => {
                    let is_new_enough: bool = lab.gpu.limits().architecture >= 80;
                    skip_unless(is_new_enough, "needs a GPU of sm_80 or newer, for cp.async")?;
                    let grid: Xy = problem.grid(tuned::WIDTH, tuned::HEIGHT);
                    (trial.launch(grid, tuned::THREADS as u32))
                        .shared_bytes(tuned::SHARED_BYTES as u32)
                }
            };
            trial.time(|| match trial.variant {
                "half" => tensor_half(launch, &a, &b, depth, (product, width, height)),
                "mma" => tensor_mma(launch, &a, &b, depth, &mut *product, width, height),
                "tiled" => tensor_tiled(launch, &a, &b, depth, &mut *product, width, height),
                // SAFETY: the launch has the shared memory that it asks for.
                _ => unsafe { tensor_tuned(launch, &a, &b, depth, &mut *product, width, height) },
            })
        },
    )?;
    lab.save("tensor-cores.png", &diagram::draw())
}
