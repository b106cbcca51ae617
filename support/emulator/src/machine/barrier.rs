//! Threads of a block that wait for each other.

use super::Watchers;
use super::block::Block;
use super::paths::{Path, Place};
use super::warp::Warp;
use crate::check::Arrival;
use crate::job::Job;
use crate::lanes::{self, ALL, LANES, Mask, Row};
use crate::program::{BARRIERS, Barrier, Op, Program, Tally};

/// A path at a block's barrier.
#[derive(Clone, Copy, Hash)]
pub struct Waiter {
    pub path: Path,
    pub id: u32,
    /// How many threads it waits for, if not for all.
    threads: Option<u32>,
    /// `id` as it was given, perhaps out of range.
    given_id: u32,
    has_tally: bool,
    /// The lanes for which the barrier's condition holds.
    ayes: Mask,
}

impl Warp {
    pub fn wait_at(&mut self, barrier: &Barrier, path: Path) {
        let read = |source| self.registers.read(source)[lanes::first(path.lanes)] as u32;
        let given_id: u32 = read(barrier.id);
        self.at_barrier.push(Waiter {
            path,
            id: given_id % BARRIERS,
            threads: barrier.threads.map(read),
            given_id,
            has_tally: barrier.tally.is_some(),
            ayes: barrier.tally.map_or(0, |(_, condition)| {
                self.registers.test(condition) & path.lanes
            }),
        });
    }

    /// Threads that have exited count as arrived.
    fn has_arrived(&self, id: u32) -> bool {
        let here = self.at_barrier.iter().filter(|waiter| waiter.id == id);
        here.fold(0, |lanes, waiter| lanes | waiter.path.lanes) == self.paths.live()
    }

    fn arrivals<'p>(&self, program: &'p Program) -> impl Iterator<Item = Arrival<'p>> {
        self.at_barrier.iter().filter_map(move |waiter: &Waiter| {
            let Path { place, lanes } = waiter.path;
            let (Place { pc, frame }, lane): (Place, usize) = (place, lanes::first(lanes));
            let Op::Barrier(barrier) = &program.code[pc as usize].op else {
                return None;
            };
            Some(Arrival {
                warp: self.index,
                lanes,
                barrier,
                backtrace: program
                    .backtrace(&self.registers, (pc, frame), lane)
                    .collect(),
                blamed: self.blamed(program, place, lane),
                id: waiter.given_id,
                threads: waiter.threads,
            })
        })
    }

    fn pass_barrier(&mut self, program: &Program, ayes: u32, voters: u32) {
        for Waiter { path, .. } in self.at_barrier.drain(..) {
            if let Op::Barrier(Barrier {
                tally: Some((tally, _)),
                ..
            }) = program.code[path.place.pc as usize].op
            {
                let truth = |holds| if holds { ALL } else { 0 };
                self.registers.frame = path.place.frame;
                match tally {
                    Tally::Count(into) => {
                        self.registers
                            .write(into, &Row::splat(ayes.into()), path.lanes)
                    }
                    Tally::All(into) => self.registers.set(into, truth(ayes == voters), path.lanes),
                    Tally::Any(into) => self.registers.set(into, truth(ayes > 0), path.lanes),
                }
            }
            self.paths.push(path.next());
        }
    }
}

impl Block {
    /// Opens every barrier that has all its threads. Says whether there was one.
    pub fn release_barriers(&mut self, job: &Job, watchers: &mut Watchers) -> bool {
        let waiters = self.warps.iter().flat_map(|warp| &warp.at_barrier);
        let in_use = waiters.fold(0, |ids, waiter| ids | 1 << waiter.id);
        let opened =
            lanes::each(in_use).filter(|&id| self.release_barrier(job, watchers, id as u32));
        opened.count() > 0
    }

    fn release_barrier(&mut self, job: &Job, watchers: &mut Watchers, id: u32) -> bool {
        // A bit for each warp, of which a block has at most 32.
        let warps_that = |test: &dyn Fn(&Warp) -> bool| {
            self.warps
                .iter()
                .filter(|warp| test(warp))
                .fold(0, |warps: Mask, warp| warps | 1 << warp.index)
        };
        let live = warps_that(&|warp| warp.paths.live() != 0);
        let arrived = warps_that(&|warp| warp.has_arrived(id)) & live;
        let waiters = || lanes::each(arrived).flat_map(|warp| &self.warps[warp].at_barrier);
        let first: Option<&Waiter> = waiters().next();
        let wanted = first.and_then(|waiter| waiter.threads);
        if arrived != live
            && wanted.is_none_or(|wanted| arrived.count_ones() * (LANES as u32) < wanted)
        {
            return false;
        }
        if let Some(checker) = &mut watchers.checker {
            let arrivals: Vec<Arrival> = lanes::each(arrived)
                .flat_map(|warp: usize| self.warps[warp].arrivals(job.program))
                .collect();
            let live: Vec<Mask> = self
                .warps
                .iter()
                .map(|warp: &Warp| warp.paths.live())
                .collect();
            checker.barrier(&arrivals, &live);
        }
        let (mut ayes, mut voters): (u32, u32) = (0, 0);
        if first.is_some_and(|waiter: &Waiter| waiter.has_tally) {
            ayes = waiters().map(|waiter| waiter.ayes.count_ones()).sum();
            voters = waiters().map(|waiter| waiter.path.lanes.count_ones()).sum();
        }
        if watchers.profiler.is_some() {
            // A barrier of the whole block has also waited for the warps that have left.
            self.join_chains(if wanted.is_none() { ALL } else { arrived });
        }
        for warp in lanes::each(arrived) {
            self.warps[warp].pass_barrier(job.program, ayes, voters);
        }
        true
    }

    /// Each of `warps` has waited for the slowest.
    fn join_chains(&mut self, warps: Mask) {
        let is_member = |warp: &Warp| lanes::has(warps, warp.index);
        let members = self.warps.iter().filter(|warp: &&Warp| is_member(warp));
        let longest: u64 = members.map(|warp: &Warp| warp.chain).max().unwrap_or(0);
        for warp in self
            .warps
            .iter_mut()
            .filter(|warp: &&mut Warp| is_member(warp))
        {
            warp.chain = longest;
        }
    }
}
