//! The bytes that each rung asks of global memory for one score, pass by pass.

use image::RgbImage;
use warpwise_harness::picture::{Canvas, ink};

const LEFT: i32 = 16;
const TOP: i32 = 76;
const RUNG_HEIGHT: i32 = 74;
const BAR_HEIGHT: i32 = 34;
const PIXELS_A_BYTE: i32 = 9;

/// What a pass is for, and its bytes. A lane that reads alone takes a sector of 32 for its 4.
const RUNGS: [(&str, &[(&str, i32)]); 4] = [
    (
        "thread-per-row",
        &[("max", 32), ("sum", 32), ("in", 4), ("out", 4)],
    ),
    (
        "block-per-row",
        &[("max", 4), ("sum", 4), ("in", 4), ("out", 4)],
    ),
    ("online", &[("both", 4), ("in", 4), ("out", 4)]),
    ("tuned", &[("in", 4), ("out", 4)]),
];

pub fn draw() -> RgbImage {
    let bottom: i32 = TOP + RUNG_HEIGHT * RUNGS.len() as i32;
    let mut canvas: Canvas = Canvas::new(2 * LEFT + 72 * PIXELS_A_BYTE, bottom + 36);
    canvas.heading((LEFT, 24), "Bytes asked of global memory, for each score");
    for (number, (name, passes)) in (0..).zip(RUNGS) {
        let top: i32 = TOP + number * RUNG_HEIGHT;
        let total: i32 = passes.iter().map(|(_, bytes): &(&str, i32)| bytes).sum();
        canvas.heading((LEFT, top - 6), &format!("{name}: {total}"));
        let mut left: i32 = LEFT;
        for &(pass, bytes) in passes {
            let (width, tint): (i32, usize) = (bytes * PIXELS_A_BYTE, usize::from(pass == "out"));
            canvas.rectangle((left, top + 8), width - 2, BAR_HEIGHT, ink::TINTS[tint]);
            canvas.label_around((left + width / 2 - 1, top + 8 + BAR_HEIGHT / 2), pass);
            left += width;
        }
    }
    canvas.label(
        (LEFT, bottom - 4),
        "Each box is one pass over the row. Blue reads, and orange writes.",
    );
    canvas.label(
        (LEFT, bottom + 14),
        "A copy moves 8 bytes for each score, so no softmax can move fewer.",
    );
    canvas.0
}
