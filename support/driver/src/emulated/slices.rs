//! Copies of rectangles and boxes, a slice at a time.

use cust_raw::CUmemorytype::{
    CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_UNIFIED,
};

use super::{Emulator, Rows, Side, Transfer};
use crate::failure::{Failure, Result};

/// One end of a copy.
#[derive(Clone, Copy)]
pub struct Slices {
    /// Of the first slice.
    pub rows: Rows,
    /// The rows from one slice to the next.
    pub height: usize,
}

impl Slices {
    pub fn starting_at(mut self, [byte, row, slice]: [usize; 3]) -> Self {
        let row: usize = slice.wrapping_mul(self.height).wrapping_add(row);
        let offset: usize = row.wrapping_mul(self.rows.pitch).wrapping_add(byte);
        self.rows.first = self.rows.first.wrapping_add(offset as u64);
        self
    }
}

impl Emulator {
    pub fn copy_box(
        &mut self,
        to: Slices,
        from: Slices,
        [row_bytes, rows, depth]: [usize; 3],
        stream: Option<u64>,
    ) -> Result {
        let height: usize = to.height.min(from.height);
        if depth > 1 && height < rows {
            return Err(Failure::invalid_value(format!(
                "{rows} rows do not fit a slice of {height}"
            )));
        }
        for slice in (0..depth).take_while(|_| row_bytes > 0 && rows > 0) {
            let [to, from]: [Rows; 2] =
                [to, from].map(|end: Slices| end.starting_at([0, 0, slice]).rows);
            self.copy(
                Transfer {
                    to,
                    from,
                    row_bytes,
                    rows,
                },
                stream,
            )?;
        }
        Ok(())
    }

    /// From a `CUDA_MEMCPY2D`.
    pub fn copy_2d(&mut self, words: [usize; 16], stream: Option<u64>) -> Result {
        let (ends, size): (&[[usize; 7]], [usize; 3]) =
            (words.as_chunks().0, [words[14], words[15], 1]);
        let mut end = |[x, y, kind, pointer, address, array, pitch]: [usize; 7]| {
            self.described(
                [x, y, 0, 0, kind, pointer, address, array, 0, pitch, 0],
                size,
            )
        };
        let (from, to): (Slices, Slices) = (end(ends[0])?, end(ends[1])?);
        self.copy_box(to, from, size, stream)
    }

    /// From a `CUDA_MEMCPY3D`.
    pub fn copy_3d(&mut self, words: [usize; 25], stream: Option<u64>) -> Result {
        let (ends, size): (&[[usize; 11]], [usize; 3]) =
            (words.as_chunks().0, [words[22], words[23], words[24]]);
        let (from, to): (Slices, Slices) = (
            self.described(ends[0], size)?,
            self.described(ends[1], size)?,
        );
        self.copy_box(to, from, size, stream)
    }

    fn described(&mut self, end: [usize; 11], size: [usize; 3]) -> Result<Slices> {
        const HOST: u32 = CU_MEMORYTYPE_HOST as u32;
        const DEVICE: u32 = CU_MEMORYTYPE_DEVICE as u32;
        const ARRAY: u32 = CU_MEMORYTYPE_ARRAY as u32;
        const UNIFIED: u32 = CU_MEMORYTYPE_UNIFIED as u32;
        let [x, y, z, _, kind, pointer, address, array, _, pitch, height]: [usize; 11] = end;
        let (first, side): (usize, Side) = match kind as u32 {
            HOST => (pointer, Side::Host),
            DEVICE => (address, Side::Device),
            UNIFIED => (address, Side::Any),
            ARRAY => {
                return self
                    .context()?
                    .arrays
                    .get(array as u64)?
                    .part([x, y, z], size);
            }
            _ => return Err(Failure::invalid_value("there is no such type of memory")),
        };
        let rows: Rows = Rows {
            first: first as u64,
            pitch,
            side,
        };
        Ok(Slices { rows, height }.starting_at([x, y, z]))
    }
}
