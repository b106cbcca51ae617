//! A picture that a command writes: `FILE DESCRIPTION`, and the command on the next line.

use std::collections::BTreeSet;
use std::fs;
use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use gif::{ColorOutput, DecodeOptions, Frame};
use png::{ColorType, Compression, Decoder, Encoder, Transformations};

use super::{Sources, command};
use crate::{Mode, files};

pub fn render(sources: &Sources, page: &str, lines: &[Vec<String>]) -> Result<String> {
    let [first, words] = lines else {
        bail!("expected `FILE DESCRIPTION`, and a command on the next line");
    };
    let [name, description] = &first[..] else {
        bail!("expected `FILE DESCRIPTION`, the latter in quotation marks");
    };
    let out = sources.warpwise.run(words, 0)?.out;
    let fresh = fs::read(out.path().join(name)).with_context(|| format!("it writes no {name}"))?;

    // Pixels are compared, since another release of the encoder may give other bytes.
    let path = format!("docs/images/{name}");
    let kept = fs::read(sources.root.join(&path)).unwrap_or_default();
    let replacement: Option<Vec<u8>> = match name.ends_with(".gif") {
        true => animation_unless_kept(fresh, &kept),
        false => still_unless_kept(&fresh, &kept),
    }
    .with_context(|| format!("cannot read {name}"))?;
    if let Some(bytes) = replacement {
        ensure!(
            sources.mode == Mode::Refresh,
            "{path} has drifted: run `cargo xtask book`"
        );
        files::write(sources.root, &path, &bytes)?;
    }
    let (link, typed) = (
        files::link(page, &path),
        command::as_typed(words).replace("\\\n    ", ""),
    );
    let shown: &str = description.trim_end_matches('.');
    Ok(format!(
        "[![{shown}]({link})]({link})\n\n<sub>{shown}. From `{typed}`</sub>"
    ))
}

fn still_unless_kept(fresh: &[u8], kept: &[u8]) -> Result<Option<Vec<u8>>> {
    let fresh: Picture = Picture::decode(fresh)?;
    let is_kept: bool = Picture::decode(kept).is_ok_and(|kept: Picture| kept == fresh);
    (!is_kept).then(|| fresh.encode()).transpose()
}

fn animation_unless_kept(fresh: Vec<u8>, kept: &[u8]) -> Result<Option<Vec<u8>>> {
    let is_kept: bool = Some(frames(&fresh)?) == frames(kept).ok();
    Ok((!is_kept).then_some(fresh))
}

/// Each frame's width and delay, and its pixels.
fn frames(gif: &[u8]) -> Result<Vec<([u16; 2], Vec<u8>)>> {
    let mut options: DecodeOptions = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    let mut frames: Vec<([u16; 2], Vec<u8>)> = Vec::new();
    for frame in options.read_info(gif)? {
        let frame: Frame = frame?;
        frames.push(([frame.width, frame.delay], frame.buffer.into_owned()));
    }
    Ok(frames)
}

#[derive(Debug, PartialEq)]
struct Picture {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn decode(bytes: &[u8]) -> Result<Self> {
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut samples = vec![0; reader.output_buffer_size().context("it is too large")?];
        let frame = reader.next_frame(&mut samples)?;
        ensure!(frame.color_type == ColorType::Rgb, "it is not RGB");
        Ok(Self {
            width: frame.width,
            height: frame.height,
            pixels: samples.as_chunks().0.to_vec(),
        })
    }

    /// In few bytes, since the repository keeps every version: with a palette, if one will do.
    fn encode(&self) -> Result<Vec<u8>> {
        let colours = Vec::from_iter(BTreeSet::from_iter(self.pixels.iter().copied()));
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_compression(Compression::High);
        let samples = if colours.len() <= 256 {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(colours.as_flattened());
            let index = |pixel| colours.partition_point(|colour| colour < pixel) as u8;
            self.pixels.iter().map(index).collect()
        } else {
            encoder.set_color(ColorType::Rgb);
            self.pixels.concat()
        };
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&samples)?;
        writer.finish()?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_pixel_changes_with_a_palette_or_without() {
        for width in [256, 257] {
            let pixels = (0..width)
                .rev()
                .map(|x| [x as u8, (x / 256) as u8, 7])
                .collect();
            let picture = Picture {
                width,
                height: 1,
                pixels,
            };
            assert_eq!(
                Picture::decode(&picture.encode().unwrap()).unwrap(),
                picture
            );
        }
    }
}
