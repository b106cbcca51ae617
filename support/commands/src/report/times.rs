use image::RgbImage;

use super::duration;
use warpwise_harness::files::Language;
use warpwise_harness::picture::{Canvas, ink};

const LEFT: i32 = 34;
const TOP: i32 = 84;
/// The rest is for the time that follows the longest bar.
const WIDTH: i32 = Canvas::LEGIBLE_WIDTH - LEFT - 112;
const BAR: i32 = 16;
/// A variant's name or a case's, and under it its bars.
const GROUP: i32 = 3 * BAR + 10;
const MOST_MARKS: usize = 5;

/// A time in microseconds, and whose it is.
pub type Bar = Option<(Language, f64)>;

pub struct Bars {
    /// The lesson's, with the case's after it unless this is the headline.
    pub name: String,
    pub title: String,
    pub groups: Vec<(String, [Bar; 2])>,
}

/// On a logarithmic scale, since the rungs of one ladder can differ a thousandfold.
pub fn time_chart(subtitle: &str, bars: &Bars) -> Option<RgbImage> {
    let powers = || {
        bars.groups
            .iter()
            .flat_map(|(_, pair)| pair.iter().flatten())
            .map(|(_, micros)| micros.log10())
    };
    let least = (powers().reduce(f64::min)? - 0.1).floor() as i32;
    let most = powers().reduce(f64::max)?.ceil() as i32;
    let length = |power: f64| {
        ((power - f64::from(least)) / f64::from(most - least) * f64::from(WIDTH)) as i32
    };

    let bottom = TOP + GROUP * bars.groups.len() as i32;
    let mut canvas = Canvas::legible(bottom + 56);
    match 12 + 10 * bars.title.len() as i32 <= Canvas::LEGIBLE_WIDTH {
        true => canvas.heading((12, 20), &bars.title),
        false => canvas.label((12, 20), &bars.title),
    }
    canvas.paragraph((12, 46), subtitle);
    canvas.label_around(
        (Canvas::LEGIBLE_WIDTH / 2, bottom + 38),
        "time, on a logarithmic scale: shorter is faster",
    );
    for power in (least..=most).step_by(((most - least) as usize).div_ceil(MOST_MARKS - 1)) {
        let x = LEFT + length(power.into());
        canvas.line((x, TOP - 6), (x, bottom), 1, ink::GREY);
        canvas.label_around((x, bottom + 12), &duration(10_f64.powi(power)));
    }
    for (number, (name, pair)) in (0..).zip(&bars.groups) {
        let top = TOP + number * GROUP;
        canvas.label((LEFT + 4, top + BAR / 2), name);
        let first: i32 = top + BAR + 2;
        for (row, &(language, micros)) in (0..).zip(pair.iter().flatten()) {
            let (y, length) = (first + row * BAR, length(micros.log10()));
            let colour = match language {
                Language::Rust => ink::ORANGE,
                Language::C => ink::BLUE,
                Language::Library => ink::BLACK,
            };
            canvas.rectangle((LEFT, y), length, BAR - 2, colour);
            let whose = if language == Language::Library {
                String::new()
            } else {
                format!(" {language}")
            };
            canvas.label(
                (LEFT + length + 6, y + BAR / 2 - 1),
                &format!("{}{whose}", duration(micros)),
            );
        }
    }
    Some(canvas.0)
}
