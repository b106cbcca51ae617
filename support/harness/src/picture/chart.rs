use image::RgbImage;

use super::{Canvas, ink};
use warpwise_words::grouped;

const TOP: i32 = 68;
const HEIGHT: i32 = 240;
const RIGHT: i32 = Canvas::LEGIBLE_WIDTH - 20;

/// One bar for each count, with both axes labelled.
pub fn bar_chart(title: &str, x_axis: &str, y_axis: &str, counts: &[u32]) -> RgbImage {
    let most: u64 = u64::from(counts.iter().copied().max().unwrap_or(0)).max(1);
    let step: u64 = round_step(most);
    let top: u64 = most.next_multiple_of(step);
    let (left, bottom): (i32, i32) = (20 + 7 * grouped(top).len() as i32, TOP + HEIGHT);
    let mut canvas: Canvas = Canvas::legible(bottom + 54);
    canvas.heading((12, 20), title);
    canvas.label((12, TOP - 20), y_axis);
    canvas.label_around(((left + RIGHT) / 2, bottom + 38), x_axis);

    let height_of = |count: u64| (count * HEIGHT as u64).div_ceil(top) as i32;
    for count in (0..=top / step).map(|tick: u64| tick * step) {
        let y: i32 = bottom - height_of(count);
        canvas.line((left, y), (RIGHT, y), 1, ink::GREY);
        canvas.label_before((left - 8, y), &grouped(count));
    }
    let edge = |bar: usize| left + 1 + (bar * (RIGHT - left) as usize / counts.len()) as i32;
    for (bar, &count) in counts.iter().enumerate() {
        let (x, height): (i32, i32) = (edge(bar), height_of(count.into()));
        canvas.rectangle(
            (x, bottom - height),
            (edge(bar + 1) - x).max(1),
            height,
            ink::BLUE,
        );
        if bar % 32 == 0 || bar == counts.len() - 1 {
            canvas.line((x, bottom), (x, bottom + 5), 1, ink::BLACK);
            canvas.label_around((x, bottom + 16), &bar.to_string());
        }
    }
    canvas.line((left, TOP), (left, bottom), 1, ink::BLACK);
    canvas.line((left, bottom), (RIGHT, bottom), 1, ink::BLACK);
    canvas.0
}

/// The least of 1, 2, 5, 10, 20 and so on that reaches `most` in six steps.
fn round_step(most: u64) -> u64 {
    let steps =
        (0..10).flat_map(|power: u32| [1, 2, 5].map(|digit: u64| digit * 10_u64.pow(power)));
    steps
        .filter(|step: &u64| 6 * step >= most)
        .min()
        .unwrap_or(most)
}
