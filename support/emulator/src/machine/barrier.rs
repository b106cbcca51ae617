//! Threads that wait for each other: in a block at barriers, and in a warp at collectives.

use super::Watchers;
use super::block::Block;
use super::paths::Path;
use super::warp::{Executor, Warp};
use crate::compute::Collective;
use crate::job::Job;
use crate::lanes::{self, ALL, LANES, Mask, Row};
use crate::program::{Barrier, Op, Pc, Program, Tally};

const BARRIERS: u32 = 16;

/// A path at a block's barrier.
#[derive(Clone, Copy, Hash)]
pub struct Waiter {
    pub path: Path,
    pub id: u32,
    /// How many threads it waits for, if not for all.
    threads: Option<u32>,
    is_aligned: bool,
    /// The lanes for which the barrier's condition holds.
    ayes: Mask,
}

impl Warp {
    pub fn wait_at(&mut self, barrier: &Barrier, path: Path) {
        let read = |source| self.registers.read(source)[lanes::first(path.lanes)] as u32;
        self.at_barrier.push(Waiter {
            path,
            id: read(barrier.id) % BARRIERS,
            threads: barrier.threads.map(read),
            is_aligned: barrier.is_aligned,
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

    /// A thread and the instruction of each path that needs the whole block at that instruction.
    fn at_aligned_barrier(&self) -> impl Iterator<Item = (u32, Pc)> {
        let waiters = self
            .at_barrier
            .iter()
            .filter(|waiter| waiter.is_aligned && waiter.threads.is_none());
        waiters.map(|Waiter { path, .. }| (self.thread(lanes::first(path.lanes)), path.place.pc))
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
        let wanted = waiters().next().and_then(|waiter| waiter.threads);
        if arrived != live
            && wanted.is_none_or(|wanted| arrived.count_ones() * (LANES as u32) < wanted)
        {
            return false;
        }
        if let Some(checker) = &mut watchers.checker {
            let must_agree =
                lanes::each(arrived).flat_map(|warp| self.warps[warp].at_aligned_barrier());
            checker.compare_barriers(must_agree);
            checker.block_barrier(arrived, arrived == live);
        }
        let ayes = waiters().map(|waiter| waiter.ayes.count_ones()).sum();
        let voters = waiters().map(|waiter| waiter.path.lanes.count_ones()).sum();
        for warp in lanes::each(arrived) {
            self.warps[warp].pass_barrier(job.program, ayes, voters);
        }
        true
    }
}

impl<'a> Executor<'a, '_> {
    /// Carries out a collective if `path` holds all its members, and says so. If not, the path waits.
    pub fn exchange_or_wait(&mut self, path: Path, collective: &Collective) -> bool {
        if self.members(path, collective) & !path.lanes == 0 {
            self.exchange(&[(path, collective)], path.lanes);
            return true;
        }
        self.warp.at_collective.push(path);
        self.meet_at_collectives();
        false
    }

    /// Carries out the collectives whose members have all come by now, on whichever paths.
    pub fn meet_at_collectives(&mut self) {
        while let Some((group, present)) =
            (0..self.warp.at_collective.len()).find_map(|first| self.complete_group(first))
        {
            self.exchange(&group, present);
            self.warp
                .at_collective
                .retain(|path| path.lanes & present == 0);
            for (path, _) in group {
                self.warp.paths.push(path.next());
            }
        }
    }

    /// The waiting paths that path `first` needs and that those need, if none is missing.
    fn complete_group(&mut self, first: usize) -> Option<(Vec<(Path, &'a Collective)>, Mask)> {
        let mut group: Vec<(Path, &Collective)> = Vec::new();
        let (mut needed, mut present) = (self.warp.at_collective[first].lanes, 0);
        while needed & !present != 0 {
            let &path = self
                .warp
                .at_collective
                .iter()
                .find(|path| path.lanes & needed & !present != 0)?;
            let Op::Collective(collective) = &self.job.program.code[path.place.pc as usize].op
            else {
                return None;
            };
            if group
                .first()
                .is_some_and(|(_, first)| !first.matches(collective))
            {
                return None;
            }
            needed |= self.members(path, collective);
            present |= path.lanes;
            group.push((path, collective));
        }
        Some((group, present))
    }

    /// The live lanes that any lane of `path` waits for.
    fn members(&mut self, path: Path, collective: &Collective) -> Mask {
        let Some(members) = collective.members else {
            return path.lanes;
        };
        self.warp.registers.frame = path.place.frame;
        let members = self.warp.registers.read(members);
        lanes::each(path.lanes).fold(0, |all, lane| all | members[lane] as Mask)
            & self.warp.paths.live()
    }

    fn exchange(&mut self, group: &[(Path, &Collective)], present: Mask) {
        let registers = &mut self.warp.registers;
        let mut offers = Collective::nothing_offered();
        for (path, collective) in group {
            registers.frame = path.place.frame;
            collective.offer(registers, path.lanes, &mut offers);
        }
        for (path, collective) in group {
            registers.frame = path.place.frame;
            collective.receive(registers, path.lanes, &offers, present);
        }
        if self.watchers.checker.is_some() {
            for &(path, collective) in group {
                self.show_to_checker(path, collective, present);
            }
        }
    }

    /// Lanes that run together but name different members have not waited for each other.
    fn show_to_checker(&mut self, path: Path, collective: &Collective, present: Mask) {
        let (Some(checker), Some(members)) = (&mut self.watchers.checker, collective.members)
        else {
            return;
        };
        self.warp.registers.frame = path.place.frame;
        let masks = self.warp.registers.read(members);
        for (mask, _) in lanes::groups(masks, path.lanes) {
            let lanes = mask as Mask & present;
            checker.warp_barrier(self.warp.index, lanes, lanes == self.warp.paths.live());
        }
    }
}
