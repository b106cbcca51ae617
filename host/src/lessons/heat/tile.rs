//! The height of `tuned`'s tiles.

use kernels_gpu::heat::Tile;

use crate::lessons::prelude::*;

/// The tile with the threads that `--block` asks for, or else the best for the device.
pub fn choose(lab: &Lab, width: u32, height: u32) -> Tile {
    let is_asked_for = |tile: &Tile| lab.settings.block == Some(threads(*tile));
    let best = || best_for(lab.gpu.limits().multiprocessors, width, height);
    Tile::all()
        .into_iter()
        .find(is_asked_for)
        .unwrap_or_else(best)
}

pub fn check(lab: &Lab, tile: Tile, width: u32, height: u32) -> Result<()> {
    skip_unless(
        lab.settings.threads_or(threads(tile)) == threads(tile),
        format!(
            "needs blocks of one of {:?} threads",
            Tile::all().map(threads)
        ),
    )?;
    let tiles: u32 = count(tile, width, height);
    let is_mostly_off: bool = tiles > 32 && tiles * tile.core.0 * tile.core.1 > 4 * width * height;
    Ok(skip_unless(
        !is_mostly_off || !lab.gpu.is_emulated() || lab.has_one_variant(),
        "its tiles would lie mostly off so thin a plate, which is slow to emulate; --variant tuned runs it",
    )?)
}

/// A launch lasts as long as its busiest multiprocessor works. So this is the tile that leaves that
/// one the fewest cells, and of equals the lowest.
fn best_for(multiprocessors: u32, width: u32, height: u32) -> Tile {
    let work = |tile: Tile| count(tile, width, height).div_ceil(multiprocessors) * threads(tile);
    let [lowest, higher @ ..]: [Tile; 3] = Tile::all();
    let better = |best: Tile, next: Tile| if work(next) < work(best) { next } else { best };
    higher.into_iter().fold(lowest, better)
}

fn count(tile: Tile, width: u32, height: u32) -> u32 {
    let (across, down): Xy = grid_over(width, height, tile.core);
    across * down
}

fn threads(tile: Tile) -> u32 {
    tile.block.0 * tile.block.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tile_follows_the_multiprocessors() {
        // An H100 or an H200: 261 tiles, two each. With 108 those would be three each, and 198 are two.
        assert_eq!(best_for(132, 1024, 1024).block, (128, 4));
        assert_eq!(best_for(108, 1024, 1024).block, (128, 5));
    }
}
