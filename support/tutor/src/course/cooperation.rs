//! Threads that share memory, and the barriers and atomics that keep them in order.

use warpwise_words::grouped;

use super::{Exercise, elements, exercise, jumbled, small_floats};
use crate::case::{Buffer, Case};

pub const ALL: &[Exercise] = &[
    exercise!(
        lost_updates,
        Mend,
        "many threads, one counter",
        "The read and the write must be one step. `core::sync::atomic` works on a GPU too.",
        "Make `count` an `&AtomicU32`, and call `count.fetch_add(1, Ordering::Relaxed)`.",
    ),
    exercise!(
        reverse,
        Mend,
        "shared memory and its barrier",
        "What makes a thread wait until the opposite thread has written its cell?",
        "Call `thread::sync_threads()` between the two statements.",
    ),
    exercise!(
        last_block,
        Mend,
        "cells that nobody wrote",
        "With 15 values in blocks of 8, who writes `cells[7]` in the second block?",
        "Let a thread with no value write 0: `values.get(global_id()).copied().unwrap_or(0)`.",
    ),
    exercise!(
        tree_sum,
        Finish,
        "adding up as a tree",
        "In the round for `half`, each thread below `half` adds the cell `half` above its own.\n\
         No round may start before the last has ended.",
        "Loop over `halvings(threads.next_power_of_two())`. Add if `me < half` and\n\
         `me + half < threads`, and end each round with a barrier outside that `if`.",
    ),
    exercise!(
        split_barrier,
        Mend,
        "a barrier that not all reach",
        "Which threads reach the barrier in the loop, and where are the others meanwhile?",
        "Move the barrier in the loop to just before the `if`.",
    ),
    exercise!(
        refill,
        Mend,
        "using a tile twice",
        "A fast thread starts the next round while a slow one still counts. What does it spoil?",
        "End each round with a second barrier, after the loop that reads the tile.",
    ),
    exercise!(
        in_step,
        Mend,
        "the lanes of one warp",
        "Each round reads what other lanes wrote in the last. See `cuda_std::warp::sync_warp`.",
        "End each round with `unsafe { cuda_std::warp::sync_warp(u32::MAX) };`, outside the `if`.",
    ),
    exercise!(
        across_blocks,
        Mend,
        "a barrier holds only one block",
        "When block 0 passes its barrier, block 1 may not have begun. Which shares are sure?",
        "Let thread 0 of each block add up that block's shares, and `fetch_add` them to `total`.",
    ),
    exercise!(
        histogram,
        Mend,
        "private bins for each block",
        "What do the shared counts start at? And with 128 threads, who looks after bin 200?",
        "Clear the counts in a loop over `warpwise_kit::block_stride(BINS)`, and then wait at a\n\
         barrier. Add them to `bins` in another such loop.",
    ),
    exercise!(
        carve,
        Mend,
        "two arrays in dynamic shared memory",
        "A float's address must be a multiple of 4. Where do the floats start with 7 threads?",
        "Put the floats at offset 0, and the bytes after them at `threads * size_of::<f32>()`.",
    ),
    exercise!(
        lock,
        Mend,
        "waiting for ever",
        "Follow a thread whose score is not the best. What do the others wait for after it?",
        "Do not return with the lock held: put the update in the `if`, and always reach `store`.",
    ),
];

fn lost_updates() -> Vec<Case> {
    let case = |(len, blocks, threads)| count_evens(len, blocks, threads);
    [
        (20, 1, 32),
        (1, 1, 1),
        (0, 1, 32),
        (100, 4, 1),
        (1001, 3, 48),
    ]
    .map(case)
    .into()
}

pub fn count_evens(len: usize, blocks: usize, threads: usize) -> Case {
    let values = jumbled(len);
    let evens = values.iter().filter(|&value| value % 2 == 0).count();
    Case::new(elements(len), blocks, threads)
        .slice(Buffer::input("values", &values))
        .pointer(Buffer::updated("count", &[0], &[evens as u32]))
}

fn reverse() -> Vec<Case> {
    let case = |len| {
        let values = jumbled(len);
        let reversed: Vec<_> = values.iter().rev().copied().collect();
        Case::new(elements(len), 1, len).slice(Buffer::updated("values", &values, &reversed))
    };
    [64, 8, 1, 33, 1024].map(case).into()
}

fn last_block() -> Vec<Case> {
    let case = |(len, threads)| sum_each_block(len, threads, "sums");
    [(16, 8), (15, 8), (1, 32), (1000, 96)].map(case).into()
}

