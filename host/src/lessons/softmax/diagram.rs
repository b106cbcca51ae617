//! The bytes that each rung asks of global memory for one score, pass by pass.

use image::RgbImage;
use warpwise_harness::picture::ink::Colour;
use warpwise_harness::picture::{Canvas, ink};

const LEFT: i32 = 16;
const BAR_HEIGHT: i32 = 30;
const PIXELS_A_BYTE: i32 = 11;
/// A longer bar goes on in the next line.
const BYTES_A_LINE: i32 = 40;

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
    let mut canvas: Canvas = Canvas::legible(372);
    canvas.heading((LEFT, 24), "Bytes asked of global memory, for each score");
    let mut top: i32 = 80;
    for (name, passes) in RUNGS {
        let total: i32 = passes.iter().map(|(_, bytes): &(&str, i32)| bytes).sum();
        canvas.heading((LEFT, top - 14), &format!("{name}: {total}"));
        let mut drawn: i32 = 0;
        for &(pass, bytes) in passes {
            if drawn + bytes > BYTES_A_LINE {
                (drawn, top) = (0, top + BAR_HEIGHT + 2);
            }
            let corner: (i32, i32) = (LEFT + drawn * PIXELS_A_BYTE, top);
            let colour: Colour = ink::TINTS[usize::from(pass == "out")];
            canvas.cell(corner, bytes * PIXELS_A_BYTE - 2, BAR_HEIGHT, colour, pass);
            drawn += bytes;
        }
        top += BAR_HEIGHT + 42;
    }
    canvas.with_key(
        "Each box is one pass over the row. Blue reads, and orange writes. \
         A copy moves 8 bytes for each score, and no softmax moves fewer.",
    )
}
