//! Which bytes of global memory a launch uses, so that the driver can tell when it races with other work.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::route::{Intent, Target};
use super::warp::Executor;
use crate::lanes;
use crate::memory::{Buffer, Footprint};
use crate::program::Order;
use crate::{AccessKind, Reach, Space};

/// By the way of using them and by groups of 64 bytes, a bit for each byte.
#[derive(Default)]
pub struct Reached(FxHashMap<(bool, bool, u64), u64>);

impl Executor<'_, '_> {
    pub fn note_reach(&mut self, intent: Intent, target: Target, footprint: &Footprint) {
        // What one launch gives back to the heap, another may get.
        if let (Some(reached), Target::Buffer(buffer)) = (&mut self.watchers.reached, target)
            && !self.job.is_heap(buffer)
        {
            let is_atomic: bool = intent.kind == AccessKind::Atomic || intent.order != Order::Weak;
            reached.note(
                buffer,
                footprint,
                intent.kind != AccessKind::Load,
                is_atomic,
            );
        }
    }
}

impl Reached {
    fn note(&mut self, buffer: &Buffer, footprint: &Footprint, writes: bool, is_atomic: bool) {
        if !matches!(buffer.space, Space::Global | Space::Const) {
            return;
        }
        let mut mark = |Range { mut start, end }: Range<u64>| {
            while start < end {
                let next: u64 = end.min((start | 63) + 1);
                let bits: u64 = u64::MAX >> (64 - (next - start)) << (start % 64);
                *self.0.entry((writes, is_atomic, start / 64)).or_default() |= bits;
                start = next;
            }
        };
        match footprint.span(buffer) {
            Some(span) => mark(buffer.base() + span.start..buffer.base() + span.end),
            None => lanes::each(footprint.lanes).for_each(|lane: usize| {
                let address: u64 = footprint.addresses[lane];
                mark(address..address + u64::from(footprint.bytes));
            }),
        }
    }

    pub fn into_runs(self) -> Vec<Reach> {
        let mut groups: Vec<((bool, bool, u64), u64)> = self.0.into_iter().collect();
        groups.sort_unstable();
        let mut runs: Vec<Reach> = Vec::new();
        for ((writes, is_atomic, group), mut bits) in groups {
            while bits != 0 {
                let skipped: u32 = bits.trailing_zeros();
                let start: u64 = 64 * group + u64::from(skipped);
                let end: u64 = start + u64::from((bits >> skipped).trailing_ones());
                // The carry runs through the lowest ones.
                bits &= bits.wrapping_add(1 << skipped);
                match runs.last_mut() {
                    Some(last)
                        if (last.writes, last.is_atomic, last.bytes.end)
                            == (writes, is_atomic, start) =>
                    {
                        last.bytes.end = end;
                    }
                    _ => runs.push(Reach {
                        bytes: start..end,
                        writes,
                        is_atomic,
                    }),
                }
            }
        }
        runs
    }
}
