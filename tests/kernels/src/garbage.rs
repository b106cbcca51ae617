//! Kernels that load what nothing has written. Those with `@` marks go on to use it.

use core::alloc::Layout;
use core::mem::MaybeUninit;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, me, shared};

#[kernel]
pub unsafe fn uncleared_counts(digits: &[u32; 4], out: *mut u32) {
    let mut counts = MaybeUninit::<[u32; 8]>::uninit();
    let counts = counts.as_mut_ptr().cast::<u32>();
    for &digit in digits {
        *counts.add(digit as usize % 8) += 1; // @count
    }
    *out = *counts.add(digits[0] as usize % 8); // @count-out
}

#[kernel]
pub unsafe fn fresh_from_the_heap(out: *mut u32) {
    let layout = Layout::new::<[u32; 2]>();
    let cells = alloc::alloc::alloc(layout).cast::<u32>();
    cells.write_volatile(1);
    let value = cells.add(me()).read_volatile(); // @heap
    *out.add(me()) = value; // @heap-out
    alloc::alloc::dealloc(cells.cast(), layout);
}

#[kernel]
pub unsafe fn one_of_four(out: *mut f32, n: u32) {
    let cells = shared!(Slot<f32>; 4);
    if me() < n as usize {
        cells[me()].set(1.0);
    }
    thread::sync_threads();
    let [x, y, z, w] = cells.as_ptr().cast::<[f32; 4]>().read(); // @four
    *out.add(me()) = x + y + z + w; // @four-out
}

#[kernel]
pub unsafe fn passed_on(out: *mut u32, n: u32) {
    let first = shared!(Slot<u32>; 32);
    let second = shared!(Slot<u32>; 32);
    if me() < n as usize {
        first[me()].set(me() as u32);
    }
    thread::sync_threads();
    second[me()].set(first[31 - me()].get() + 1); // @pass
    thread::sync_threads();
    if me() == 0 {
        *out = second[n as usize].get(); // @pass-out
    }
}

#[kernel]
pub unsafe fn garbage_index(out: &[AtomicU32; 4], n: u32) {
    let places = shared!(Slot<u32>; 32);
    if me() < n as usize {
        places[me()].set(0);
    }
    thread::sync_threads();
    let place = places[31].get() % 4; // @place
    out[place as usize].fetch_add(1, Relaxed); // @place-used
}

#[kernel]
pub unsafe fn garbage_condition(out: &AtomicU32, n: u32) {
    let flags = shared!(Slot<u32>; 32);
    if me() < n as usize {
        flags[me()].set(n);
    }
    thread::sync_threads();
    let flag = flags[31].get(); // @flag
    let _ = (flag == 7).then(|| out.fetch_add(1, Relaxed)); // @flag-used
}

#[kernel]
pub unsafe fn return_before_loading(out: *mut u32, n: u32) {
    let tile = shared!(Slot<u32>; 32);
    let true = me() < n as usize else { return }; // @return
    tile[me()].set(me() as u32);
    thread::sync_threads();
    *out.add(me()) = tile[31 - me()].get(); // @tile
}

#[kernel]
pub unsafe fn two_local_arrays(out: *mut u32, at: u32, other: u32) {
    let mut a: [u32; 8] = core::array::from_fn(|i| i as u32);
    let mut b: [u32; 8] = core::array::from_fn(|i| i as u32 * other);
    *a.as_mut_ptr().add(at as usize) = 77; // @past-a
    b[other as usize] += 1;
    *out = a[other as usize] + b[at as usize % 8];
}

#[kernel]
pub unsafe fn guarded_read(out: *mut u32, n: u32) {
    let cells = shared!(Slot<u32>; 64);
    if me() < n as usize {
        cells[me()].set(1);
    }
    thread::sync_threads();
    let written = (0..16).filter(|&i| i < n as usize);
    let sum = written.map(|i| cells[i].get()).sum();
    if me() == 0 {
        *out = sum;
    }
}
