//! Atomics, fences and volatiles. Those with `@` marks are wrong, or worth a note.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicU32, fence};

use cuda_std::{kernel, thread};
use warpwise_kit::{Slot, me, shared};

#[kernel]
pub unsafe fn fenced_increment(count: *mut u32) {
    fence(SeqCst);
    count.write_volatile(count.read_volatile() + 1); // @increment
}

#[kernel]
pub unsafe fn lock_ignored(total: *mut u32, lock: &AtomicU32) {
    _ = lock.compare_exchange(0, 1, Acquire, Acquire);
    *total += 1; // @ignored
    lock.store(0, Release);
}

#[kernel]
pub unsafe fn lock_tried_once(total: *mut u32, lock: &[AtomicU32; 2]) {
    if lock[0].swap(1, Acquire) != 0 {
        lock[1].fetch_add(1, Relaxed);
    }
    *total += 1; // @tried-once
    lock[0].store(0, Release);
}

#[kernel]
pub unsafe fn reader_without_fence(out: *mut u32, data: *mut u32, flag: &AtomicU32) {
    if thread::block_idx_x() == 0 {
        *data = 7; // @signalled
        flag.store(1, Release);
    } else {
        while flag.load(Relaxed) == 0 {}
        *out = *data + 1; // @trusted
    }
}

#[kernel]
pub unsafe fn all_say_changed(changed: *mut u32) {
    *changed = 1; // @changed
}

#[kernel]
pub unsafe fn four_threads_no_barrier(out: *mut u32) {
    let cells = shared!(Slot<u32>; 4);
    cells[me()].set(me() as u32); // @write-four
    *out.add(me()) = cells[3 - me()].get(); // @read-four
}

// The rest have no twins. LLVM makes an atomic on a byte out of one on the word around it.

#[kernel]
pub unsafe fn lock_in_a_static_bool(total: *mut u32) {
    static IS_TAKEN: AtomicBool = AtomicBool::new(false);
    while IS_TAKEN.swap(true, Acquire) {}
    *total += 1;
    IS_TAKEN.store(false, Release);
}

/// `lock` may be a buffer's only byte, or have `count` for a neighbour.
#[kernel]
pub unsafe fn lock_in_a_bool(total: *mut u32, lock: *mut u8, count: u32) {
    let is_taken = AtomicBool::from_ptr(lock.cast());
    while (is_taken.compare_exchange_weak(false, true, Acquire, Relaxed)).is_err() {}
    *total += 1;
    if count > 0 {
        *lock.add(count as usize) = 1;
    }
    is_taken.store(false, Release);
}
