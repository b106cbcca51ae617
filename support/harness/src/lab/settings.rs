//! The options that change a lesson's data or launch shape.

use std::path::PathBuf;

use anyhow::Result;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::error::{Skip, bad_input, skip_unless};
use crate::input::check_extent;
use warpwise_words::grouped;

#[derive(Clone, clap::Args)]
pub struct Settings {
    /// How much data; `list` says what each lesson counts
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub size: Option<u64>,
    /// Threads a block
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub block: Option<u32>,
    /// The width of a picture or matrix
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub width: Option<u32>,
    /// The height of a picture or matrix
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub height: Option<u32>,
    /// The seed for random data [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Your own data; `list` says what each lesson reads
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
}

impl Settings {
    pub fn options_given(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            ("--size", self.size.is_some()),
            ("--block", self.block.is_some()),
            ("--width", self.width.is_some()),
            ("--height", self.height.is_some()),
            ("--seed", self.seed.is_some()),
            ("--input", self.input.is_some()),
        ];
        options
            .into_iter()
            .filter_map(|(option, given)| given.then_some(option))
    }

    /// Refuses what no lesson on any device could do.
    pub fn check(&self) -> Result<()> {
        if let Some(threads @ (0 | 1025..)) = self.block {
            return Err(bad_input!(
                "--block {threads} is past the limit: a block has from 1 to 1024 threads"
            ));
        }
        check_extent(self.width.unwrap_or(1), self.height.unwrap_or(1))
    }

    /// `--size`, which has been checked against the lesson's limits.
    pub fn size(&self) -> Option<usize> {
        self.size.map(|size| size as usize)
    }

    pub fn threads_or(&self, default: u32) -> u32 {
        self.block.unwrap_or(default)
    }

    /// The threads of a single block that has one for each element.
    pub fn one_block_for(&self, elements: usize) -> Result<u32, Skip> {
        let threads = self.threads_or(elements.clamp(1, 1024) as u32);
        let reason = format!(
            "needs a thread an element, and its block has {}",
            grouped(threads)
        );
        skip_unless(elements <= threads as usize, reason).map(|()| threads)
    }

    /// The same number of threads, as a 2-D block that is as near to a square as can be.
    pub fn square_block_or(&self, default: u32) -> (u32, u32) {
        let threads = self.threads_or(default);
        let height = (1..=threads.isqrt()).rfind(|&height| threads.is_multiple_of(height));
        let height = height.unwrap_or(1);
        (threads / height, height)
    }

    /// As `square_block_or`, unless the picture is so thin that another shape halves the blocks.
    pub fn block_over(&self, width: u32, height: u32, default: u32) -> (u32, u32) {
        let threads: u32 = self.threads_or(default);
        let square: (u32, u32) = self.square_block_or(default);
        let blocks = |&(x, y): &(u32, u32)| width.div_ceil(x) * height.div_ceil(y);
        if width >= square.0 && height >= square.1 {
            return square;
        }
        (1..=threads)
            .filter(|&x: &u32| threads.is_multiple_of(x))
            .map(|x: u32| (x, threads / x))
            .min_by_key(blocks)
            .filter(|block: &(u32, u32)| 2 * blocks(block) <= blocks(&square))
            .unwrap_or(square)
    }

    pub fn extent_or(&self, width: u32, height: u32) -> (u32, u32) {
        (self.width.unwrap_or(width), self.height.unwrap_or(height))
    }

    /// A named algorithm, so that a seed gives the same data on every machine and in every release.
    pub fn random(&self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.seed.unwrap_or(1))
    }
}
