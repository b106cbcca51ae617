//! The rules of a block's barrier.

use smallvec::SmallVec;

use super::{Meetings, Ways};
use crate::Finding;
use crate::FindingKind::BarrierDivergence;
use crate::check::report::Report;
use crate::check::step::Actor;
use crate::job::Job;
use crate::lanes::{self, LANES, Mask};
use crate::program::{BARRIERS, Barrier, Bypass, Pc};

const CURE: &str = "move the barrier out of the `if`, and let every thread go round a loop with a \
    barrier equally often";

/// A thread, and what it does.
type Part = (Actor, &'static str);

/// Lanes that wait at a barrier together.
pub struct Arrival<'a> {
    pub warp: usize,
    pub lanes: Mask,
    pub barrier: &'a Barrier,
    /// The barrier, and then the calls that led to it.
    pub backtrace: SmallVec<[Pc; 4]>,
    pub blamed: Pc,
    pub id: u32,
    pub threads: Option<u32>,
}

impl Meetings {
    /// Each warp has its `live` lanes left.
    pub fn barrier(&mut self, job: &Job, arrivals: &[Arrival], live: &[Mask], report: &mut Report) {
        let Some(first) = arrivals.first() else {
            return;
        };
        let mistake: Option<(&str, &str, [Part; 2])> = (arrivals.iter())
            .find_map(|other: &Arrival| {
                let (message, cure): (&str, &str) = mismatch(first, other)?;
                let waiting = |one: &Arrival| (self.first_of(one), "waits");
                Some((message, cure, [first, other].map(waiting)))
            })
            .or_else(|| {
                let (waiter, passer): (Actor, Actor) = self.passer(job, arrivals, live)?;
                let message: &str =
                    "some threads of a block pass by a barrier at which others wait";
                Some((
                    message,
                    CURE,
                    [(waiter, "waits"), (passer, "passes it by, and goes on")],
                ))
            });
        if let Some((message, cure, parts)) = mistake {
            let pcs: [Pc; 2] = parts.map(|(actor, _): Part| actor.pc);
            report.add((BarrierDivergence, pcs), 0, || {
                let mut finding: Finding = Finding::new(BarrierDivergence, message, cure);
                (finding.labels).extend(parts.map(|(actor, action)| actor.label(job, action)));
                finding.labels.dedup();
                finding
            });
        }

        for (warp, &live) in live.iter().enumerate() {
            let has_come: bool = arrivals.iter().any(|one: &Arrival| one.warp == warp);
            let returned: Mask = self.warps[warp].live & !live;
            if returned != 0 && self.early_return.is_none() {
                self.early_return = self.parting(warp, lanes::first(returned));
            }
            if has_come || first.threads.is_none() {
                self.warps[warp].live = live;
                self.warps[warp].bypassed.clear();
            }
        }
    }

    fn first_of(&self, arrival: &Arrival) -> Actor {
        self.actor(arrival.warp, lanes::first(arrival.lanes), arrival.blamed)
    }

    /// A waiting thread, and one that has taken a way round their barrier more often. That one has
    /// ended since, or has come to the same barrier in a later round of a loop.
    fn passer(&self, job: &Job, arrivals: &[Arrival], live: &[Mask]) -> Option<(Actor, Actor)> {
        let first: &Arrival = arrivals.first().filter(|one| one.threads.is_none())?;
        let mut taken: Vec<usize> = (self.warps.iter())
            .flat_map(|ways: &Ways| ways.bypassed.iter().map(|entry| entry.0))
            .collect();
        taken.sort_by_key(|&index: &usize| (job.program.bypasses[index].length, index));
        taken.dedup();
        taken.into_iter().find_map(|index: usize| {
            let bypass: &Bypass = &job.program.bypasses[index];
            let is_missed = |pc: &Pc| bypass.misses.contains(pc);
            first.backtrace.iter().any(is_missed).then_some(())?;
            let counted = |(warp, lanes): (usize, Mask)| {
                let counts: &[u32; LANES] = self.warps[warp].counts(index);
                lanes::each(lanes).map(move |lane: usize| (counts[lane], warp, lane))
            };
            let waiting = arrivals.iter().map(|one: &Arrival| (one.warp, one.lanes));
            let (least, warp, lane): (u32, usize, usize) = waiting.flat_map(counted).min()?;
            // Threads may come to a barrier that is not aligned from anywhere.
            let excused = |warp: usize| {
                if first.barrier.is_aligned {
                    0
                } else {
                    live[warp]
                }
            };
            let suspects = (0..live.len()).map(|w: usize| (w, self.warps[w].live & !excused(w)));
            let passer: (u32, usize, usize) =
                suspects.flat_map(counted).find(|one| one.0 > least)?;
            Some((
                self.actor(warp, lane, first.blamed),
                self.actor(passer.1, passer.2, bypass.branch),
            ))
        })
    }
}

/// A message and a cure, if the two may not meet so. They may be the same.
fn mismatch(one: &Arrival, other: &Arrival) -> Option<(&'static str, &'static str)> {
    let is_whole_warps = |threads: u32| threads > 0 && threads.is_multiple_of(LANES as u32);
    let must_agree: bool = one.barrier.is_aligned
        && other.barrier.is_aligned
        && (one.threads.is_none() || one.warp == other.warp);
    Some(if must_agree && one.backtrace != other.backtrace {
        ("threads of one block wait at different barriers", CURE)
    } else if other.id >= BARRIERS {
        (
            "a barrier's number is above 15",
            "number the barriers from 0 to 15",
        )
    } else if !other.threads.is_none_or(is_whole_warps) {
        (
            "a barrier waits for a number of threads that is not whole warps",
            "count threads in multiples of 32",
        )
    } else if one.threads.is_some() && other.threads.is_some() && one.threads != other.threads {
        (
            "threads at one barrier wait for different numbers of threads",
            "give all of them the same count",
        )
    } else if one.barrier.tally.is_some() != other.barrier.tally.is_some() {
        (
            "a barrier that counts votes meets one that does not",
            "give each kind a barrier number of its own",
        )
    } else {
        return None;
    })
}
