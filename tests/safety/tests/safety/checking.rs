//! `warpwise::check`, which every other test here leans on.

use std::{panic, thread};

use cust::memory::DeviceBuffer;
use kernels_gpu::histogram::{histogram_global, histogram_racy};
use warpwise::{Counters, Gpu, include_ptx};

use crate::Outcome;

fn count(races: bool, launches: usize) -> Outcome {
    let kernels = Gpu::open()?.load(include_ptx!("../../../../ptx/rust/histogram.ptx"))?;
    let (bytes, mut bins) = (
        DeviceBuffer::from_slice(&[7; 64])?,
        DeviceBuffer::zeroed(256)?,
    );
    for _ in 0..launches {
        histogram_global(kernels.launch(2, 32).no_wait(), &bytes, &mut bins)?;
    }
    if races {
        // SAFETY: none, but the emulator survives it.
        unsafe { histogram_racy(kernels.launch(2, 32).no_wait(), &bytes, &mut bins) }?;
    }
    assert_eq!(
        bins.as_host_vec()?[7] as usize,
        64 * (launches + usize::from(races))
    );
    Ok(())
}

fn checked(test: impl FnOnce(&Gpu) -> Outcome + panic::UnwindSafe) -> Result<Counters, String> {
    panic::catch_unwind(|| warpwise::check(test)).map_err(|panicked| *panicked.downcast().unwrap())
}

#[test]
fn each_thread_gets_its_own_findings_and_counters() {
    let threads = (1..=8)
        .map(|launches| thread::spawn(move || checked(|_| count(launches % 2 == 0, launches))));
    for (launches, thread) in (1..).zip(threads.collect::<Vec<_>>()) {
        match thread.join().unwrap() {
            Ok(counters) => assert_eq!(
                (launches % 2, counters.atomic_collisions),
                (1, 62 * launches)
            ),
            Err(text) => {
                assert_eq!(launches % 2, 0, "{text}");
                for part in [
                    "error[race]",
                    "kernels-gpu/src/histogram.rs:",
                    "bin.set(bin.get() + 1)",
                    "`bins[7]`",
                ] {
                    assert!(text.contains(part), "{text}");
                }
            }
        }
    }
}

#[test]
fn a_failure_of_the_test_itself_comes_through_and_spoils_no_later_check() {
    assert_eq!(checked(|_| Err("no luck".into())).unwrap_err(), "no luck");
    assert!(checked(|_| count(true, 0)).is_err());
    assert_eq!(checked(|_| count(false, 1)).unwrap().atomic_collisions, 62);
}
