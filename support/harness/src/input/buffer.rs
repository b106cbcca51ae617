//! Any file that a kernel's buffer can be filled from.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use image::RgbImage;

use super::{Number, picture, read_bytes, table};

/// Binary numbers take no more room in memory than in their file, as text does while it is read.
const MOST_NPY_BYTES: usize = 1 << 30;

pub enum Data<T> {
    /// The shape has the outermost side first.
    Numbers {
        values: Vec<T>,
        shape: Vec<usize>,
    },
    Picture(RgbImage),
}

/// `width` is how many columns a table should have, or 1 if that is not known.
pub fn read_buffer<T: Number>(path: &Path, width: usize, note: impl Fn(String)) -> Result<Data<T>> {
    let extension: OsString = path.extension().unwrap_or_default().to_ascii_lowercase();
    let limit: usize = if extension == "npy" {
        MOST_NPY_BYTES
    } else {
        table::MOST_BYTES
    };
    let bytes: Vec<u8> = read_bytes(path, limit)?;
    // The others start with plain letters, as a table headed `BMI` or `P1` does.
    let is_picture: bool = bytes.starts_with(b"\x89PNG")
        || bytes.starts_with(b"\xff\xd8\xff")
        || matches!(
            extension.to_str(),
            Some("png" | "jpg" | "jpeg" | "bmp" | "pbm" | "pgm" | "ppm" | "pnm")
                // These are refused, but as pictures.
                | Some("gif" | "tif" | "tiff" | "webp")
        );
    if is_picture {
        return picture::from_bytes(path, &bytes).map(Data::Picture);
    }
    let (values, shape): (Vec<T>, Vec<usize>) = table::array_in(path, &bytes, width, &note)?;
    Ok(Data::Numbers { values, shape })
}
