//! The rules of a shuffle, a vote or a warp barrier.

use crate::Finding;
use crate::FindingKind::BarrierDivergence;
use crate::check::report::Report;
use crate::check::step::{Actor, Step};
use crate::compute::Collective;
use crate::lanes::{self, ALL, LANES, Mask};
use crate::program::Pc;

/// Lanes that are at one such instruction together.
#[derive(Clone, Copy)]
pub struct Party<'a> {
    pub pc: Pc,
    pub frame: u32,
    pub lanes: Mask,
    pub collective: &'a Collective,
}

impl Party<'_> {
    /// Makes `step` this party's, though with the lanes of all.
    pub(in crate::check) fn take_over(&self, step: &mut Step) {
        (step.pc, step.registers.frame) = (self.pc, self.frame);
    }
}

/// Each lane must be in its own mask, and all that it names must use the same mask and instruction.
pub fn compare_masks<'p>(step: &mut Step, parties: &[Party<'p>], live: Mask, report: &mut Report) {
    if let Some(party) = parties
        .first()
        .filter(|one: &&Party| one.collective.needs_whole_warp)
    {
        require_whole_warp(step, party, report);
    }
    // The lanes of one party that have one mask.
    let mut groups: Vec<(&Party, Mask, Mask)> = Vec::new();
    for party in parties {
        party.take_over(step);
        let masks = (party.collective.members).map(|members| step.registers.read(members));
        for (mask, lanes) in masks
            .iter()
            .flat_map(|masks| lanes::groups(masks, party.lanes))
        {
            if lanes == party.lanes && lanes == mask as Mask & live && parties.len() == 1 {
                return;
            }
            groups.push((party, mask as Mask, lanes));
        }
    }
    for &(party, mask, lanes) in &groups {
        let differs = |&&(theirs, their_mask, their_lanes): &&(&Party, Mask, Mask)| {
            their_lanes & mask != 0
                && ((their_mask ^ mask) & live != 0
                    || theirs.collective.name != party.collective.name)
        };
        let mut part = |party: &Party<'p>, mask: Mask, lanes: Mask| {
            party.take_over(step);
            (step.actor(lanes::first(lanes)), party.collective, mask)
        };
        let parts: [(Actor, &Collective, Mask); 2] = match groups.iter().find(differs) {
            _ if lanes & !mask != 0 => [part(party, mask, lanes & !mask); 2],
            Some(&(theirs, their_mask, their_lanes)) => [
                part(party, mask, lanes),
                part(theirs, their_mask, their_lanes & mask),
            ],
            None => continue,
        };
        let pcs: [Pc; 2] = parts.map(|part| part.0.pc);
        return report.add((BarrierDivergence, pcs), 0, || describe(step, parts));
    }
}

fn require_whole_warp(step: &mut Step, party: &Party, report: &mut Report) {
    if party.lanes == ALL {
        return;
    }
    party.take_over(step);
    let actor: Actor = step.actor(lanes::first(party.lanes));
    report.add((BarrierDivergence, [actor.pc; 2]), 0, || {
        let (absent, name): (usize, &str) = (lanes::first(!party.lanes), &party.collective.name);
        let message: String =
            format!("`{name}` needs a whole warp, and lane {absent} is not there");
        let cure: &str = "make blocks of whole warps, and let a warp's lanes all take the same way";
        Finding::new(BarrierDivergence, message, cure).with(actor.label(step.job, "comes to it"))
    });
}

fn describe(step: &Step, parts: [(Actor, &Collective, Mask); 2]) -> Finding {
    let [(actor, ours, mask), (other, theirs, _)] = parts;
    let (message, cure): (String, &str) = if actor.thread == other.thread {
        let lane: usize = actor.thread as usize % LANES;
        (
            format!(
                "lane {lane} takes part in a `{}` whose mask, {mask:#x}, leaves it out",
                ours.name
            ),
            "name in the mask every lane that makes the call, or let only those in the mask make it",
        )
    } else if ours.name == theirs.name {
        (
            format!(
                "lanes of one warp meet at a `{}` with different masks",
                ours.name
            ),
            "give the same mask to all the lanes that it names",
        )
    } else {
        (
            format!(
                "lanes of one warp wait for each other, some at a `{}` and some at a `{}`",
                ours.name, theirs.name
            ),
            "let all the lanes of the mask make the same call, outside the `if`",
        )
    };
    let mut finding: Finding = Finding::new(BarrierDivergence, message, cure);
    for (actor, _, mask) in parts {
        (finding.labels).push(actor.label(step.job, format!("gives the mask {mask:#x}")));
    }
    finding.labels.dedup();
    finding
}
