//! `cargo xtask check-packages` copies this folder over a project from `warpwise new`, and tests that.

use std::error::Error;
use std::path::Path;

use cust::memory::DeviceBuffer;
use image::{Rgb, RgbImage};
use kernels::blur::{RADIUS, SIDE, blur};
use kernels::scan::{BLOCK, add_earlier_blocks, scan_blocks};
use warpwise::{Gpu, blocks_for, grid_over, include_kernels};

fn blurs_a_png(gpu: &Gpu) -> Result<(), Box<dyn Error>> {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("{:?}.png", std::thread::current().id()));
    RgbImage::from_fn(203, 117, |x, y| {
        Rgb([x * y, x ^ y, 40 * (x / 7)].map(|level| level as u8))
    })
    .save(&file)?;
    let picture = image::open(&file)?.into_rgb8();
    let (width, height) = picture.dimensions();

    let kernels = gpu.load(include_kernels!("kernels"))?;
    let before = DeviceBuffer::from_slice(picture.as_chunks::<3>().0)?;
    let mut after = DeviceBuffer::zeroed(before.len())?;
    let launch = kernels.launch(grid_over(width, height, (SIDE, SIDE)), (SIDE, SIDE));
    blur(
        launch,
        (&before, width, height),
        (&mut after, width, height),
    )?;

    let around = |at: u32, side: u32| {
        (at..=at + 2 * RADIUS).map(move |i| i.saturating_sub(RADIUS).min(side - 1))
    };
    let expected = RgbImage::from_fn(width, height, |x, y| {
        let places = || around(x, width).flat_map(|x| around(y, height).map(move |y| (x, y)));
        let sum = |channel| {
            places()
                .map(|at| usize::from(picture[at][channel]))
                .sum::<usize>()
        };
        Rgb([0, 1, 2].map(|channel| (sum(channel) / places().count()) as u8))
    });
    assert!(after.as_host_vec()?.as_flattened() == expected.as_raw());
    Ok(())
}

fn scans_a_million(gpu: &Gpu) -> Result<(), Box<dyn Error>> {
    let numbers: Vec<u32> = (0..1_000_000).map(|i| i % 1000 * (i % 7) / 3).collect();
    let (threads, blocks) = (BLOCK as u32, blocks_for(numbers.len(), BLOCK as u32));

    let kernels = gpu.load(include_kernels!("kernels"))?;
    let (values, mut sums) = (
        DeviceBuffer::from_slice(&numbers)?,
        DeviceBuffer::zeroed(numbers.len())?,
    );
    let mut totals = DeviceBuffer::zeroed(blocks as usize)?;
    let (mut running, mut total) = (
        DeviceBuffer::zeroed(totals.len())?,
        DeviceBuffer::zeroed(1)?,
    );
    scan_blocks(
        kernels.launch(blocks, threads),
        &values,
        &mut sums,
        &mut totals,
    )?;
    scan_blocks(
        kernels.launch(1, threads),
        &totals,
        &mut running,
        &mut total,
    )?;
    add_earlier_blocks(kernels.launch(blocks, threads), &running, &mut sums)?;

    let expected = numbers.iter().scan(0, |sum, number| {
        *sum += number;
        Some(*sum)
    });
    assert!(expected.eq(sums.as_host_vec()?));
    assert_eq!(total.as_host_vec()?, [numbers.iter().sum::<u32>()]);
    Ok(())
}

#[test]
fn both_are_right_on_any_device() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::open()?;
    blurs_a_png(&gpu).and(scans_a_million(&gpu))
}

#[test]
fn the_blur_has_no_race() {
    warpwise::check(blurs_a_png);
}

#[test]
fn the_scan_has_no_race_and_no_bank_conflict() {
    assert_eq!(warpwise::check(scans_a_million).shared_bank_conflicts, 0);
}
