//! The limits that an exercise can set on the emulator's counters.

use serde_json::{Map, Value};
use warpwise_emulator::Counters;
use warpwise_words::grouped;

pub struct Counter {
    /// As in the JSON of `warpwise profile`.
    pub key: &'static str,
    /// As that command heads its columns.
    pub name: &'static str,
    pub read: fn(&Counters) -> u64,
}

macro_rules! counters {
    ($($key:ident $name:literal)*) => {
        &[$(Counter { key: stringify!($key), name: $name, read: |all: &Counters| all.$key }),*]
    };
}

pub const COUNTERS: &[Counter] = counters! {
    warp_instructions "warp instructions"
    longest_chain "longest chain"
    active_lanes "active lanes"
    divergent_branches "divergent branches"
    global_sectors "all sectors"
    global_load_sectors "sectors read"
    fewest_load_sectors "fewest sectors for what is read"
    global_store_sectors "sectors written"
    fewest_store_sectors "fewest sectors for what is written"
    shared_bank_conflicts "bank conflicts"
    atomic_collisions "atomic collisions"
};

/// Each counter's value, by its key.
pub fn counts(read: impl Fn(&Counter) -> u64) -> Map<String, Value> {
    let entry = |counter: &Counter| (counter.key.to_owned(), read(counter).into());
    COUNTERS.iter().map(entry).collect()
}

#[derive(Clone, Copy)]
pub struct Goal {
    pub counter: &'static Counter,
    pub bound: Bound,
}

#[derive(Clone, Copy)]
pub enum Bound {
    AtMost(u64),
    AtLeast(u64),
}

impl Goal {
    /// Whether the goal is met, and the words for that.
    pub fn measure(self, count: u64) -> (bool, String) {
        let (is_met, side, limit): (bool, &str, u64) = match self.bound {
            Bound::AtMost(limit) => (count <= limit, "most", limit),
            Bound::AtLeast(limit) => (count >= limit, "least", limit),
        };
        let words: String = format!(
            "\n  {}: {}, which {} the goal of at {side} {}",
            self.counter.name,
            grouped(count),
            if is_met { "meets" } else { "MISSES" },
            grouped(limit)
        );
        (is_met, words)
    }
}
