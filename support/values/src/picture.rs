//! From a picture to a buffer's elements, and back.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use image::{Pixel, Rgb, RgbImage};
use warpwise_harness::input::check_extent;

use crate::contents::Contents;
use crate::element::Element;

/// The one type whose element can be a whole pixel: red in its lowest byte, and 255 in its highest.
const PACKED: &str = "u32";

pub fn is_grey(picture: &RgbImage) -> bool {
    (picture.pixels()).all(|&Rgb([r, g, b]): &Rgb<u8>| r == g && g == b)
}

/// The elements, and their shape. `wanted` is the shape that was asked for, if any: its size tells
/// how many channels a pixel has.
pub fn elements(
    picture: &RgbImage,
    element: &Element,
    wanted: &[usize],
) -> Result<(Vec<u8>, Vec<usize>)> {
    let (height, width): (usize, usize) = (picture.height() as usize, picture.width() as usize);
    let is_packed: bool = element.name == PACKED;
    let len: usize = wanted.iter().product();
    let channels: usize = match [1, 3, 4]
        .into_iter()
        .find(|each: &usize| each * height * width == len)
    {
        _ if wanted.is_empty() => {
            if is_packed || is_grey(picture) {
                1
            } else {
                3
            }
        }
        Some(channels) => channels,
        None => bail!(
            "the picture is {width} wide and {height} high, so its shape is [{height},{width}], \
             or [{height},{width},3] or [{height},{width},4] in colour"
        ),
    };
    let encoded = |level: u8| match element.is_float() {
        true => (element.from_real)(f64::from(level) / 255.0),
        false => (element.from_whole)(level.into()),
    };
    let levels: Vec<Vec<u8>> =
        ((0..=255).map(encoded).collect::<Result<_, _>>()).map_err(|_: String| {
            anyhow!(
                "{} cannot hold a picture's levels, which reach 255",
                element.name
            )
        })?;

    let mut bytes: Vec<u8> = Vec::with_capacity(height * width * channels * element.bytes);
    for pixel in picture.pixels() {
        let rgba: [u8; 4] = pixel.to_rgba().0;
        match channels {
            1 if is_packed => bytes.extend(rgba),
            1 => bytes.extend(&levels[usize::from(pixel.to_luma()[0])]),
            _ => (rgba[..channels].iter())
                .for_each(|&level: &u8| bytes.extend(&levels[usize::from(level)])),
        }
    }
    Ok((bytes, shape(height, width, channels)))
}

fn shape(height: usize, width: usize, channels: usize) -> Vec<usize> {
    [height, width, channels][..if channels == 1 { 2 } else { 3 }].to_vec()
}

/// Its height, its width and the elements of a pixel, if it can be seen as a picture.
pub fn extent(buffer: &Contents) -> Result<[usize; 3]> {
    let [height, width, channels]: [usize; 3] = match buffer.shape[..] {
        [height, width] => [height, width, 1],
        [height, width, channels @ (1 | 3 | 4)] => [height, width, channels],
        _ => bail!(
            "`{}` is {}, and a picture needs a shape such as {2}[HEIGHT,WIDTH] or {2}[HEIGHT,WIDTH,3]",
            buffer.name,
            buffer.kind(),
            buffer.element.name
        ),
    };
    let side = |side: usize| u32::try_from(side).unwrap_or(u32::MAX);
    check_extent(side(width), side(height))?;
    Ok([height, width, channels])
}

/// A buffer as a picture has it: one byte a pixel if it is grey, and three if not.
pub struct Levels {
    pub contents: Contents,
    /// The numbers that became 0 and 255, if they are not the usual ones.
    pub stretched: Option<(f64, f64)>,
}

impl Levels {
    pub fn of(buffer: &Contents, must_be_colour: bool) -> Result<Self> {
        let [height, width, channels]: [usize; 3] = extent(buffer)?;
        let (element, pixel_bytes): (&Element, usize) =
            (buffer.element, channels * buffer.element.bytes);
        let pixels = || {
            (buffer.bytes.chunks(pixel_bytes).enumerate()).map(|(at, pixel): (usize, &[u8])| {
                (!buffer.is_unwritten(at * channels)).then_some(pixel)
            })
        };
        let is_packed: bool = (element.name, channels) == (PACKED, 1)
            && pixels().flatten().all(|pixel: &[u8]| pixel[3] == 255);
        let element: &Element = if is_packed { Element::BYTE } else { element };
        let shown: usize = if is_packed { 3 } else { channels.min(3) };
        let number = |pixel: &[u8], channel: usize| {
            (element.to_real)(&pixel[channel % shown * element.bytes..][..element.bytes])
        };

        let usual: (f64, f64) = (0.0, if element.is_float() { 1.0 } else { 255.0 });
        let (least, most): (f64, f64) = (pixels().flatten())
            .flat_map(|pixel: &[u8]| (0..shown).map(move |channel: usize| number(pixel, channel)))
            .filter(|value: &f64| value.is_finite())
            .fold(
                (f64::MAX, f64::MIN),
                |(least, most): (f64, f64), value: f64| (least.min(value), most.max(value)),
            );
        let stretched: Option<(f64, f64)> =
            (least < usual.0 || most > usual.1).then_some((least, most));
        let (black, white): (f64, f64) = stretched.unwrap_or(usual);
        // The cast makes a NaN black.
        let level = |value: f64| ((value - black) / (white - black) * 255.0).round() as u8;

        let depth: usize = if must_be_colour { 3 } else { shown };
        let mut bytes: Vec<u8> = Vec::with_capacity(height * width * depth);
        for pixel in pixels() {
            bytes.extend((0..depth).map(|channel: usize| {
                pixel.map_or(0, |pixel: &[u8]| level(number(pixel, channel)))
            }));
        }
        let (from, to): (u64, u64) = (channels as u64, depth as u64);
        // A fourth channel is left out, so a run of it alone becomes empty.
        let place = |index: u64| index / from * to + (index % from).min(to);
        let contents: Contents = Contents {
            name: buffer.name.clone(),
            element: Element::BYTE,
            shape: shape(height, width, depth),
            len: bytes.len(),
            bytes,
            unwritten: (buffer.unwritten.iter())
                .map(|run: &Range<u64>| place(run.start)..place(run.end))
                .collect(),
        };
        Ok(Self {
            contents,
            stretched,
        })
    }
}
