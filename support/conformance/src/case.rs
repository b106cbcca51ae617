use cust::sys::CUarray_format;

use crate::image::Image;
use crate::values::Kind;

/// What one thread reads or writes: up to four values, each in the low bits of a word.
pub type Row = [u64; 4];

/// A kernel `(inputs, outputs, texture)` in which thread `n` turns input row `n` into output row `n`.
#[derive(Clone)]
pub struct Case {
    /// The instruction under test, then perhaps a space and what sets this case apart.
    pub name: String,
    pub ptx: String,
    pub kernel: &'static str,
    pub operands: Vec<Kind>,
    pub results: Vec<Kind>,
    pub inputs: Vec<Row>,
    pub shape: Shape,
    pub texels: Option<Texels>,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
}

#[derive(Clone, Copy)]
pub struct Texels {
    pub format: CUarray_format,
    pub channels: u32,
    /// `None` for the bench's own few words of linear memory.
    pub image: Option<Image>,
}

/// What a device made of a case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// For each result, its value in every thread.
    pub columns: Vec<Vec<u64>>,
    /// With line ends escaped.
    pub printed: String,
}

impl Shape {
    pub fn line(blocks: u32, threads: u32) -> Self {
        Self {
            grid: [blocks, 1, 1],
            block: [threads, 1, 1],
        }
    }

    pub fn threads(self) -> usize {
        self.grid.iter().chain(&self.block).product::<u32>() as usize
    }
}

impl Case {
    /// Changes whenever the PTX, the inputs or the launch do.
    pub fn fingerprint(&self) -> u32 {
        let texels = self.texels.iter().flat_map(|t: &Texels| {
            let image: Vec<u32> = t.image.map(Image::words).unwrap_or_default();
            [t.format as u32, t.channels].into_iter().chain(image)
        });
        let launch = self
            .shape
            .grid
            .into_iter()
            .chain(self.shape.block)
            .chain(texels);
        let inputs = self
            .inputs
            .iter()
            .flatten()
            .flat_map(|word| word.to_le_bytes());
        let text = self.ptx.bytes().chain(self.kernel.bytes());
        fingerprint(text.chain(inputs).chain(launch.flat_map(u32::to_le_bytes)))
    }

    pub fn opcode(&self) -> &str {
        self.name.split(['.', ' ']).next().unwrap_or_default()
    }

    /// Whether the name has each of the dotted `parts`, as `div.rn.f64` has `div.f64`.
    pub fn is(&self, parts: &str) -> bool {
        let has = |part| self.name.split(['.', ' ']).any(|own| own == part);
        parts.split('.').all(has)
    }
}

/// FNV-1a, since the standard library's hash may change from one Rust to the next.
pub fn fingerprint(bytes: impl IntoIterator<Item = u8>) -> u32 {
    bytes.into_iter().fold(0x811C_9DC5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}
