//! The grid, labelled with what its threads reported.

use image::RgbImage;

use super::Ids;
use warpwise_harness::picture::{Canvas, ink};

const CELL: (i32, i32) = (124, 76);
const CORNER: (i32, i32) = (60, 110);
/// Of a larger grid, only the top left is drawn.
const MOST_CELLS: usize = 12;

pub fn draw(cells: &[Ids], width: u32, block: (u32, u32)) -> RgbImage {
    let rows = || cells.chunks(width as usize).take(MOST_CELLS);
    let (across, down) = (MOST_CELLS.min(width as usize) as i32, rows().count() as i32);
    let mut canvas = Canvas::new(
        CORNER.0 + across.max(6) * CELL.0 + 20,
        CORNER.1 + down * CELL.1 + 20,
    );

    let height = cells.len() / width as usize;
    canvas.heading(
        (CORNER.0, 24),
        &format!(
            "{width} × {height} elements, in blocks of {} × {} threads",
            block.0, block.1
        ),
    );
    let rule = format!(
        "x = block.x * {} + thread.x     y = block.y * {} + thread.y     element = y * {width} + x",
        block.0, block.1
    );
    canvas.label((CORNER.0, 56), &rule);

    for (y, row) in (0..).zip(rows()) {
        let top = CORNER.1 + y * CELL.1;
        canvas.label_before((CORNER.0 - 8, top + CELL.1 / 2), &format!("y = {y}"));
        for (x, &[bx, by, tx, ty]) in (0..across).zip(row) {
            let left = CORNER.0 + x * CELL.0;
            if y == 0 {
                canvas.label_around((left + CELL.0 / 2, top - 12), &format!("x = {x}"));
            }
            // Neighbouring blocks differ in colour.
            canvas.rectangle(
                (left, top),
                CELL.0 - 3,
                CELL.1 - 3,
                ink::TINTS[(bx % 2 + by % 2 * 2) as usize],
            );
            canvas.heading((left + 8, top + 16), &(y * width as i32 + x).to_string());
            canvas.label((left + 8, top + 42), &format!("block  ({bx},{by})"));
            canvas.label((left + 8, top + 59), &format!("thread ({tx},{ty})"));
        }
    }
    canvas.0
}
