mod diagram;

use kernels_gpu::softmax::*;
use rand::RngExt;
use warpwise_harness::error::bad_input;

use super::prelude::*;
use super::sizes::cut_down;

pub const LESSON: Lesson = Lesson {
    name: "softmax",
    summary: "rows of scores into shares, in ever fewer passes over memory",
    variants: &[
        Variant::new("thread-per-row", "a thread finds a row's maximum and sum"),
        Variant::new("block-per-row", "a block does, so its reads coalesce"),
        Variant::new("online", "one pass finds both maximum and sum"),
        Variant::new("tuned", "the row is read once, and waits in registers"),
        Variant::peer("copy"),
    ],
    knobs: &[
        Knob::Size("scores a row", 0..=WIDEST),
        Knob::Height,
        Knob::Block,
        Knob::Seed,
        Knob::Input("one column or row of scores"),
    ],
    workloads: &[
        Workload::Size(1 << 10),
        Workload::Size(1 << 11),
        Workload::Size(1 << 12),
        Workload::Size(1 << 13),
        Workload::Size(1 << 14),
        Workload::Size(1 << 15),
    ],
    run,
};

/// In a longer row, one thread's sum could be rounded past recognition.
const WIDEST: usize = 1 << 20;
const MOST_SCORES: usize = 1 << 28;
const USUAL_WIDTH: usize = 2048;
const FULL_SCORES: usize = 1 << 22;
/// 256 MiB.
const BENCH_SCORES: usize = 1 << 26;

fn run(lab: &Lab) -> Result<()> {
    if let Some(path) = &lab.settings.input {
        let scores: Vec<f32> = input::read_series(path, lab.notes())?;
        check_limits(scores.len(), 1)?;
        return compare(lab, "input", &scores, 1);
    }
    let usual_scores: usize = match lab.is_bench() {
        true => BENCH_SCORES,
        false => cut_down(lab, FULL_SCORES, FULL_SCORES / 16, 1 << 14),
    };
    let width: usize = lab.settings.size().unwrap_or(USUAL_WIDTH);
    let usual_rows: usize = usual_scores.div_ceil(width.max(1024));
    let rows: usize = lab
        .settings
        .height
        .map_or(usual_rows, |rows: u32| rows as usize);
    check_limits(width, rows)?;
    let random = |len: usize, middle: f32| -> Vec<f32> {
        let units = lab.settings.random().random_iter::<f32>().take(len);
        units
            .map(|unit: f32| middle + 16.0 * (unit - 0.5))
            .collect()
    };

    if lab.settings.size.is_none() && lab.settings.height.is_none() && !lab.is_bench() {
        compare(lab, "three", &[1.0, 2.0, 3.0], 1)?;
        // Each of these overflows unless the maximum is taken off.
        compare(lab, "large", &random(3 * 101, 1000.0), 3)?;
        let full: String = format!("--height {}", FULL_SCORES / USUAL_WIDTH);
        lab.note_if_cut_down(usual_scores < FULL_SCORES, &full);
    }
    compare(
        lab,
        &format!("{width}x{rows}"),
        &random(width * rows, 0.0),
        rows,
    )?;
    lab.save("softmax.png", &diagram::draw())
}

fn check_limits(width: usize, rows: usize) -> Result<()> {
    if width <= WIDEST && width * rows <= MOST_SCORES {
        return Ok(());
    }
    let [width, rows, widest, most]: [String; 4] = [width, rows, WIDEST, MOST_SCORES].map(grouped);
    Err(bad_input!(
        "{width} by {rows} scores is past the limit: softmax takes {widest} a row, and {most} in all"
    ))
}

fn compare(lab: &Lab, case: &str, scores: &[f32], rows: usize) -> Result<()> {
    let width: usize = scores.len() / rows;
    let expected: Vec<f32> = scores.chunks(width.max(1)).flat_map(on_cpu).collect();

    let scores: DeviceBuffer<f32> = DeviceBuffer::from_slice(scores)?;
    let mut found: Vec<f32> = vec![0.0; scores.len()];
    lab.compare(case, scores.len(), |trial: &Trial| {
        let mut shares: DeviceBuffer<f32> = poisoned(scores.len())?;
        if trial.variant == "copy" {
            trial.time_peer(peers::copy(), [&scores; 2], &mut shares)?;
            return Ok(Verdict::limit());
        }
        let threads: u32 = lab.settings.threads_or(match trial.variant {
            "tuned" => (32 * blocks_for(width, 32 * TUNED_SCORES as u32)).min(1024),
            _ => 256,
        });
        let is_alone: bool = trial.variant == "thread-per-row";
        skip_unless(is_alone || threads.is_multiple_of(32), WHOLE_WARPS)?;
        let is_too_wide: bool = trial.variant == "tuned" && width > threads as usize * TUNED_SCORES;
        let variant: &str = if is_too_wide { "online" } else { trial.variant };
        on_gpu(
            trial,
            variant,
            &scores,
            (width as u32, rows as u32),
            threads,
            &mut shares,
        )?;

        // A step of `online` rounds four times, and the block's tree has ten of them.
        let roundings: usize = if is_alone {
            width
        } else {
            4 * (width / threads as usize + 11)
        };
        shares.copy_to(&mut found)?;
        let verdict: Verdict = judge(&found, &expected, roundings);
        Ok(match is_too_wide {
            true => {
                verdict.shown_as("right, by online: the row does not fit the block's registers")
            }
            false => verdict,
        })
    })
}

fn on_gpu(
    trial: &Trial,
    variant: &str,
    scores: &DeviceBuffer<f32>,
    (width, rows): Xy,
    threads: u32,
    shares: &mut DeviceBuffer<f32>,
) -> Result<f64> {
    let thread_a_row: Launch = trial.launch(blocks_for(rows as usize, threads), threads);
    let block_a_row: Launch = trial.launch(rows, threads);
    let thread_a_score: Launch = trial.launch(blocks_for(scores.len(), threads), threads);
    let mut summaries: DeviceBuffer<Summary> = poisoned(rows as usize)?;
    trial.time(|| {
        match variant {
            "thread-per-row" => {
                softmax_thread_per_row(thread_a_row, scores, width, &mut summaries)?
            }
            "block-per-row" => softmax_block_per_row(block_a_row, scores, width, &mut summaries)?,
            "online" => softmax_online(block_a_row, scores, width, &mut summaries)?,
            _ => return softmax_tuned(block_a_row, scores, width, shares),
        }
        softmax_shares(thread_a_score, scores, width, &summaries, shares)
    })
}

fn on_cpu(row: &[f32]) -> impl Iterator<Item = f32> {
    let max: f64 = row.iter().copied().fold(f32::MIN, f32::max).into();
    let weight = |&score: &f32| (f64::from(score) - max).exp();
    let weights: Vec<f64> = row.iter().map(weight).collect();
    let sum: f64 = weights.iter().sum();
    weights
        .into_iter()
        .map(move |weight: f64| (weight / sum) as f32)
}

/// `roundings` are those of a row's sum.
fn judge(found: &[f32], expected: &[f32], roundings: usize) -> Verdict {
    // An exponent is rounded three times, and `exp` magnifies that by up to 88: in a share, and in its sum.
    const FOR_EXP: usize = 600;
    let bound: f32 = (roundings + FOR_EXP) as f32 * f32::EPSILON / 2.0;
    Verdict::all_agree(found, expected, |&found: &f32, &exact: &f32| {
        // The rough `exp` gives 0 for whatever is smaller than this.
        (found - exact).abs() <= bound * exact + 2.0 * f32::MIN_POSITIVE
    })
}
