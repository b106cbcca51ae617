mod diagram;

use kernels_gpu::matmul::registers::{self, matmul_registers};
use kernels_gpu::matmul::tuned::{self, matmul_tuned};
use kernels_gpu::matmul::*;

use super::prelude::*;
use super::product::{KNOBS, Problem};

pub const LESSON: Lesson = Lesson {
    name: "matmul",
    summary: "the matrix product, in which each number is fetched once and used often",
    variants: &[
        Variant::new("naive", "a thread a cell; a warp goes down a column"),
        Variant::new("coalesced", "a warp goes along a row"),
        Variant::new("tiled", "a block shares squares of both factors"),
        Variant::new("registers", "a thread has 8 by 8 cells"),
        Variant::new("tuned", "wide reads, long before they are needed"),
        Variant::peer("cublas"),
    ],
    knobs: KNOBS,
    workloads: &[
        Workload::Side(2048),
        Workload::Side(4096),
        Workload::Side(8192),
    ],
    run,
};

/// `bench` runs each variant many times.
const MOST_FOR_NAIVE: usize = 4096_usize.pow(3);

fn run(lab: &Lab) -> Result<()> {
    let problem: Problem = Problem::new(lab)?;
    let [width, height, depth]: [u32; 3] = problem.sides();
    let [a, b]: [DeviceBuffer<f32>; 2] = problem.upload(f32::from)?;

    problem.compare(
        lab,
        [&a, &b],
        |trial: &Trial, product: &mut DeviceBuffer<f32>| {
            if lab.is_bench() && trial.variant == "naive" {
                skip_unless(
                    problem.multiplications() <= MOST_FOR_NAIVE,
                    "too slow at this size",
                )?;
            }
            let square = |tile: usize, threads: usize| {
                trial.launch(problem.grid(tile, tile), (threads as u32, threads as u32))
            };
            let launch: Launch = match trial.variant {
                "registers" => square(registers::SIDE, registers::THREADS),
                "tuned" => trial.launch(
                    problem.grid(tuned::WIDTH, tuned::HEIGHT),
                    tuned::THREADS as u32,
                ),
                _ => square(TILE, TILE),
            };
            trial.time(|| match trial.variant {
                "naive" => matmul_naive(launch, &a, &b, depth, (product, width, height)),
                "coalesced" => matmul_coalesced(launch, &a, &b, depth, (product, width, height)),
                "tiled" => matmul_tiled(launch, &a, &b, depth, (product, width, height)),
                "registers" => matmul_registers(launch, &a, &b, depth, (product, width, height)),
                // SAFETY: it asks nothing of its caller.
                _ => unsafe { matmul_tuned(launch, &a, &b, depth, &mut *product, width, height) },
            })
        },
    )?;
    lab.save("matmul.png", &diagram::draw())
}
