//! Kept values moving to their places: as a counter might hand them out, and as a scan does.

use image::RgbImage;
use kernels_gpu::compact::is_kept;
use warpwise_harness::picture::ink::Colour;
use warpwise_harness::picture::{Canvas, Cells, ink};

const VALUES: [u32; 10] = [3, 8, 5, 7, 2, 4, 9, 6, 1, 0];
/// One of the orders in which the threads with kept values can reach the counter.
const ARRIVALS: [usize; 5] = [6, 8, 0, 2, 3];
const CELLS: Cells = Cells::new(11, VALUES.len());

pub fn draw() -> RgbImage {
    let mut canvas: Canvas = Canvas::legible(378);
    let colour = |value: u32| {
        if is_kept(value) {
            ink::TINTS[0]
        } else {
            ink::GREY
        }
    };
    let values: [(u32, Colour); 10] = VALUES.map(|value: u32| (value, colour(value)));

    canvas.heading((16, 24), "atomic: first come, first placed");
    CELLS.row(&mut canvas, 46, "values", values);
    draw_moves(&mut canvas, 46, &ARRIVALS);

    canvas.heading((16, 200), "scan: count the kept values to the left");
    CELLS.row(&mut canvas, 222, "values", values);
    let kept: Vec<usize> = (0..VALUES.len())
        .filter(|&i: &usize| is_kept(VALUES[i]))
        .collect();
    let before = |i: usize| kept.partition_point(|&other: &usize| other < i);
    let places = (0..VALUES.len()).map(|i: usize| (before(i), colour(VALUES[i])));
    CELLS.row(&mut canvas, 252, "kept before", places);
    draw_moves(&mut canvas, 252, &kept);

    canvas.with_key("The odd values, in blue, are kept.")
}

/// `sources` says which value goes to each place.
fn draw_moves(canvas: &mut Canvas, top: i32, sources: &[usize]) {
    let below: i32 = top + 90;
    for (to, &from) in sources.iter().enumerate() {
        CELLS.line(canvas, [top, below], (from, to), ink::ORANGE);
    }
    let kept = sources.iter().map(|&i: &usize| (VALUES[i], ink::TINTS[0]));
    CELLS.row(canvas, below, "kept", kept);
}
