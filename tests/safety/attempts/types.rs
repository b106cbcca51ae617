//! Attempts to race, which the compiler must refuse on each marked line, with the words of the mark.

use std::sync::atomic::AtomicU32;

use warpwise_kit::prelude::*;
use warpwise_kit::{Request, Slot};

type Cells<'a> = Shared<'a, [u32; 64]>;

#[kernel]
fn own_twice(out: PerThread<u32>) {
    let first = out.own();
    let second = out.own(); //~ use of moved value
    drop((first, second));
}

#[kernel]
fn copy_an_output(out: PerPixel<u32>) {
    Clone::clone(&out).own(); //~ Clone
}

#[kernel]
fn share_out_a_tile_both_ways(out: PerTile<u32, 8, 8>) {
    out.along_rows(|_, _, cell| *cell = 1);
    out.down_columns(|_, _, cell| *cell = 2); //~ use of moved value
}

fn total(cells: Cells) -> u32 {
    sync(cells.fill_own(1)).iter().sum()
}

#[kernel]
fn call_a_helper_twice(cells: Shared<[u32; 64]>) {
    total(cells);
    total(cells); //~ use of moved value
}

#[kernel]
fn keep_a_view_past_the_next_barrier(cells: Shared<[u32; 64]>) {
    let mut cells = cells.fill_own(1);
    let all = sync(cells.read());
    let mine = sync(cells.own()); //~ more than once at a time
    *mine.unwrap() = all[0];
}

#[kernel]
fn two_views_from_one_barrier(cells: Shared<[u32; 64]>) {
    let mut cells = cells.fill_own(1);
    sync((cells.read(), cells.own())); //~ more than once at a time
}

#[kernel]
fn leak_a_view(cells: Shared<[u32; 64]>) {
    let mut cells = cells.fill_own(1);
    let all = Box::leak(Box::new(sync(cells.read())));
    let mine = sync(cells.own()); //~ more than once at a time
    *mine.unwrap() = all[0];
}

#[kernel]
fn keep_a_view_for_ever(cells: Shared<[u32; 64]>) {
    let _: &'static [u32] = sync(cells.fill_own(1)); //~ must outlive `'static`
}

#[kernel]
fn fill_with_no_barrier_after_reuse(cells: Shared<[u32; 64]>) {
    let mut again = cells.reusable();
    total(sync(again.reuse()));
    total(cells); //~ use of moved value
}

#[kernel]
fn read_the_last_filling(cells: Shared<[u32; 64]>) {
    let mut cells = cells.reusable();
    let old = sync(sync(cells.reuse()).fill_own(1));
    _ = sync(cells.reuse()).fill(64, |i| old[63 - i]); //~ more than once at a time
}

#[kernel]
fn walk_the_last_filling(cells: Shared<[[u32; 8]; 8]>) {
    let mut cells = cells.reusable();
    let mut old = sync(sync(cells.reuse()).fill_tile::<8>(|x, _| x)).column(0);
    _ = sync(cells.reuse()).fill_tile::<8>(|_, _| old.next().unwrap()); //~ more than once at a time
}

#[kernel]
fn write_what_all_read(cells: Shared<[u32; 64]>) {
    sync(cells.fill_own(1))[0] = 2; //~ cannot assign
}

#[kernel]
fn write_above_the_split(cells: Shared<[u32; 64]>) {
    *sync(cells.fill_own(1).split(32)).1.get(40).unwrap() = 2; //~ cannot assign
}

#[kernel]
fn read_before_filling(cells: Shared<[u32; 64]>) {
    sync(cells); //~ fill a shared array first
}

#[kernel]
fn index_before_filling(mut cells: Shared<[u32; 64]>) {
    cells[me()] = 1; //~ no index until it is filled
}

#[kernel]
fn read_an_atomic_plainly(count: &AtomicU32) {
    *count.get_mut() += 1; //~ cannot borrow
}

#[kernel]
fn grant_with_no_barrier(cells: Shared<[u32; 64]>) {
    cells.fill_own(1).grant(); //~ unsafe
}

#[kernel]
fn make_an_output(slots: &[Slot<u32>]) {
    PerThread::new(slots); //~ unsafe
}

#[kernel]
fn make_a_warp() {
    Warp::of_lanes(1); //~ unsafe
}

struct Forged;

impl Request for Forged { //~ Sealed
    type View = ();

    unsafe fn grant(self) {}
}

fn launch_from_another_thread(kernels: warpwise::Kernels) {
    std::thread::spawn(move || make_a_warp(kernels.launch(1, 1))); //~ cannot be sent
}

fn take_a_texture_to_another_device(texture: warpwise::Texture) {
    std::thread::spawn(move || drop(texture)); //~ cannot be sent
}

fn outrun_the_default_stream(launch: warpwise::Launch, stream: &cust::stream::Stream) {
    _ = launch.in_stream(stream); //~ unsafe
}

fn vouch_for_any_text(text: &[&str]) {
    warpwise::Ptx::new(text); //~ unsafe
}

fn main() {}
