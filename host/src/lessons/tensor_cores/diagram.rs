//! Which lane holds which cell of an `mma` of 16 by 8 by 8.

use image::RgbImage;
use warpwise_harness::picture::ink::Colour;
use warpwise_harness::picture::{Canvas, ink};

const CELL: (i32, i32) = (27, 20);
/// `sums` has the rows of `a` to its left, and the columns of `b` above it.
const LEFTS: [i32; 2] = [16, 34 + 8 * CELL.0];
const TOPS: [i32; 2] = [72, 108 + 8 * CELL.1];
/// The lane that is picked out.
const CHOSEN: i32 = 9;

/// The lane that holds `(x, y)`.
type Holder = fn(i32, i32) -> i32;

const ACROSS: Holder = |x: i32, y: i32| y % 8 * 4 + x / 2;
const DOWN: Holder = |x: i32, y: i32| x * 4 + y / 2;
/// Each with its corner and its rows.
const MATRICES: [(&str, (i32, i32), i32, Holder); 3] = [
    ("a", (LEFTS[0], TOPS[1]), 16, ACROSS),
    ("b", (LEFTS[1], TOPS[0]), 8, DOWN),
    ("sums", (LEFTS[1], TOPS[1]), 16, ACROSS),
];

pub fn draw() -> RgbImage {
    let mut canvas: Canvas = Canvas::legible(TOPS[1] + 16 * CELL.1 + 12);
    canvas.heading((16, 22), "The lane that holds each cell");
    for (name, (left, top), rows, holder) in MATRICES {
        canvas.heading((left, top - 14), name);
        for cell in 0..8 * rows {
            let (x, y): (i32, i32) = (cell % 8, cell / 8);
            let lane: i32 = holder(x, y);
            let corner: (i32, i32) = (left + x * CELL.0, top + y * CELL.1);
            let colour: Colour = match lane {
                CHOSEN => ink::ORANGE,
                _ => ink::TINTS[lane as usize / 4 % 2 * 2],
            };
            canvas.cell(corner, CELL.0 - 1, CELL.1 - 1, colour, &lane.to_string());
        }
    }
    let (member, group): (i32, i32) = (CHOSEN % 4, CHOSEN / 4);
    canvas.with_key(&format!(
        "Lane {CHOSEN}, in orange, is member {member} of group {group}."
    ))
}
