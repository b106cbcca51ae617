//! PNG, JPEG, BMP and Netpbm files, and the limits of any picture.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb, RgbImage, Rgba};

use super::read_bytes;
use crate::error::bad_input;
use warpwise_words::grouped;

const FORMATS: [ImageFormat; 4] = [
    ImageFormat::Png,
    ImageFormat::Jpeg,
    ImageFormat::Bmp,
    ImageFormat::Pnm,
];
const MOST_BYTES: usize = 256 << 20;
const LONGEST_SIDE: u32 = 16_384;
const MOST_PIXELS: u32 = 8192 * 8192;

pub fn check_extent(width: u32, height: u32) -> Result<()> {
    if let Some(side) = [width, height]
        .into_iter()
        .find(|side| !(1..=LONGEST_SIDE).contains(side))
    {
        let (side, limit) = (grouped(side), grouped(LONGEST_SIDE));
        return Err(bad_input!(
            "a side of {side} is past the limit: width and height go from 1 to {limit}"
        ));
    }
    if width * height > MOST_PIXELS {
        return Err(bad_input!(
            "{width} × {height} is past the limit of {} pixels",
            grouped(MOST_PIXELS)
        ));
    }
    Ok(())
}

/// The picture as a viewer shows it: upright, and on black where it is transparent.
pub fn read_picture(path: &Path) -> Result<RgbImage> {
    from_bytes(path, &read_bytes(path, MOST_BYTES)?)
}

pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<RgbImage> {
    let picture = decode(bytes)
        .map_err(|error| bad_input!("{}: {error}", path.display()))?
        .into_rgba8();
    Ok(RgbImage::from_fn(
        picture.width(),
        picture.height(),
        |x, y| {
            let Rgba([r, g, b, alpha]) = picture[(x, y)];
            Rgb([r, g, b].map(|level| (u16::from(level) * u16::from(alpha) / 255) as u8))
        },
    ))
}

fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    ensure!(!bytes.is_empty(), "the file is empty");
    // By its contents, since a name can mislead.
    let format: ImageFormat = (image::guess_format(bytes).ok())
        .filter(|format: &ImageFormat| FORMATS.contains(format))
        .context("this is not a PNG, JPEG, BMP, PPM or PGM")?;
    // The decoder would fill in the rest of a JPEG with grey, and say nothing.
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
    let (end_of_image, start_of_scan) = (last(0xd9), last(0xda));
    // Some phones append a video, in which any two bytes may occur.
    let has_attachment = || bytes.windows(4).any(|word| word == b"ftyp");
    ensure!(
        format != ImageFormat::Jpeg || end_of_image > start_of_scan || has_attachment(),
        "this JPEG is cut short"
    );

    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_extent(width, height)?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}
