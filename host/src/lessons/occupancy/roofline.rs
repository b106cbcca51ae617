//! Operations a second against operations a byte, both on logarithmic scales.

use image::RgbImage;
use warpwise_harness::picture::{Canvas, ink};

const LEFT: i32 = 44;
const TOP: i32 = 84;
const WIDTH: i32 = Canvas::LEGIBLE_WIDTH - LEFT - 20;
const HEIGHT: i32 = 360;
/// Where the list of lessons starts, in two columns.
const LIST_TOP: i32 = TOP + HEIGHT + 62;
/// The ends of the axes.
const A_BYTE: [f64; 2] = [1.0 / 16.0, 4096.0];
const A_SECOND: [f64; 2] = [1e11, 1e15];

type Pixel = (i32, i32);

/// A kernel's operations for each byte that it must move, and in each second.
#[derive(Clone, Copy)]
pub struct Spot {
    pub a_byte: f64,
    pub a_second: f64,
}

/// What was measured on one GPU.
pub struct Recording {
    pub device: String,
    /// Of a kernel that only reads.
    pub bytes_a_second: Option<f64>,
    pub lessons: Vec<(String, Spot)>,
    /// This lesson's `arithmetic`, whose best is the flat roof.
    pub sweep: Vec<Spot>,
}

impl Spot {
    /// From one element's operations and bytes, and the elements done in a microsecond.
    pub fn new(operations: f64, bytes: f64, pace: f64) -> Self {
        Self {
            a_byte: operations / bytes,
            a_second: operations * pace * 1e6,
        }
    }

    /// What lies beyond the axes is drawn at their ends.
    fn pixel(self) -> Pixel {
        let share =
            |value: f64, [least, most]: [f64; 2]| (value / least).log(most / least).clamp(0.0, 1.0);
        let across: f64 = share(self.a_byte, A_BYTE) * f64::from(WIDTH);
        let up: f64 = share(self.a_second, A_SECOND) * f64::from(HEIGHT);
        (
            LEFT + across.round() as i32,
            TOP + HEIGHT - up.round() as i32,
        )
    }
}

/// `measured` is this run's, on `device`. The emulator has none.
pub fn draw(recording: &Recording, device: &str, measured: &[Spot]) -> RgbImage {
    let lines: i32 = recording.lessons.len().div_ceil(2) as i32;
    let mut canvas: Canvas = Canvas::legible(LIST_TOP + 16 * lines);
    canvas.heading((16, 20), "Roofline");
    canvas.label((16, 42), &format!("as recorded on {}", recording.device));
    draw_axes(&mut canvas);
    let flat: Option<f64> = recording
        .sweep
        .iter()
        .map(|spot: &Spot| spot.a_second)
        .reduce(f64::max);
    if let Some(bytes_a_second) = recording.bytes_a_second {
        draw_roof(&mut canvas, bytes_a_second, flat);
    }
    draw_lessons(&mut canvas, &recording.lessons);
    for (spots, colour) in [(&recording.sweep[..], ink::BLACK), (measured, ink::ORANGE)] {
        for (x, y) in spots.iter().copied().map(Spot::pixel) {
            canvas.rectangle((x - 3, y - 3), 7, 7, colour);
        }
    }

    let mut key: String =
        "Blue: the lessons, in Rust. The slope is the speed of a kernel that only reads. "
            .to_owned();
    key += match flat {
        Some(_) => {
            "Black: this lesson's arithmetic sweep, whose best is the flat roof. Tensor cores have a higher one."
        }
        None => "The flat roof of arithmetic is missing: this lesson was not timed on that GPU.",
    };
    if !measured.is_empty() {
        key += &format!(" Orange: the sweep in this run, on {device}.");
    }
    canvas.with_key(&key)
}

fn draw_axes(canvas: &mut Canvas) {
    for power in -2..=6 {
        let a_byte: f64 = 4_f64.powi(power);
        let label: String = match power {
            ..0 => format!("1/{}", 1.0 / a_byte),
            _ => a_byte.to_string(),
        };
        let (x, y): Pixel = Spot {
            a_byte,
            a_second: A_SECOND[0],
        }
        .pixel();
        canvas.line((x, TOP), (x, y), 1, ink::GREY);
        canvas.label_around((x, y + 14), &label);
    }
    for tera in [0.1, 1.0, 10.0, 100.0, 1000.0] {
        let (x, y): Pixel = Spot {
            a_byte: A_BYTE[0],
            a_second: tera * 1e12,
        }
        .pixel();
        canvas.line((x, y), (x + WIDTH, y), 1, ink::GREY);
        canvas.label_before((x - 8, y), &tera.to_string());
    }
    canvas.label((16, TOP - 18), "trillions of operations a second");
    canvas.label_around(
        (LEFT + WIDTH / 2, TOP + HEIGHT + 34),
        "operations for each byte moved",
    );
}

/// With no `flat` roof, the slope runs to the top of the picture.
fn draw_roof(canvas: &mut Canvas, bytes_a_second: f64, flat: Option<f64>) {
    let on_slope = |a_byte: f64| {
        Spot {
            a_byte,
            a_second: a_byte * bytes_a_second,
        }
        .pixel()
    };
    let foot: f64 = A_BYTE[0].max(A_SECOND[0] / bytes_a_second);
    let ridge: Pixel = on_slope(flat.unwrap_or(A_SECOND[1]) / bytes_a_second);
    canvas.line(on_slope(foot), ridge, 2, ink::BLACK);
    if flat.is_some() {
        canvas.line(ridge, (LEFT + WIDTH, ridge.1), 2, ink::BLACK);
    }
}

/// Names would run into each other, so each spot has a number, and a list gives the names.
fn draw_lessons(canvas: &mut Canvas, lessons: &[(String, Spot)]) {
    let mut taken: Vec<Pixel> = (lessons.iter())
        .map(|(_, spot): &(String, Spot)| spot.pixel())
        .collect();
    let lines: i32 = lessons.len().div_ceil(2) as i32;
    for (i, (name, spot)) in (0..).zip(lessons) {
        let (x, mut y): Pixel = spot.pixel();
        canvas.rectangle((x - 4, y - 4), 9, 9, ink::BLUE);
        // Two lessons may share a spot, so a number moves down until it is free.
        while (taken.iter())
            .any(|other: &Pixel| other.0.abs_diff(x) < 12 && other.1.abs_diff(y) < 13)
        {
            y += 1;
        }
        taken.push((x, y));
        let number: String = (i + 1).to_string();
        canvas.cell((x - 7, y - 6), 14, 12, ink::WHITE, &number);
        let in_list: Pixel = (16 + i / lines * 224, LIST_TOP + i % lines * 16);
        canvas.label(in_list, &format!("{number:>2} {name}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roof_turns_flat_at_the_sweeps_best_and_a_run_is_drawn_under_it() {
        let spot = |a_byte, a_second| Spot { a_byte, a_second };
        let recording = Recording {
            device: String::new(),
            bytes_a_second: Some(1e12),
            lessons: Vec::new(),
            sweep: vec![spot(1.0, 9e11), spot(128.0, 2e13)],
        };
        let picture = draw(&recording, "GPU", &[spot(8.0, 2e12)]);
        let colour = |spot: Spot| picture[(spot.pixel().0 as u32, spot.pixel().1 as u32)].0;
        assert_eq!(colour(spot(50.0, 2e13)), [30, 34, 42]);
        assert_eq!(colour(spot(50.0, 5e13)), [255; 3]);
        assert_eq!(colour(spot(8.0, 2e12)), [225, 110, 25]);
    }
}
