//! Turning a matrix's rows into its columns. There is no arithmetic, so all the cost lies in how
//! the 32 lanes of a warp reach memory. `warpwise profile transpose` counts it and draws it.
//!
//! - `naive`: a warp reads along a row but writes down a column, a 32-byte sector for each lane.
//! - `tiled`: the turn happens in shared memory, so a warp writes along a row too. But a column of
//!   the tile lies in one bank, which serves its lanes one at a time.
//! - `padded`: a spare cell on each row of the tile spreads a column over all 32 banks.
//!
//! Each takes a block for every `TILE` by `TILE` square of `output`.

use warpwise_kit::prelude::*;

/// As wide as a warp.
pub const TILE: usize = 32;
/// The rows of a square that its block moves at once.
pub const ROWS: usize = 8;

#[kernel(block = (TILE, ROWS), same_len(input, output))]
pub fn transpose_naive(input: &[u32], output: PerTile<u32, TILE, TILE>) {
    let (width, height): (u32, u32) = output.size();
    let input: Matrix<u32> = Matrix::new(input, height, width);
    // The lanes go down a column of `output`, which is along a row of `input`.
    output.down_columns(|x, y, cell| *cell = input[(y, x)]);
}

#[kernel(block = (TILE, ROWS), same_len(input, output))]
pub fn transpose_tiled(
    input: &[u32],
    output: PerTile<u32, TILE, TILE>,
    tile: Shared<[[u32; TILE]; TILE]>,
) {
    turn_in(tile, input, output);
}

#[kernel(block = (TILE, ROWS), same_len(input, output))]
pub fn transpose_padded(
    input: &[u32],
    output: PerTile<u32, TILE, TILE>,
    tile: Shared<[[u32; TILE + 1]; TILE]>,
) {
    turn_in(tile, input, output);
}

/// Moves the block's square through `tile`.
fn turn_in<const ROW_LENGTH: usize>(
    tile: Shared<[[u32; ROW_LENGTH]; TILE]>,
    input: &[u32],
    output: PerTile<u32, TILE, TILE>,
) {
    let (width, height): (u32, u32) = output.size();
    let (left, top): (u32, u32) = output.corner();
    let input: Matrix<u32> = Matrix::new(input, height, width);

    // Cells beyond the edges are never written out, so any value will do for them.
    let tile: FilledTile<u32> =
        tile.fill_tile::<TILE>(|lane, row| input.clamped((top + lane) as i32, (left + row) as i32));
    let tile: Matrix<u32> = sync(tile);

    // The lanes now go along a row of `output`, which is down a column of the tile.
    output.along_rows(|x, y, cell| *cell = tile[(y - top, x - left)]);
}
