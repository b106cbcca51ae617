//! The keys after each pass of `split`, for eight keys of three bits.

use image::RgbImage;
use warpwise_harness::picture::ink::Colour;
use warpwise_harness::picture::{Canvas, Cells, ink};

const KEYS: [u32; 8] = [5, 2, 7, 0, 3, 6, 1, 4];
const BITS: [&str; 3] = ["by bit 0", "by bit 1", "by bit 2"];
const STEP: i32 = 90;
const CELLS: Cells = Cells::new(8, KEYS.len());

pub fn draw() -> RgbImage {
    let mut canvas: Canvas = Canvas::legible(3 * STEP + 84);
    canvas.heading((16, 24), "split: zeros first, keeping the old order");
    let text = |key: u32| format!("{key}={key:03b}");
    let (mut keys, mut top): ([u32; 8], i32) = (KEYS, 46);
    CELLS.row(
        &mut canvas,
        top,
        "keys",
        keys.map(|key: u32| (text(key), ink::GREY)),
    );

    for (bit, name) in BITS.into_iter().enumerate() {
        let digit = |key: u32| (key >> bit & 1) as usize;
        let mut sources: [usize; 8] = std::array::from_fn(|i: usize| i);
        sources.sort_by_key(|&i: &usize| digit(keys[i]));
        for (to, from) in sources.into_iter().enumerate() {
            let colour: Colour = [ink::BLUE, ink::ORANGE][digit(keys[from])];
            CELLS.line(&mut canvas, [top, top + STEP], (from, to), colour);
        }
        (keys, top) = (sources.map(|i: usize| keys[i]), top + STEP);
        let cells: [(String, Colour); 8] = keys.map(|key: u32| (text(key), ink::TINTS[digit(key)]));
        CELLS.row(&mut canvas, top, name, cells);
    }
    canvas.with_key("Blue: the pass's bit is 0. Orange: it is 1.\nBit 0 is on the right.")
}
