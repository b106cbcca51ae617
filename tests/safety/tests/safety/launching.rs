//! What a launcher must refuse, before anything runs.

#[path = "../../catches/launcher/block_too_large.rs"]
mod block_too_large;
#[path = "../../catches/launcher/buffer_too_short.rs"]
mod buffer_too_short;
#[path = "../../catches/launcher/grid_rounded_down.rs"]
mod grid_rounded_down;

use std::path::Path;

use cust::memory::{DeviceBox, DeviceBuffer};
use kernels_gpu::{convolution, dot, hello, histogram, transpose, vector_add};
use test_kernels::kit;
use warpwise::{Error, Ptx, Result, include_ptx};

use crate::{assert_recorded, on_each_device};

const LESSONS: Ptx = include_ptx!(
    "../../../../ptx/rust/convolution.ptx",
    "../../../../ptx/rust/dot.ptx",
    "../../../../ptx/rust/hello.ptx",
    "../../../../ptx/rust/histogram.ptx",
    "../../../../ptx/rust/transpose.ptx",
    "../../../../ptx/rust/vector-add.ptx",
);

#[track_caller]
fn refused(outcome: Result<()>, cause: &str) {
    assert!(
        matches!(&outcome, Err(Error::Refused(why)) if why.contains(cause)),
        "{outcome:?}"
    );
}

#[test]
fn the_classic_mistakes() {
    on_each_device(|gpu| {
        let (kernels, a) = (gpu.load(LESSONS)?, DeviceBuffer::zeroed(1000)?);
        for (name, outcome) in [
            (
                "block_too_large",
                block_too_large::block_too_large(&kernels, &a),
            ),
            (
                "buffer_too_short",
                buffer_too_short::buffer_too_short(&kernels, &a),
            ),
            (
                "grid_rounded_down",
                grid_rounded_down::grid_rounded_down(&kernels, &a),
            ),
        ] {
            assert_recorded(
                &Path::new("catches/launcher").join(name),
                &format!("Error: {:?}\n", outcome.unwrap_err()),
            );
        }
        Ok(())
    });
}

#[test]
fn a_shape_in_which_two_threads_would_have_one_cell() {
    on_each_device(|gpu| {
        let (kernels, mut floats) = (gpu.load(LESSONS)?, DeviceBuffer::zeroed(64)?);
        refused(
            hello::hello_fill(kernels.launch(1, (64, 2)), &mut floats),
            "1-D",
        );
        refused(
            hello::hello_fill(kernels.launch((1, 1, 2), 64), &mut floats),
            "1-D",
        );
        refused(
            hello::hello_add(kernels.launch(1, 2), 1, 2, &mut DeviceBox::new(&0)?),
            "one thread",
        );
        refused(
            hello::hello_add(kernels.launch(2, 1), 1, 2, &mut DeviceBox::new(&0)?),
            "one thread",
        );

        let (input, mut output) = (
            DeviceBuffer::zeroed(64 * 33)?,
            DeviceBuffer::zeroed(64 * 33)?,
        );
        let mut turn =
            |launch, width| transpose::transpose_naive(launch, &input, (&mut output, width, 33));
        refused(turn(kernels.launch((2, 2, 2), (32, 8)), 64), "2-D");
        refused(turn(kernels.launch((2, 2), (8, 32)), 64), "blocks of");
        refused(turn(kernels.launch((2, 1), (32, 8)), 64), "cover");
        refused(turn(kernels.launch((3, 2), (32, 8)), 65), "2,112");
        refused(turn(kernels.launch((1 << 27 | 1, 2), (32, 8)), 64), "grid");
        Ok(turn(kernels.launch((2, 2), (32, 8)), 64)?)
    });
}

#[test]
fn a_shape_that_the_kernel_was_not_written_for() {
    on_each_device(|gpu| {
        let (kernels, a) = (gpu.load(LESSONS)?, DeviceBuffer::zeroed(64)?);
        let mut two = DeviceBuffer::zeroed(2)?;
        refused(
            dot::dot_shuffle(kernels.launch(2, 48), &a, &a, &mut two),
            "whole warps",
        );
        refused(
            dot::dot_shared(kernels.launch(3, 32), &a, &a, &mut two),
            "`partials`",
        );
        refused(
            dot::dot_one_block(kernels.launch(2, 32), &a, &a, &mut two),
            "one block",
        );
        refused(
            dot::dot_shared(kernels.launch(2, 0), &a, &a, &mut two),
            "0 wide",
        );
        refused(
            dot::dot_shared(
                kernels.launch(2, 32).shared_bytes(256 << 10),
                &a,
                &a,
                &mut two,
            ),
            "shared memory",
        );

        let (bytes, mut bins) = (DeviceBuffer::zeroed(9)?, DeviceBuffer::zeroed(255)?);
        refused(
            histogram::histogram_global(kernels.launch(1, 32), &bytes, &mut bins),
            "must have 256",
        );
        refused(
            kernels.write_constant(&convolution::FILTER, &[1.0; 26]),
            "room for 25",
        );
        Ok(())
    });
}

/// `cust` lets a slice be copied, and outlive its buffer, so the borrow checker misses these.
#[test]
fn a_slice_that_overlaps_an_output_or_has_been_freed() {
    on_each_device(|gpu| {
        let (kernels, all) = (gpu.load(LESSONS)?, DeviceBuffer::<i32>::zeroed(100)?);
        let add = |a: &_, c: &mut _| vector_add::add_grid_stride(kernels.launch(1, 32), a, a, c);
        refused(add(&all.index(..50), &mut all.index(49..99)), "overlap");
        add(&all.index(..50), &mut all.index(50..))?;

        // Large, so that no other test's buffer is likely to take its place.
        let freed = DeviceBuffer::<i32>::zeroed(8 << 20)?.index((8 << 20) - 50..);
        refused(add(&freed, &mut all.index(50..)), "has been freed");
        let (none, mut empty) = (DeviceBuffer::zeroed(0)?, DeviceBuffer::zeroed(0)?);
        Ok(add(&none, &mut empty)?)
    });
}

#[test]
fn ptx_that_is_not_this_kernels() {
    #[warpwise_kit::prelude::kernel]
    fn hello_fill(_values: &[f32]) {}

    on_each_device(|gpu| {
        let (rust, mut floats) = (gpu.load(LESSONS)?, DeviceBuffer::zeroed(32)?);
        let c = gpu.load(include_ptx!("../../../../ptx/c/hello.ptx"))?;
        refused(
            hello_fill(rust.launch(1, 32), &floats),
            "not built from this kernel",
        );
        refused(
            hello::hello_fill(c.launch(1, 32), &mut floats),
            "not built from this kernel",
        );
        refused(
            c.write_constant(&convolution::FILTER, &[1.0]),
            "none of these kernels reads",
        );

        let (longs, mut out) = (DeviceBuffer::<i64>::zeroed(32)?, DeviceBuffer::zeroed(32)?);
        refused(
            kit::votes(rust.launch(1, 32), &longs, &mut out),
            "for i64: add that to the list",
        );
        let words = DeviceBuffer::<u32>::zeroed(32)?;
        refused(
            kit::votes(rust.launch(1, 32), &words, &mut out),
            "no kernel \"votes_u32\"",
        );
        Ok(())
    });
}
