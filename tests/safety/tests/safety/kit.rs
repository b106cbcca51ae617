//! The kit's shuffles, votes, maths and printing, from `tests/kernels/src/`.

use std::fmt::Debug;

use cust::memory::{DeviceBuffer, DeviceCopy, bytemuck::Pod};
use test_kernels::kit::*;
use test_kernels::printing::print_a_split;
use warpwise::{Kernels, Ptx, include_ptx};

use crate::{Outcome, on_each_device};

pub const PTX: Ptx = include_ptx!("../../../kernels/ptx/rust/kit.ptx");

fn shuffle<T: Pod + DeviceCopy + PartialEq + Debug + Default>(
    kernels: &Kernels,
    of: fn(usize) -> T,
) -> Outcome {
    let values = DeviceBuffer::from_slice(&Vec::from_iter((0..64).map(of)))?;
    for operand in [0, 1, 5, 31, 37] {
        let mut out = DeviceBuffer::zeroed(64)?;
        shuffles(kernels.launch(1, 64), &values, operand, &mut out)?;
        for (me, found) in out.as_host_vec()?.into_iter().enumerate() {
            let (lane, by) = (me % 32, operand % 32);
            let above = if lane + by < 32 { lane + by } else { lane };
            let sources = [
                (by + lane / 2) % 32,
                lane.checked_sub(by).unwrap_or(lane),
                above,
                lane ^ by,
            ];
            assert_eq!(
                found,
                sources.map(|source| of(me - lane + source)),
                "{me} by {operand}"
            );
        }
    }
    Ok(())
}

#[test]
fn shuffles_pass_32_and_64_bits() {
    on_each_device(|gpu| {
        let kernels = gpu.load(PTX)?;
        shuffle(&kernels, |i| i as u32 * 0x0101_0101)?;
        shuffle(&kernels, |i| i as f32 / 7.0)?;
        shuffle(&kernels, |i| (i as u64) << 40 | !i as u32 as u64)?;
        shuffle(&kernels, |i| i as f64 / 7.0)
    });
}

fn vote<T: Pod + DeviceCopy + PartialEq>(kernels: &Kernels, of: fn(u32) -> T) -> Outcome {
    // A warp each of none, all alike, all but not alike, and some.
    let numbers = (0..128).map(|i| [0, 7, 1 + i % 2, i % 3][i as usize / 32]);
    let values: Vec<T> = numbers.map(of).collect();
    let (input, mut out) = (
        DeviceBuffer::from_slice(&values)?,
        DeviceBuffer::zeroed(128)?,
    );
    votes(kernels.launch(2, 64), &input, &mut out)?;
    for (me, found) in out.as_host_vec()?.into_iter().enumerate() {
        let lanes = |test: &dyn Fn(T) -> bool| {
            (0..32)
                .map(|lane| u32::from(test(values[me / 32 * 32 + lane])) << lane)
                .sum()
        };
        let (ayes, alike): (u32, u32) = (
            lanes(&|value| value != of(0)),
            lanes(&|value| value == values[me]),
        );
        assert_eq!(
            found,
            [
                ayes,
                (ayes != 0).into(),
                (ayes == !0).into(),
                alike,
                (alike == !0).into()
            ],
            "{me}"
        );
    }
    Ok(())
}

#[test]
fn votes_and_matches_see_32_and_64_bits() {
    on_each_device(|gpu| {
        let kernels = gpu.load(PTX)?;
        vote(&kernels, |number| number)?;
        vote(&kernels, |number| u64::from(number) << 32)
    });
}

#[test]
fn reciprocal_roots_are_close() {
    let values = [1e-30, 0.25, 2.0, 3.0, 1e30];
    on_each_device(|gpu| {
        let mut roots = DeviceBuffer::from_slice(&values)?;
        reciprocal_roots(gpu.load(PTX)?.launch(1, 2), &mut roots)?;
        for (x, root) in values.into_iter().zip(roots.as_host_vec()?) {
            assert!(
                (f64::from(root) * f64::from(x).sqrt() - 1.0).abs() < 3e-7,
                "{x}: {root}"
            );
        }
        Ok(())
    });
}

#[test]
fn printing_captures_names_and_shows_the_kits_types() {
    on_each_device(|gpu| {
        let kernels = gpu.load(include_ptx!("../../../kernels/ptx/rust/printing.ptx"))?;
        let rows = DeviceBuffer::from_slice(&[1, 2, 3, 4])?;
        let (launched, text) = gpu
            .driver()
            .capture_printing(|| print_a_split(kernels.launch(1, 32), 1, (&rows, 2, 2)))?;
        launched?;
        // On a GPU, what the other tests print is caught too.
        let expected = "at 01, 100% of [[1, 2], [3, 4]]\n0 and Some(1)\n";
        assert!(
            text.as_ref().is_none_or(|text| text.contains(expected)),
            "{text:?}"
        );
        Ok(())
    });
}

#[test]
fn an_empty_buffer_is_not_a_null_reference() {
    on_each_device(|gpu| {
        let (kernels, cell) = (gpu.load(PTX)?, DeviceBuffer::zeroed(1)?);
        let (none, mut out) = (DeviceBuffer::zeroed(0)?, DeviceBuffer::zeroed(1)?);
        address_of(kernels.launch(1, 1), (&cell, 1, 1), 0, &none, &mut out)?;
        assert_eq!(out.as_host_vec()?, [align_of::<u32>() as u64]);
        Ok(())
    });
}
