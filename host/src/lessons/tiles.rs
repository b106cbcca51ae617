//! The host's part in looking back, which `scan`, `compact` and `sort` share.

use kernels_gpu::board_len;
use kernels_gpu::scan::tuned;

use super::prelude::*;

/// A block for each tile, and the board on which they leave their notes.
pub struct Tiles<'a> {
    launch: Launch<'a>,
    board: DeviceBuffer<u64>,
}

impl<'a> Tiles<'a> {
    pub fn new(trial: &Trial<'a>, len: usize, tile: usize, threads: u32) -> Result<Self> {
        let tiles: u32 = blocks_for(len, tile as u32);
        Ok(Self {
            launch: trial.launch(tiles, threads),
            board: poisoned(board_len(tiles as usize))?,
        })
    }

    pub fn for_scan(trial: &Trial<'a>, len: usize) -> Result<Self> {
        Self::new(trial, len, tuned::TILE, tuned::THREADS)
    }

    /// Every launch needs a clean board, so clearing it is part of the work that is timed.
    pub fn cleared(&mut self) -> warpwise::Result<(Launch<'a>, &mut DeviceBuffer<u64>)> {
        self.board.set_zero()?;
        Ok((self.launch, &mut self.board))
    }
}
