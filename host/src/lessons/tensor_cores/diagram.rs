//! Which lane holds which cell of an `mma` of 16 by 8 by 8.

use image::RgbImage;

use warpwise_harness::picture::{Canvas, ink};

const CELL: i32 = 23;
const GAP: i32 = 36;
const TOP: i32 = 76;
/// The lane that is picked out.
const CHOSEN: i32 = 9;

/// The lane that holds `(x, y)`.
type Holder = fn(i32, i32) -> i32;

const ACROSS: Holder = |x: i32, y: i32| y % 8 * 4 + x / 2;
const DOWN: Holder = |x: i32, y: i32| x * 4 + y / 2;
/// Each with its rows.
const MATRICES: [(&str, i32, Holder); 3] =
    [("a", 16, ACROSS), ("b", 8, DOWN), ("sums", 16, ACROSS)];

pub fn draw() -> RgbImage {
    let mut canvas: Canvas = Canvas::new(24 * CELL + 2 * GAP + 32, TOP + 16 * CELL + 40);
    canvas.heading((16, 22), "The lane that holds each cell");
    for (place, (name, rows, holder)) in (0..).zip(MATRICES) {
        let left: i32 = 16 + place * (8 * CELL + GAP);
        canvas.heading((left, TOP - 16), name);
        for cell in 0..8 * rows {
            let (x, y): (i32, i32) = (cell % 8, cell / 8);
            let lane: i32 = holder(x, y);
            let corner: (i32, i32) = (left + x * CELL, TOP + y * CELL);
            let colour = if lane == CHOSEN {
                ink::ORANGE
            } else {
                ink::TINTS[lane as usize / 4 % 2 * 2]
            };
            canvas.rectangle(corner, CELL - 1, CELL - 1, colour);
            canvas.label_around(
                (corner.0 + CELL / 2, corner.1 + CELL / 2),
                &lane.to_string(),
            );
        }
    }
    let key: String = format!(
        "Lane {CHOSEN}, in orange, is member {} of group {}.",
        CHOSEN % 4,
        CHOSEN / 4
    );
    canvas.label((16, TOP + 16 * CELL + 20), &key);
    canvas.0
}
