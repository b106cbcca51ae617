//! The grid, labelled with what its threads reported.

use image::RgbImage;

use super::Ids;
use warpwise_harness::picture::{Canvas, ink};

const CELL_HEIGHT: i32 = 66;
const CORNER: (i32, i32) = (24, 124);
/// Of a larger grid, only the top left is drawn.
const MOST_CELLS: usize = 12;

pub fn draw(cells: &[Ids], width: u32, block: (u32, u32)) -> RgbImage {
    let rows = || cells.chunks(width as usize).take(MOST_CELLS);
    let (across, down): (i32, i32) = (MOST_CELLS.min(width as usize) as i32, rows().count() as i32);
    let longest: String = format!("thread {},{}", block.0 - 1, block.1 - 1);
    let cell_width: i32 = 7 * longest.len() as i32 + 5;
    let mut canvas: Canvas = Canvas::new(
        CORNER.0 + across.max(6) * cell_width + 4,
        CORNER.1 + down * CELL_HEIGHT + 4,
    );

    let height: usize = cells.len() / width as usize;
    canvas.heading(
        (CORNER.0, 18),
        &format!(
            "{width} × {height} elements, in blocks of {} × {}",
            block.0, block.1
        ),
    );
    canvas.label(
        (CORNER.0, 46),
        &format!("x = block.x * {} + thread.x", block.0),
    );
    canvas.label(
        (CORNER.0, 64),
        &format!("y = block.y * {} + thread.y", block.1),
    );
    canvas.label((CORNER.0, 82), &format!("element = y * {width} + x"));
    canvas.label_before((CORNER.0 - 8, CORNER.1 - 12), "y");

    for (y, row) in (0..).zip(rows()) {
        let top: i32 = CORNER.1 + y * CELL_HEIGHT;
        canvas.label_before((CORNER.0 - 8, top + CELL_HEIGHT / 2), &y.to_string());
        for (x, &[bx, by, tx, ty]) in (0..across).zip(row) {
            let left: i32 = CORNER.0 + x * cell_width;
            if y == 0 {
                canvas.label_around((left + cell_width / 2, top - 12), &format!("x = {x}"));
            }
            // Neighbouring blocks differ in colour.
            canvas.rectangle(
                (left, top),
                cell_width - 2,
                CELL_HEIGHT - 2,
                ink::TINTS[(bx % 2 + by % 2 * 2) as usize],
            );
            canvas.heading((left + 3, top + 14), &(y * width as i32 + x).to_string());
            canvas.label((left + 2, top + 37), &format!("block  {bx},{by}"));
            canvas.label((left + 2, top + 53), &format!("thread {tx},{ty}"));
        }
    }
    canvas.0
}
