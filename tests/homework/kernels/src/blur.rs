//! A box blur of a colour picture, through a tile and its halo in shared memory.

use warpwise_kit::prelude::*;

pub const RADIUS: u32 = 2;
pub const SIDE: u32 = 16;
const REACH: u32 = 2 * RADIUS + 1;
const WITH_HALO: usize = (SIDE + 2 * RADIUS) as usize;

type Rgb = [u8; 3];

#[kernel(block = (SIDE, SIDE))]
pub fn blur(
    before: Matrix<Rgb>,
    after: PerPixel<Rgb>,
    tile: Shared<[[Rgb; WITH_HALO]; WITH_HALO]>,
) {
    let left: i32 = (thread::block_idx_x() * SIDE) as i32 - RADIUS as i32;
    let top: i32 = (thread::block_idx_y() * SIDE) as i32 - RADIUS as i32;
    let tile: FilledTile<Rgb> =
        tile.fill_tile::<WITH_HALO>(|x, y| before.clamped(left + x as i32, top + y as i32));
    let tile: Matrix<Rgb> = sync(tile);

    if let Some((x, y, pixel)) = after.own() {
        let around: Matrix<Rgb> = tile.window(x % SIDE, y % SIDE, REACH, REACH);
        *pixel = [0, 1, 2].map(|channel: usize| {
            let levels = (0..REACH * REACH).map(|i| around[(i % REACH, i / REACH)][channel]);
            (levels.map(u32::from).sum::<u32>() / (REACH * REACH)) as u8
        });
    }
}
