mod diagram;

use cust::function::Function;
use cust::stream::Stream;
use kernels_gpu::thread_ids::ids_1d;

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "thread-ids",
    summary: "how a thread finds out which element is its own",
    variants: &[
        Variant::new("1d", "block, thread, warp and global id"),
        Variant::new("2d", "from coordinates to a flat index"),
    ],
    knobs: &[
        Knob::Size("elements in 1-D", 0..=1 << 24),
        Knob::Block,
        Knob::Extent,
    ],
    workloads: &[],
    run,
};

type Ids = [u32; 4];

fn run(lab: &Lab) -> Result<()> {
    in_one_dimension(lab)?;
    in_two_dimensions(lab)
}

fn in_one_dimension(lab: &Lab) -> Result<()> {
    let (n, threads) = (
        lab.settings.size().unwrap_or(128),
        lab.settings.threads_or(64),
    );
    let blocks = blocks_for(n, threads);

    lab.compare_some(&["1d"], "line", n, |trial| {
        let mut ids: DeviceBuffer<Ids> = poisoned(n)?;
        trial.time(|| ids_1d(trial.launch(blocks, threads), &mut ids))?;
        let ids: Vec<Ids> = ids.as_host_vec()?;

        let expected: Vec<_> = (0..n as u32)
            .map(|i| [i / threads, i % threads, i % threads / 32, i])
            .collect();
        let verdict = Verdict::all_equal(&ids, &expected);
        let Some([block, thread, warp, id]) = ids.get(100).or(ids.last()) else {
            return Ok(verdict);
        };
        Ok(verdict.shown_as(format!(
            "id {id} is thread {thread}, in warp {warp} of block {block}"
        )))
    })
}

fn in_two_dimensions(lab: &Lab) -> Result<()> {
    let (width, height) = lab.settings.extent_or(6, 4);
    let block = lab.settings.square_block_or(6);
    let (grid, n) = (grid_over(width, height, block), (width * height) as usize);

    let mut found = None;
    lab.compare_some(&["2d"], "grid", n, |trial| {
        // A kernel in rust-cuda's own idiom has no launcher. It is found by name, and nothing checks
        // what it is passed.
        let kernel: Function = trial.kernels.function("ids_2d")?;
        let (cells, stream): (DeviceBuffer<Ids>, &Stream) = (poisoned(n)?, trial.stream());
        // SAFETY: `cells` has `width * height` elements, and these are the kernel's parameters.
        trial.time(|| unsafe {
            Ok(cust::launch!(kernel<<<grid, block, 0, stream>>>(
                cells.as_device_ptr(), cells.len(), width, height
            ))?)
        })?;
        let cells = found.insert(cells.as_host_vec()?);

        let owner = |x, y| [x / block.0, y / block.1, x % block.0, y % block.1];
        let expected: Vec<_> = (0..n as u32).map(|i| owner(i % width, i / width)).collect();
        let example = 9.min(n - 1);
        let [bx, by, tx, ty] = cells[example];
        let shown = format!("block ({bx},{by}), thread ({tx},{ty}) is element {example}");
        Ok(Verdict::all_equal(cells, &expected).shown_as(shown))
    })?;
    found.map_or(Ok(()), |cells| {
        lab.save("thread-ids.png", &diagram::draw(&cells, width, block))
    })
}
