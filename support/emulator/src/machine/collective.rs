//! Lanes of a warp that wait for each other at a shuffle, a vote or a warp barrier.

use super::paths::{Path, Place};
use super::warp::Executor;
use crate::check::Party;
use crate::compute::Collective;
use crate::lanes::{self, Mask, Row};
use crate::program::Op;
use crate::registers::Registers;

/// Which paths may meet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Match {
    /// Those with the same instruction, which name each other.
    Exact,
    /// Those of one kind. A GPU may let them through, with results that nobody has defined.
    Loose,
}

impl<'a> Executor<'a, '_> {
    /// Carries out a collective if `path` holds all its members, and says so. If not, the path waits.
    pub fn exchange_or_wait(&mut self, path: Path, collective: &Collective) -> bool {
        let party: Party = party(path, collective);
        if self.members(&party) & !path.lanes == 0 {
            self.exchange(&[party], path.lanes);
            return true;
        }
        self.warp.at_collective.push(path);
        self.meet_at_collectives();
        false
    }

    /// Carries out the collectives whose members have all come by now, on whichever paths.
    pub fn meet_at_collectives(&mut self) {
        while self.meet(Match::Exact) {}
    }

    /// For a warp that can do nothing else. Says whether some lanes have met.
    pub fn meet_wrongly(&mut self) -> bool {
        self.meet(Match::Loose)
    }

    fn meet(&mut self, how: Match) -> bool {
        let mut firsts = 0..self.warp.at_collective.len();
        let Some((group, present)) = firsts.find_map(|first: usize| self.group(first, how)) else {
            return false;
        };
        self.exchange(&group, present);
        (self.warp.at_collective).retain(|path: &Path| path.lanes & present == 0);
        for Party {
            pc, frame, lanes, ..
        } in group
        {
            let place: Place = Place { pc: pc + 1, frame };
            self.warp.paths.push(Path { place, lanes });
        }
        true
    }

    /// The waiting paths that path `first` needs and that those need, if none is missing.
    fn group(&mut self, first: usize, how: Match) -> Option<(Vec<Party<'a>>, Mask)> {
        let mut group: Vec<Party> = Vec::new();
        let (mut needed, mut present): (Mask, Mask) = (self.warp.at_collective[first].lanes, 0);
        while needed & !present != 0 {
            let mut waiting = self.warp.at_collective.iter();
            let path: Path = *waiting.find(|path: &&Path| path.lanes & needed & !present != 0)?;
            let Op::Collective(collective) = &self.job.program.code[path.place.pc as usize].op
            else {
                return None;
            };
            let party: Party = party(path, collective);
            let members: Mask = self.members(&party);
            let fits = |first: &Party| match how {
                Match::Exact => first.collective.name == collective.name && members & present != 0,
                Match::Loose => first.collective.matches(collective),
            };
            group.first().is_none_or(fits).then_some(())?;
            needed |= members;
            present |= path.lanes;
            group.push(party);
        }
        Some((group, present))
    }

    /// The live lanes that any lane of `party` waits for.
    fn members(&mut self, party: &Party) -> Mask {
        let Some(members) = party.collective.members else {
            return party.lanes;
        };
        self.warp.registers.frame = party.frame;
        let members: &Row = self.warp.registers.read(members);
        lanes::each(party.lanes).fold(0, |all: Mask, lane: usize| all | members[lane] as Mask)
            & self.warp.paths.live()
    }

    fn exchange(&mut self, group: &[Party], present: Mask) {
        let live: Mask = self.warp.paths.live();
        if let Some((checker, mut step)) = self.checker(group[0].pc, present) {
            checker.exchange(&mut step, group, live);
        }
        let registers: &mut Registers = &mut self.warp.registers;
        let mut offers: Row = Collective::nothing_offered();
        for party in group {
            registers.frame = party.frame;
            party.collective.offer(registers, party.lanes, &mut offers);
        }
        for party in group {
            registers.frame = party.frame;
            (party.collective).receive(registers, party.lanes, &offers, present);
        }
    }
}

fn party(Path { place, lanes }: Path, collective: &Collective) -> Party<'_> {
    Party {
        pc: place.pc,
        frame: place.frame,
        lanes,
        collective,
    }
}
