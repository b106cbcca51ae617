//! Who reads what: the numbers that one term brings in, and the cells that they serve.

use image::RgbImage;
use warpwise_harness::picture::ink::Colour;
use warpwise_harness::picture::{Canvas, ink};

const CELLS: i32 = 8;
const CELL: i32 = 15;
const SIDE: i32 = CELLS * CELL;
const GAP: i32 = 44;
const PANEL: i32 = SIDE + 92;
/// The term that is picked out.
const TERM: i32 = 2;

/// A title, and the rows and the columns of the product that are worked out together.
const PANELS: [(&str, &[i32], &[i32]); 4] = [
    ("naive: a warp has part of a column", &[0, 1, 2, 3], &[5]),
    ("coalesced: a warp has part of a row", &[1], &[4, 5, 6, 7]),
    ("tiled: a block has a square", &[0, 1, 2, 3], &[4, 5, 6, 7]),
    (
        "registers: a thread has many cells",
        &[0, 2, 4, 6],
        &[1, 3, 5, 7],
    ),
];

pub fn draw() -> RgbImage {
    let mut canvas: Canvas = Canvas::legible(PANEL * PANELS.len() as i32);
    for (number, (title, rows, columns)) in (0..).zip(PANELS) {
        let top: i32 = number * PANEL + 56;
        canvas.heading((16, top - 38), title);
        draw_matrix(&mut canvas, 0, top, "a", |x: i32, y: i32| {
            rows.contains(&y).then_some(x == TERM)
        });
        draw_matrix(&mut canvas, 1, top, "b", |x: i32, y: i32| {
            columns.contains(&x).then_some(y == TERM)
        });
        draw_matrix(&mut canvas, 2, top, "product", |x: i32, y: i32| {
            (rows.contains(&y) && columns.contains(&x)).then_some(true)
        });
        for (place, sign) in [(1, "×"), (2, "=")] {
            canvas.heading((left_of(place) - GAP / 2 - 5, top + SIDE / 2), sign);
        }
        let (reads, products): (usize, usize) =
            (rows.len() + columns.len(), rows.len() * columns.len());
        canvas.label(
            (16, top + SIDE + 14),
            &format!("{reads} numbers serve {products} multiplications"),
        );
    }
    canvas.with_key(
        "Orange: one term of the sums. Blue: the other terms.\nWarps and tiles are drawn 4 wide.",
    )
}

fn left_of(place: i32) -> i32 {
    16 + place * (SIDE + GAP)
}

/// `role` says of a cell that is used at all whether the term that is picked out uses it.
fn draw_matrix(
    canvas: &mut Canvas,
    place: i32,
    top: i32,
    name: &str,
    role: impl Fn(i32, i32) -> Option<bool>,
) {
    canvas.label_around((left_of(place) + SIDE / 2, top - 11), name);
    for cell in 0..CELLS * CELLS {
        let (x, y): (i32, i32) = (cell % CELLS, cell / CELLS);
        let corner: (i32, i32) = (left_of(place) + x * CELL, top + y * CELL);
        let colour: Colour =
            role(x, y).map_or(
                ink::GREY,
                |is_now: bool| if is_now { ink::ORANGE } else { ink::BLUE },
            );
        canvas.rectangle(corner, CELL - 2, CELL - 2, colour);
    }
}
