//! The attempts that compile, from `tests/kernels/src/allowed.rs`.

use cust::memory::{DeviceBox, DeviceBuffer};
use test_kernels::allowed::*;
use warpwise::{Error, Gpu, Ptx, include_ptx};

use crate::{Outcome, on_each_device};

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
        wait_in_a_function_of_its_own,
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
fn warps_share_a_queue_and_no_name_of_the_users_changes_their_mask() {
    on_each_device(|gpu| {
        let (kernels, mut out) = (gpu.load(PTX)?, DeviceBuffer::zeroed(32)?);
        let (mut tickets, mut total) = (DeviceBox::new(&0)?, DeviceBox::new(&0)?);
        share_a_queue(kernels.launch(2, 64), &mut tickets, &mut total)?;
        assert_eq!(total.as_host_value()?, 10 * 31 * 32 / 2);
        hygiene::count_lanes(kernels.launch(1, 32), &mut out)?;
        assert_eq!(out.as_host_vec()?, [32; 32]);
        Ok(())
    });
}

#[test]
#[cfg_attr(feature = "gpu", ignore = "it would spoil the context of the others")]
fn a_variant_that_the_kernel_does_not_know_is_a_fault() -> Outcome {
    let gpu = Gpu::open()?;
    let (kernels, table, mut found) = (
        gpu.load(PTX)?,
        DeviceBuffer::from_slice(&[5, 6])?,
        DeviceBox::new(&0)?,
    );
    look_up(
        kernels.launch(1, 1),
        Place::Second,
        true,
        &table,
        &mut found,
    )?;
    assert_eq!(found.as_host_value()?, -6);
    let fault = look_up(
        kernels.launch(1, 1),
        Place::Thousandth,
        true,
        &table,
        &mut found,
    )
    .unwrap_err();
    assert!(
        !gpu.is_emulated() || fault.to_string().contains("no value of its type"),
        "{fault}"
    );
    Ok(())
}

#[test]
fn a_reference_to_the_first_shared_cell_is_not_none() {
    // What that instruction makes of a null is undefined, so right results alone prove little.
    assert!(!include_str!("../../../kernels/ptx/rust/allowed.ptx").contains("cvta.to.shared"));
    on_each_device(|gpu| {
        let (kernels, mut found) = (gpu.load(PTX)?, DeviceBox::new(&1)?);
        for (wanted, last) in [(5, 5), (2, 8), (11, 0)] {
            find_last(kernels.launch(1, 1), wanted, 4, &mut found)?;
            assert_eq!(found.as_host_value()?, last);
        }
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