fn sum_each_block(len: usize, threads: usize, output: &'static str) -> Case {
    let values = jumbled(len);
    let sums: Vec<u32> = values.chunks(threads).map(|all| all.iter().sum()).collect();
    Case::new(elements(len), sums.len(), threads)
        .slice(Buffer::input("values", &values))
        .slice(Buffer::output(output, &sums))
}

fn tree_sum() -> Vec<Case> {
    [8, 3, 48, 1, 1000, 1024].map(sum_in_one_block).into()
}

pub fn sum_in_one_block(len: usize) -> Case {
    let values: Vec<u32> = (1..).take(len).collect();
    Case::new(format!("the numbers 1 to {}", grouped(len)), 1, len)
        .slice(Buffer::input("values", &values))
        .pointer(Buffer::output("total", &[values.iter().sum::<u32>()]))
}

fn split_barrier() -> Vec<Case> {
    let case = |len| {
        let values = jumbled(len);
        let least = values.iter().min().unwrap_or(&0);
        let excesses: Vec<_> = values.iter().map(|value| value - least).collect();
        Case::new(elements(len), 1, len)
            .slice(Buffer::input("values", &values))
            .slice(Buffer::output("excesses", &excesses))
    };
    [64, 1, 3, 48, 1000].map(case).into()
}

fn refill() -> Vec<Case> {
    let case = |len: usize| {
        let values = jumbled(len);
        let mut sorted = values.clone();
        sorted.sort_unstable();
        let rank = |value| sorted.partition_point(|other| other < value) as u32;
        let ranks: Vec<_> = values.iter().map(rank).collect();
        Case::new(elements(len), len.div_ceil(64), 64)
            .slice(Buffer::input("values", &values))
            .slice(Buffer::output("ranks", &ranks))
    };
    [64, 128, 1, 65, 201].map(case).into()
}

fn in_step() -> Vec<Case> {
    [32, 1, 96, 333]
        .map(|len| sum_each_block(len, 32, "totals"))
        .into()
}

fn across_blocks() -> Vec<Case> {
    let case = |(len, blocks, threads): (usize, usize, usize)| {
        let values = jumbled(len);
        let total: u32 = values.iter().sum();
        Case::new(elements(len), blocks, threads)
            .slice(Buffer::input("values", &values))
            .slice(Buffer::scratch::<u32>("shares", blocks * threads))
            .pointer(Buffer::updated("total", &[0], &[total]))
    };
    [
        (20, 1, 8),
        (20, 2, 8),
        (0, 1, 32),
        (1, 3, 32),
        (1001, 5, 48),
    ]
    .map(case)
    .into()
}

fn histogram() -> Vec<Case> {
    let case = |(len, blocks, threads)| {
        let bytes: Vec<u8> = jumbled(len).iter().map(|&value| value as u8).collect();
        let count = |bin| bytes.iter().filter(|&&byte| byte == bin).count() as u32;
        let bins: Vec<_> = (0..=u8::MAX).map(count).collect();
        Case::new(elements(len), blocks, threads)
            .slice(Buffer::input("bytes", &bytes))
            .pointer(Buffer::updated("bins", &[0; 256], &bins))
    };
    [
        (1000, 2, 256),
        (1000, 3, 128),
        (777, 1, 1000),
        (0, 1, 256),
        (50, 2, 7),
    ]
    .map(case)
    .into()
}

fn carve() -> Vec<Case> {
    let case = |len: usize| {
        let classes: Vec<u8> = jumbled(len).iter().map(|&n| (n % 5) as u8).collect();
        let weights = small_floats(len);
        let mut by_class = [0.0; 5];
        for (&class, weight) in classes.iter().zip(&weights) {
            by_class[usize::from(class)] += weight;
        }
        let total = |&class| by_class[usize::from(class)];
        let totals: Vec<f32> = classes.iter().map(total).collect();
        let mut case = Case::new(elements(len), 1, len);
        case.shared_bytes = 5 * len as u32;
        case.slice(Buffer::input("classes", &classes))
            .slice(Buffer::input("weights", &weights))
            .slice(Buffer::output("totals", &totals))
    };
    [32, 100, 7, 1, 50].map(case).into()
}

fn lock() -> Vec<Case> {
    let case = |(len, threads): (usize, usize)| {
        let scores = jumbled(len);
        let best = scores.iter().copied().zip(0..).max().unwrap_or_default();
        Case::new(elements(len), len.div_ceil(threads), threads)
            .slice(Buffer::input("scores", &scores))
            .pointer(Buffer::updated("best", &[0, 0], &[best.0, best.1]))
            .pointer(Buffer::input("taken", &[0_u32]))
    };
    [(20, 32), (1, 32), (9, 1), (150, 48)].map(case).into()
}
