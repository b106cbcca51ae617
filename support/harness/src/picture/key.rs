use embedded_graphics::pixelcolor::Rgb888;
use image::RgbImage;

use super::{Canvas, ink};

const MARGIN: i32 = 8;
const BAR: i32 = 240;

/// What each colour stands for. `colour` gives an RGBA word for a share of the way from the first
/// mark to the last.
pub fn colour_key(title: &str, marks: [&str; 3], colour: impl Fn(f32) -> u32) -> RgbImage {
    let mut canvas: Canvas = Canvas::new(BAR + 2 * MARGIN, 58);
    canvas.label_around((MARGIN + BAR / 2, 11), title);
    canvas.rectangle((MARGIN - 1, 21), BAR + 2, 16, ink::BLACK);
    for x in 0..BAR {
        let [r, g, b, _]: [u8; 4] = colour(x as f32 / (BAR - 1) as f32).to_le_bytes();
        canvas.rectangle((MARGIN + x, 22), 1, 14, Rgb888::new(r, g, b));
    }
    canvas.label((MARGIN, 47), marks[0]);
    canvas.label_around((MARGIN + BAR / 2, 47), marks[1]);
    canvas.label_before((MARGIN + BAR, 47), marks[2]);
    canvas.0
}
