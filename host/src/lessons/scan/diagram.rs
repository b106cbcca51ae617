//! Who adds what at each step, for eight values.

use image::RgbImage;
use warpwise_harness::picture::ink::Colour;
use warpwise_harness::picture::{Canvas, Cells, Move, ink};

const VALUES: [u32; 8] = [2, 5, 1, 0, 4, 3, 6, 1];
const LEN: usize = VALUES.len();
const STEP: i32 = 62;
const CELLS: Cells = Cells::new(10, LEN);

/// Its name, and the cells that it adds up.
type Step = (String, Vec<Move>);

pub fn draw() -> RgbImage {
    let mut canvas: Canvas = Canvas::legible(9 * STEP + 164);
    let doubling: [Step; 3] = [1, 2, 4].map(|distance: usize| {
        let additions = (distance..LEN).flat_map(|to: usize| [(to, to), (to - distance, to)]);
        (format!("add {distance} left"), additions.collect())
    });
    draw_steps(
        &mut canvas,
        24,
        "doubling: 17 additions in 3 steps",
        doubling,
    );

    // The last cells of the two halves of each span.
    let pairs = |half: usize| {
        (half - 1..LEN)
            .step_by(2 * half)
            .map(move |i: usize| (i, i + half))
    };
    let up: [Step; 3] = [1, 2, 4].map(|half: usize| {
        let additions = pairs(half).flat_map(|(left, right): Move| [(right, right), (left, right)]);
        ("up".to_owned(), additions.collect())
    });
    let down: [Step; 3] = [4, 2, 1].map(|half: usize| {
        let moves = pairs(half).flat_map(|(left, right): Move| match 2 * half {
            // Nothing comes before the whole tile.
            LEN => vec![(left, right), (LEN, left)],
            _ => vec![(right, right), (left, right), (right, left)],
        });
        ("down".to_owned(), moves.collect())
    });
    let title: &str = "work-efficient: 14 additions in 6 steps";
    draw_steps(
        &mut canvas,
        3 * STEP + 104,
        title,
        up.into_iter().chain(down),
    );

    canvas.with_key("A blue cell is the sum of the cells whose lines lead to it.")
}

/// A move from past the end brings 0.
fn draw_steps(
    canvas: &mut Canvas,
    mut top: i32,
    title: &str,
    steps: impl IntoIterator<Item = Step>,
) {
    canvas.heading((16, top), title);
    top += 22;
    let mut cells: [u32; LEN] = VALUES;
    CELLS.row(
        canvas,
        top,
        "values",
        cells.map(|value: u32| (value, ink::GREY)),
    );
    for (name, moves) in steps {
        let mut written: [Option<u32>; LEN] = [None; LEN];
        for &(from, to) in &moves {
            *written[to].get_or_insert(0) += cells.get(from).unwrap_or(&0);
            if from < LEN {
                let colour: Colour = if from == to { ink::BLUE } else { ink::ORANGE };
                CELLS.line(canvas, [top, top + STEP], (from, to), colour);
            }
        }
        top += STEP;
        cells = std::array::from_fn(|i: usize| written[i].unwrap_or(cells[i]));
        let colours: [Colour; LEN] =
            written.map(|sum: Option<u32>| sum.map_or(ink::GREY, |_: u32| ink::TINTS[0]));
        CELLS.row(canvas, top, &name, cells.into_iter().zip(colours));
    }
}
