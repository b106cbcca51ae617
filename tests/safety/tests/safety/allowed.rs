//! The attempts that compile, from `tests/kernels/src/allowed.rs`.

use cust::memory::{DeviceBox, DeviceBuffer};
use test_kernels::allowed::*;
use warpwise::{Error, Gpu, Ptx, include_ptx};

use crate::on_each_device;

pub const PTX: Ptx = include_ptx!("../../../kernels/ptx/rust/allowed.ptx");

#[test]
fn each_counts_down_with_no_race() {
    let attempts = [
        forget_views,
        call_a_helper_twice,
        pass_an_output_through_a_pointer,
        return_with_the_whole_block,
        return_after_the_last_barrier,
        swap_two_arrays,
        ask_after_the_end,
    ];
    on_each_device(|gpu| {
        let kernels = gpu.load(PTX)?;
        for (number, attempt) in attempts.iter().enumerate() {
            let mut out = DeviceBuffer::zeroed(64)?;
            attempt(kernels.launch(2, 64), &mut out)?;
            assert_eq!(
                out.as_host_vec()?,
                Vec::from_iter((0..64).rev()),
                "{number}"
            );
        }
        Ok(())
    });
}

#[test]
fn a_block_of_any_shape_splits_where_the_host_says() {
    on_each_device(|gpu| {
        let (kernels, mut totals) = (gpu.load(PTX)?, DeviceBuffer::zeroed(12)?);
        let (plan, first) = (Plan { halves: [16; 6] }, DeviceBox::new(&32)?);
        sum_by_plan(
            kernels.launch((2, 3, 2), (3, 4, 5)),
            plan,
            &first,
            &mut totals,
        )?;
        assert_eq!(totals.as_host_vec()?, [59 * 60 / 2; 12]);
        Ok(())
    });
}

#[test]
fn a_buffer_may_be_dropped_while_its_launch_is_under_way() {
    on_each_device(|gpu| {
        let (kernels, mut out) = (gpu.load(PTX)?, DeviceBuffer::zeroed(64)?);
        for _ in 0..20 {
            call_a_helper_twice(kernels.launch(1, 64).no_wait(), &mut out)?;
            out = DeviceBuffer::zeroed(64)?;
        }
        drop(kernels);
        assert_eq!(out.as_host_vec()?, [0; 64]);
        Ok(())
    });
}

#[test]
#[cfg_attr(feature = "gpu", ignore = "it would spoil the context of the others")]
fn a_panic_or_too_large_a_block_is_a_fault_and_no_hang() {
    for (attempt, threads) in [
        (
            panic_before_a_barrier as fn(warpwise::Launch, &mut _) -> _,
            64,
        ),
        (call_a_helper_twice, 65),
    ] {
        let gpu = Gpu::open().unwrap();
        let (kernels, mut out) = (gpu.load(PTX).unwrap(), DeviceBuffer::zeroed(64).unwrap());
        let fault = attempt(kernels.launch(1, threads), &mut out).unwrap_err();
        assert!(matches!(fault, Error::Driver { .. }), "{fault}");
        assert!(
            !gpu.is_emulated() || fault.to_string().contains("allowed.rs:"),
            "{fault}"
        );
    }
}
