//! Attempts that the types allow. The build must refuse each kernel, on its marked line.

use alloc::boxed::Box;
use core::hint::black_box;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use core::{fmt, mem};

use warpwise_kit::prelude::*;

#[kernel]
pub fn return_early(values: &[u32]) {
    if global_id() >= values.len() {
        return;
    }
    thread::sync_threads(); //~ part of a block may reach this barrier
}

#[kernel]
pub fn owners_only(out: PerThread<u32>) {
    if out.own().is_some() {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn in_a_strided_loop(len: usize) {
    for _ in grid_stride(len) {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn break_out(values: &[u32]) {
    for round in 0..100 {
        thread::sync_threads(); //~ this barrier
        if values[me()] == round {
            break;
        }
    }
}

#[kernel]
pub fn count_rounds_alone(values: &[u32]) {
    let mut rounds = 0;
    while values[rounds] as usize != me() {
        rounds += 1;
    }
    if rounds == 3 {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn a_barrier_that_counts() {
    if thread::first() {
        thread::sync_threads_count(1); //~ this barrier
    }
}

#[kernel]
pub fn a_barrier_on_each_side(cells: Shared<[u32; 64]>) {
    let mut cells = cells.fill_own(1);
    if me() == 0 {
        black_box(sync(cells.own())); //~ this barrier
    } else {
        black_box(sync(cells.read()));
    }
}

#[kernel]
pub fn the_same_barrier_on_each_side() {
    if me() == 0 {
        thread::sync_threads(); //~ this barrier
    } else {
        thread::sync_threads();
    }
}

#[kernel]
pub fn whole_warps_at_a_barrier(warp: Warp) {
    if warp.any(me() == 0) {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn after_a_ticket(tickets: &AtomicU32) {
    if tickets.fetch_add(1, Relaxed) == 0 {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn after_reading_an_atomic(flag: &AtomicU32) {
    if flag.load(Relaxed) == 0 {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn after_reading_a_float_atomic(flag: &cuda_std::atomic::AtomicF32) {
    if flag.load(Relaxed) == 0.0 {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn by_the_clock() {
    if cuda_std::misc::clock() % 2 == 0 {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn by_an_address_on_the_heap() {
    if (&raw const *Box::new(0)).addr() % 512 == 0 {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn through_an_array_of_its_own(place: usize) {
    let mut flags = [false; 64];
    flags[me()] = true;
    if flags[place] {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn through_a_parameter(mut flags: [u32; 64], place: usize) {
    flags[me()] = 1;
    if flags[place] == 1 {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn through_a_black_box() {
    if black_box(me()) == 0 {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn by_its_own_cell(cells: Shared<[u32; 64]>) {
    if sync(cells.fill_own(me() as u32).own()).is_some_and(|mine| *mine == 0) {
        thread::sync_threads(); //~ this barrier
    }
}

struct WaitsWhenDropped;

impl Drop for WaitsWhenDropped {
    fn drop(&mut self) {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn forget_a_barrier() {
    let guard = WaitsWhenDropped;
    if me() == 0 {
        mem::forget(guard);
    }
}

#[kernel]
pub fn wait_while_filling(cells: Shared<[u32; 64]>) {
    _ = cells.fill(5, |_| {
        thread::sync_threads(); //~ this barrier
        0
    });
}

#[kernel]
pub fn fill_in_part(cells: Shared<[u32; 64]>) {
    if me() < 8 {
        _ = cells.fill_own(1); //~ only part of a block may take its share
    }
}

#[kernel]
pub fn fill_in_two_ways(cells: Shared<[u32; 64]>) {
    let cells = match me() {
        0 => cells.fill(64, |_| 1), //~ only part of a block may take its share
        _ => cells.fill_own(2),
    };
    black_box(sync(cells));
}

#[kernel]
pub fn fill_to_its_own_length(cells: Shared<[u32; 64]>) {
    _ = cells.fill(me(), |_| 1); //~ may differ between threads
}

#[kernel]
pub fn carve_to_its_own_length(bytes: Shared<[u8]>) {
    bytes.carve::<u32>(me()); //~ may differ between threads
}

#[kernel]
pub fn split_at_its_own_cell(cells: Shared<[u32; 64]>) {
    black_box(sync(cells.fill_own(1).split(me() + 1))); //~ may differ between threads
}

#[kernel]
pub fn split_at_its_own_input(places: &[usize], cells: Shared<[u32; 64]>) {
    black_box(sync(cells.fill_own(1).split(places[me()]))); //~ may differ between threads
}

#[kernel]
pub fn choose_between_two_requests(cells: Shared<[u32; 64]>) {
    let mut cells = cells.fill_own(1);
    let request = if me() == 0 { cells.chunks(64) } else { cells.chunks(1) };
    black_box(sync(request)); //~ may differ between threads
}

#[kernel]
pub fn interleave_by_warp(warp: Warp, cells: Shared<[u32; 64]>) {
    black_box(sync(cells.fill_own(1).interleaved(64 >> warp.index()))); //~ may differ between threads
}

#[kernel]
pub fn swap_the_arrays(bytes: Shared<[u8]>) {
    let (a, rest) = bytes.carve::<u32>(64);
    let (mut a, mut b) = (a.fill_own(1), rest.carve::<u32>(64).0.fill_own(2));
    if me() == 0 {
        mem::swap(&mut a, &mut b);
    }
    black_box(sync((a.own(), b.read()))); //~ different arrays
}

#[kernel]
pub fn share_out_a_tile_in_two_ways(out: PerTile<u32, 8, 8>) {
    match me() {
        1 => out.along_rows(|_, _, cell| *cell = 1), //~ only part of a block may take its share
        _ => out.down_columns(|_, _, cell| *cell = 2),
    }
}

#[kernel]
pub fn shuffle_in_some_lanes(warp: Warp) {
    if warp.lane() < 16 {
        warp.shuffle_down(1.0, 16); //~ part of a warp
    }
}

#[kernel]
pub fn vote_until_done(values: &[u32], warp: Warp) {
    for _ in 0..values[me()] {
        warp.ballot(true); //~ part of a warp
    }
}

#[kernel]
pub fn trust_a_shuffle(warp: Warp) {
    if warp.shuffle_xor(me() as u32, 1) == 0 {
        warp.all(true); //~ part of a warp
    }
}

#[kernel]
pub fn trust_a_match(warp: Warp) {
    if warp.match_any(me() as u32) == 1 {
        warp.match_all(1); //~ part of a warp
    }
}

#[kernel]
pub fn through_a_function_pointer() {
    fn wait() {
        thread::sync_threads(); //~ behind a function pointer
    }
    black_box::<fn()>(wait)();
}

#[kernel]
pub fn through_a_trait_object() {
    let wait = || thread::sync_threads(); //~ behind a function pointer
    let steps: [&dyn Fn(); 2] = [&wait, &|| ()];
    steps[me() % 2]();
}

#[kernel]
pub fn through_a_recursion() {
    fn descend(depth: usize) {
        if depth > 0 {
            descend(depth / 2);
            descend(depth / 3);
            thread::sync_threads(); //~ in a recursion
        }
    }
    descend(me());
}

#[kernel]
pub fn through_printing() {
    struct Waits;
    impl fmt::Display for Waits {
        fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
            thread::sync_threads(); //~ behind a function pointer
            Ok(())
        }
    }
    println!("{}", Waits);
}

#[kernel]
pub fn an_array_that_nobody_fills(total: &AtomicU32) {
    let cells = warpwise_kit::shared!(AtomicU32; 4);
    total.store(cells[0].load(Relaxed), Relaxed); //~ may be unwritten
}

#[constant]
static LIMITS: [usize; 1];

/// It would be the same for all if `LIMITS` kept its zeros.
#[kernel]
pub fn by_a_constant_that_the_host_will_write() {
    if me() < LIMITS[0] {
        thread::sync_threads(); //~ this barrier
    }
}

#[kernel]
pub fn by_a_static_that_an_earlier_launch_may_write() {
    static TICKETS: AtomicU32 = AtomicU32::new(0);
    if TICKETS.fetch_add(1, Relaxed) == 0 {
        thread::sync_threads(); //~ this barrier
    }
}

/// Whether the two are fused alike may differ between the proof's copy and the PTX.
#[kernel]
pub fn by_two_roundings(a: f32, b: f32, c: f32) {
    #[inline(never)]
    fn product(a: f32, b: f32) -> f32 {
        a * b
    }
    if (product(a, b) + c).to_bits() != (a * b + c).to_bits() && me() == 0 {
        thread::sync_threads(); //~ this barrier
    }
}
