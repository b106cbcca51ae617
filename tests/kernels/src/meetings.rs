//! Barriers and shuffles that not all threads come to. Those with `@` marks are wrong.

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::{kernel, thread};
use warpwise_kit::warp::{LANES, Warp, shuffle_down};
use warpwise_kit::{Slot, halvings, me, shared, threads};

#[kernel]
#[rustfmt::skip]
pub unsafe fn barrier_in_an_if(out: *mut u32) {
    let sums = shared!(Slot<u32>; 64);
    sums[me()].set(1);
    thread::sync_threads();
    for half in halvings(threads()) {
        if me() < half { // @if
            sums[me()].set(sums[me()].get() + sums[me() + half].get());
            thread::sync_threads(); // @in-if
        }
    }
    if me() == 0 {
        *out = sums[0].get();
    }
}

#[kernel]
#[rustfmt::skip]
pub unsafe fn barrier_for_some(out: *mut u32, n: u32) {
    if me() < n as usize { // @some
        *out.add(me() + 64) = 1;
        thread::sync_threads(); // @for-some
    }
    *out.add(me()) = 2;
}

#[kernel]
#[rustfmt::skip]
pub unsafe fn value_from_an_if(out: *mut u32, n: u32) {
    let cells = shared!(Slot<u32>; 64);
    let mut value = 0;
    if me() < n as usize { // @value-if
        cells[me()].set(me() as u32);
        thread::sync_threads(); // @for-value
        value = cells[n as usize - 1 - me()].get();
    }
    *out.add(me()) = value;
}

#[kernel]
#[rustfmt::skip]
pub unsafe fn unequal_rounds(out: *mut u32, n: u32) {
    let mut i = me();
    while i < n as usize { // @rounds
        *out.add(i + 64) = 1;
        thread::sync_threads(); // @in-round
        i += threads();
    }
    *out.add(me()) = 2;
}

#[kernel]
pub unsafe fn shuffle_after_return(out: *mut f32, n: u32) {
    let true = me() < n as usize else { return }; // @gone
    let mut sum = 1.0;
    for half in halvings(LANES) {
        sum += shuffle_down(sum, half); // @from-gone
    }
    if me() == 0 {
        *out = sum; // @gone-out
    }
}

#[kernel]
pub unsafe fn shuffle_in_an_if(out: *mut f32) {
    let mut sum = 1.0;
    for half in halvings(LANES) {
        if me() < half {
            sum += shuffle_down(sum, half); // @shuffle-in-if
        }
    }
    if me() == 0 {
        *out = sum;
    }
}

#[kernel]
pub unsafe fn mask_too_small(out: *mut u32) {
    *out.add(me()) = Warp::of_lanes(0xffff).shuffle_down(me() as u32, 1); // @small-mask
}

#[kernel]
pub unsafe fn up_meets_down(out: &[AtomicU32; 32]) {
    let (warp, me) = (Warp::of_lanes(u32::MAX), me() % LANES);
    if me % 2 == 0 {
        out[me].store(warp.shuffle_down(me as u32, 1), Relaxed); // @down
    } else {
        out[me].fetch_add(warp.shuffle_up(me as u32, 1), Relaxed); // @up
    }
}

/// A compiler may make one store of the two.
#[kernel]
pub unsafe fn store_and_return(out: *mut u32, n: u32) {
    let cells = shared!(Slot<u32>; 64);
    if me() >= n as usize {
        *out.add(me()) = 0;
        return;
    }
    cells[me()].set(me() as u32);
    thread::sync_threads();
    *out.add(me()) = cells[n as usize - 1 - me()].get();
}

#[kernel]
pub unsafe fn store_and_return_before_a_loop(out: &[Slot<u32>; 64], n: u32) {
    let cells = shared!(Slot<u32>; 64);
    let (me, mut sum) = (me() % 64, 0);
    if me >= n as usize {
        out[me].set(0);
        return;
    }
    for round in 0..2 {
        cells[me].set(round);
        thread::sync_threads();
        sum += cells[n as usize - 1 - me].get();
        thread::sync_threads();
    }
    out[me].set(sum);
}

#[kernel]
pub unsafe fn return_from_a_loop(out: *mut u32) {
    let sums = shared!(Slot<u32>; 64);
    sums[me()].set(1);
    let mut half = threads() / 2;
    loop {
        if me() >= 2 * half {
            *out.add(me()) = sums[me()].get();
            return;
        }
        thread::sync_threads();
        if me() < half {
            sums[me()].set(sums[me()].get() + sums[me() + half].get());
        }
        half /= 2;
    }
}

/// Lanes take garbage from those that have left, and drop it.
#[kernel]
pub unsafe fn guarded_shuffle(out: *mut f32, n: u32) {
    if me() >= n as usize {
        return;
    }
    let mut sum = 1.0;
    for half in halvings(LANES) {
        let other = shuffle_down(sum, half);
        if me() + half < n as usize {
            sum += other;
        }
    }
    if me() == 0 {
        *out = sum;
    }
}
