//! Saying what a trace does not show, and how to see it.

use warpwise_emulator::trace::{Block, Plan, Trace};
use warpwise_words::{counted, grouped};

pub fn sentences(trace: &Trace, launches: u64) -> Vec<String> {
    let mut sentences: Vec<String> = Vec::new();
    if launches > 1 {
        sentences.push(format!(
            "This is launch {} of {}. Choose another with --trace-launch N.",
            grouped(trace.launch),
            grouped(launches)
        ));
    }
    let all: u128 = trace.grid.map(u128::from).iter().product();
    let recorded: usize = trace.blocks.len();
    if all > recorded as u128 {
        sentences.push(format!(
            "Of the grid's {} blocks, {recorded} {} recorded. What the others write shows only when \
             a recorded thread comes across it. Choose blocks with --trace-block X[,Y[,Z]].",
            grouped(all),
            if recorded == 1 { "is" } else { "are" },
        ));
    }
    let cut: usize = (trace.blocks.iter())
        .filter(|block: &&Block| block.cut_after.is_some())
        .count();
    if cut > 0 {
        sentences.push(format!(
            "The record stops before the end of {}: it has room for {} and {} words of memory. \
             Make more with --trace-steps N.",
            counted(cut as u64, "block"),
            counted(trace.plan.steps.into(), "step"),
            grouped(u64::from(trace.plan.steps) * u64::from(Plan::WORDS_A_STEP)),
        ));
    }
    if !trace.was_checked {
        sentences.push(format!(
            "With more than {} threads, this launch was not checked for races. Add --check for that.",
            grouped(Plan::CHECKED_THREADS)
        ));
    }
    sentences
}
