//! Finding the PTX in a module's image: plain text, or a fat binary of nvcc's.

use std::borrow::Cow;
use std::fs;

use cust_raw::CUresult;

use super::Emulator;
use crate::failure::{Failure, Result};
use crate::host::Host;

const FAT_MAGIC: [u8; 4] = [0x50, 0xED, 0x55, 0xBA];
const FAT_HEADER_BYTES: usize = 16;
const PTX_KIND: u64 = 1;

impl Emulator {
    pub fn load_image(&mut self, address: u64) -> Result<u64> {
        let ptx: String = ptx_in(&**self.host(), address)?;
        self.context()?.load(&ptx)
    }

    pub fn load_file(&mut self, path: &str) -> Result<u64> {
        let missing = |error: std::io::Error| {
            let reason: String = format!("cannot read {path}: {error}");
            Failure::new(CUresult::CUDA_ERROR_FILE_NOT_FOUND, reason)
        };
        let image: Vec<u8> = fs::read(self.host().path_of(path)).map_err(missing)?;
        self.context()?.load(&ptx_of(&image)?)
    }
}

fn ptx_in(host: &dyn Host, address: u64) -> Result<String> {
    // A fat binary's header has a NUL too.
    let text: Vec<u8> = host.text(address)?;
    if !text.starts_with(&FAT_MAGIC) {
        return ptx_of(&text);
    }
    let header: Cow<[u8]> = host.read(address, FAT_HEADER_BYTES)?;
    let bytes: usize = number(&header, 8, 8).unwrap_or_default() as usize;
    ptx_of(&host.read(address, bytes.saturating_add(FAT_HEADER_BYTES))?)
}

fn ptx_of(image: &[u8]) -> Result<String> {
    let text: Option<&[u8]> = match image {
        [0x7F, b'E', b'L', b'F', ..] => None,
        _ if image.starts_with(&FAT_MAGIC) => plain_entry(image),
        _ => Some(image),
    };
    let lacking: &str = "a module of machine code or of compressed PTX: it runs plain PTX";
    let text: &[u8] = text.ok_or_else(|| Failure::not_emulated(lacking))?;
    // The names of source files may be in any encoding.
    Ok(String::from_utf8_lossy(text).trim_end_matches('\0').into())
}

/// Each entry starts with its kind, the size of its header and that of its contents, and then their
/// size as compressed, if they are.
fn plain_entry(fat: &[u8]) -> Option<&[u8]> {
    let mut rest: &[u8] = fat.get(FAT_HEADER_BYTES..)?;
    loop {
        let (header, body): (&[u8], &[u8]) = rest.split_at_checked(number(rest, 4, 4)? as usize)?;
        let contents: &[u8];
        (contents, rest) = body.split_at_checked(number(header, 8, 8)? as usize)?;
        if number(header, 0, 2)? == PTX_KIND && number(header, 16, 4)? == 0 {
            return Some(contents);
        }
    }
}

fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    let digits = bytes.get(at..at + width)?.iter().rev();
    Some(digits.fold(0, |sum: u64, &byte: &u8| sum << 8 | u64::from(byte)))
}
