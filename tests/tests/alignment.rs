//! The tuned kernels load 16 bytes at a time. Buffers from the driver are always aligned for that,
//! so only these tests start them at every other offset.

use std::fs;

use cust::memory::{DeviceBox, DeviceBuffer};
use kernels_gpu::{dot, histogram, reduce, vector_add};
use warpwise::{Launch, Ptx, Result};

/// Calls `test` with a launch in each language, an offset and a length, under the checker.
fn for_each_slice(lesson: &str, offsets: usize, test: impl Fn(Launch, usize, usize) -> Result<()>) {
    for language in ["rust", "c"] {
        let text = fs::read_to_string(format!("../ptx/{language}/{lesson}.ptx")).unwrap();
        let modules = [text.as_str()];
        warpwise::check(|gpu| {
            // SAFETY: both files have the lesson's kernels.
            let kernels = gpu.load(unsafe { Ptx::twins(&modules) })?;
            for offset in 0..offsets {
                for len in [1, 15, 64, 1003] {
                    test(kernels.launch(2, 32), offset, len)?;
                }
            }
            Ok(())
        });
    }
}

/// A buffer that ends with 1, 2, 3 and so on up to `len`, after `offset` values that must not count.
fn counting(offset: usize, len: usize) -> Result<DeviceBuffer<f32>> {
    let values = (0..offset)
        .map(|_| f32::NAN)
        .chain((1..=len).map(|i| i as f32));
    Ok(DeviceBuffer::from_slice(&values.collect::<Vec<_>>())?)
}

#[test]
fn dot_takes_any_two_offsets() {
    for_each_slice("dot", 16, |launch, offsets, len| {
        let (in_a, in_b) = (offsets % 4, offsets / 4);
        let (a, b) = (
            counting(in_a, len)?,
            DeviceBuffer::from_slice(&vec![2.0; in_b + len])?,
        );
        let (mut total, mut next) = (DeviceBox::new(&0.0)?, DeviceBox::new(&f32::NAN)?);
        dot::dot_tuned(
            launch,
            &a.index(in_a..),
            &b.index(in_b..),
            &mut total,
            &mut next,
        )?;
        assert_eq!(total.as_host_value()?, (len * (len + 1)) as f32);
        assert_eq!(next.as_host_value()?, 0.0);
        Ok(())
    });
}

#[test]
fn reduce_takes_any_offset() {
    for_each_slice("reduce", 4, |launch, offset, len| {
        let (buffer, mut partials) = (
            counting(offset, len)?,
            DeviceBuffer::from_slice(&[f32::NAN; 2])?,
        );
        let (mut tickets, mut total) = (DeviceBox::new(&0)?, DeviceBox::new(&f32::NAN)?);
        let values = buffer.index(offset..);
        // SAFETY: `partials` has one cell a block, and `tickets` is 0.
        unsafe { reduce::reduce_tuned(launch, &values, &mut partials, &mut tickets, &mut total) }?;
        assert_eq!(total.as_host_value()?, (len * (len + 1) / 2) as f32);
        Ok(())
    });
}

#[test]
fn vector_add_takes_an_offset_in_any_one_buffer() {
    for_each_slice("vector-add", 12, |launch, choice, len| {
        let offsets = [0, 1, 2].map(|buffer| if choice / 4 == buffer { choice % 4 } else { 0 });
        let buffers = offsets.map(|offset| counting(offset, len).unwrap());
        let [a, b, mut c] = [0, 1, 2].map(|i| buffers[i].index(offsets[i]..));
        vector_add::add_tuned(launch, &a, &b, &mut c)?;
        assert!(
            c.as_host_vec()?
                .into_iter()
                .eq((1..=len).map(|i| 2.0 * i as f32))
        );
        Ok(())
    });
}

#[test]
fn histogram_takes_any_offset() {
    for_each_slice("histogram", 16, |launch, offset, len| {
        let data: Vec<u8> = (0..offset + len).map(|i| (i * i / 7) as u8).collect();
        let (bytes, mut bins) = (DeviceBuffer::from_slice(&data)?, DeviceBuffer::zeroed(256)?);
        histogram::histogram_tuned(launch, &bytes.index(offset..), &mut bins)?;
        let count = |bin| data[offset..].iter().filter(|&&byte| byte == bin).count() as u32;
        assert!(bins.as_host_vec()?.into_iter().eq((0..=255).map(count)));
        Ok(())
    });
}
