//! A buffer as a file: NumPy's `.npy`, a table or a picture.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::contents::Contents;
use crate::picture::{self, Levels};

#[derive(Clone, Copy)]
pub enum Format {
    Npy,
    Csv,
    Png,
}

impl Format {
    /// The one that `path` ends in, if it can hold the buffer. Only the buffer's shape is looked at.
    pub fn for_saving(buffer: &Contents, path: &Path) -> Result<Self> {
        match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("npy") => {
                ensure!(
                    buffer.shape.len() <= 64,
                    "NumPy's arrays have at most 64 dimensions"
                );
                Ok(Self::Npy)
            }
            Some("csv") => Ok(Self::Csv),
            Some("png") => picture::extent(buffer).map(|_: [usize; 3]| Self::Png),
            _ => bail!("the file's name must end in .npy, .csv or .png"),
        }
    }

    /// `note` is told if the numbers had to be changed to fit.
    pub fn write(self, buffer: &Contents, file: impl Write, note: impl Fn(String)) -> Result<()> {
        match self {
            Self::Npy => npy(buffer, file),
            Self::Csv => csv(buffer, file, note),
            Self::Png => png(buffer, file, note),
        }
    }
}

fn npy(buffer: &Contents, mut file: impl Write) -> Result<()> {
    const START: &[u8] = b"\x93NUMPY\x01\x00";
    let (kind, size): (&str, usize) = (&buffer.element.name[..1], buffer.element.bytes);
    let sides: String = (buffer.shape.iter().map(|side: &usize| format!("{side},"))).collect();
    let header: String =
        format!("{{'descr': '<{kind}{size}', 'fortran_order': False, 'shape': ({sides}), }}");
    // Spaces and a line end bring the elements to a multiple of 64 bytes.
    let before: usize = START.len() + size_of::<u16>();
    let len: usize = (before + header.len() + 1).next_multiple_of(64) - before;
    file.write_all(START)?;
    file.write_all(&u16::try_from(len)?.to_le_bytes())?;
    writeln!(file, "{header:0$}", len - 1)?;
    Ok(file.write_all(&buffer.bytes)?)
}

/// With a space after it, no reader can take a comma for a decimal mark.
fn csv(buffer: &Contents, mut file: impl Write, note: impl Fn(String)) -> Result<()> {
    if !(buffer.elements()).all(|bytes: &[u8]| (buffer.element.to_real)(bytes).is_finite()) {
        note(format!(
            "`{}` holds a NaN or an infinity, which cannot be read back from a table; a .npy file keeps it",
            buffer.name
        ));
    }
    let width: usize = match buffer.shape[..] {
        [_, .., width] => width,
        _ => 1,
    };
    for (count, bytes) in (1_usize..).zip(buffer.elements()) {
        let end: &str = if count.is_multiple_of(width) {
            "\n"
        } else {
            ", "
        };
        write!(file, "{}{end}", (buffer.element.to_text)(bytes))?;
    }
    Ok(())
}

fn png(buffer: &Contents, file: impl Write, note: impl Fn(String)) -> Result<()> {
    let Levels {
        contents,
        stretched,
    }: Levels = Levels::of(buffer, false)?;
    if let Some((black, white)) = stretched {
        note(format!(
            "`{}` is stretched to fit a picture: {black} is darkest, and {white} brightest",
            buffer.name
        ));
    }
    let [height, width, channels]: [usize; 3] = picture::extent(&contents)?;
    let colour: ExtendedColorType = match channels {
        1 => ExtendedColorType::L8,
        _ => ExtendedColorType::Rgb8,
    };
    Ok(PngEncoder::new(file).write_image(&contents.bytes, width as u32, height as u32, colour)?)
}
