use image::RgbImage;

use super::{Canvas, ink};
use warpwise_words::grouped;

const LEFT: i32 = 110;
const TOP: i32 = 76;
const HEIGHT: i32 = 340;
const BAR: i32 = 3;

/// One bar for each count, with both axes labelled.
pub fn bar_chart(title: &str, x_axis: &str, y_axis: &str, counts: &[u32]) -> RgbImage {
    let width = BAR * counts.len() as i32;
    let bottom = TOP + HEIGHT;
    let mut canvas = Canvas::new(LEFT + width + 30, bottom + 60);
    canvas.heading((LEFT, 24), title);
    canvas.label_before((LEFT - 8, TOP - 24), y_axis);
    canvas.label_around((LEFT + width / 2, bottom + 42), x_axis);

    let most = u64::from(counts.iter().copied().max().unwrap_or(0)).max(1);
    let step = round_step(most);
    let top = most.next_multiple_of(step);
    let height_of = |count: u64| (count * HEIGHT as u64).div_ceil(top) as i32;
    for count in (0..=top / step).map(|tick| tick * step) {
        let y = bottom - height_of(count);
        canvas.line((LEFT, y), (LEFT + width, y), 1, ink::GREY);
        canvas.label_before((LEFT - 8, y), &grouped(count));
    }
    for (bar, &count) in (0..).zip(counts) {
        let (x, height) = (LEFT + BAR * bar, height_of(count.into()));
        canvas.rectangle((x + 1, bottom - height), BAR - 1, height, ink::BLUE);
        if bar % 32 == 0 || bar as usize == counts.len() - 1 {
            canvas.line((x + 1, bottom), (x + 1, bottom + 5), 1, ink::BLACK);
            canvas.label_around((x + 1, bottom + 16), &bar.to_string());
        }
    }
    canvas.line((LEFT, TOP), (LEFT, bottom), 1, ink::BLACK);
    canvas.line((LEFT, bottom), (LEFT + width, bottom), 1, ink::BLACK);
    canvas.0
}

/// The least of 1, 2, 5, 10, 20 and so on that reaches `most` in six steps.
fn round_step(most: u64) -> u64 {
    let steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    steps.filter(|step| 6 * step >= most).min().unwrap_or(most)
}
