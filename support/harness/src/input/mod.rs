//! Reading the user's own files.

mod buffer;
mod exact;
mod picture;
mod table;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::Result;

pub use buffer::{Data, read_buffer};
pub use exact::Number;
pub use picture::{check_extent, read_picture};
pub use table::{read_named_columns, read_pairs, read_series, read_text};

use crate::error::bad_input;
use warpwise_words::grouped;

/// The whole file, unless it has more than `limit` bytes.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let read = || -> io::Result<Option<Vec<u8>>> {
        let file = File::open(path)?;
        let promised = file.metadata()?.len();
        if promised > limit as u64 {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(promised as usize)?;
        // A pipe promises no length, and may have no end.
        file.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok((bytes.len() <= limit).then_some(bytes))
    };
    let name = path.display();
    read()
        .map_err(|error| bad_input!("cannot read {name}: {error}"))?
        .ok_or_else(|| bad_input!("{name} is past the limit of {} bytes", grouped(limit)))
}
