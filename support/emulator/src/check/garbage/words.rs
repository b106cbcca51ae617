//! Telling where garbage came from, and what was done with it.

use super::Garbage;
use super::trace::{Absence, Birth, Cause};
use crate::FindingKind::UninitializedRead;
use crate::check::meetings::Meetings;
use crate::check::step::{Actor, Step};
use crate::lanes::LANES;
use crate::memory::Buffer;
use crate::{AccessKind, Element, Finding, Label, Space};

const SHARED_CURE: &str = "shared memory starts as garbage in every block: write each cell that \
    is read, a zero where there is no data";
const RETURN_CURE: &str = "a thread that returns early leaves its cells of shared memory as \
    garbage: keep it until the last barrier, and have it write a zero where there is no data";
const GLOBAL_CURE: &str =
    "new device memory is not zero: clear the buffer or copy into it before the launch";
const LANE_CURE: &str = "keep all the lanes of the warp until after the shuffle, with a value that \
    changes nothing where there is no data; or use the result only if its lane takes part";

pub enum Use {
    Output(Element),
    Address,
    Branch,
    Mask,
    Print,
    /// An atomic builds on it where it lies.
    Update,
}

impl Garbage<'_, '_> {
    #[cold]
    pub(super) fn blame(&mut self, step: &Step, lane: usize, birth: Birth, purpose: &Use) {
        let user: Actor = step.actor(lane);
        // The first instruction to read an unset register is mostly one that the compiler made up.
        let reader: Actor = if let Cause::Variable = birth.cause {
            user
        } else {
            birth.reader
        };
        self.report.add((UninitializedRead, [reader.pc; 2]), 0, || {
            let (mut finding, accomplice): (Finding, Option<Label>) =
                source(step, Birth { reader, ..birth }, purpose, self.meetings);
            let deed: String = match purpose {
                Use::Output(element) => format!("writes what comes of it to `{element}`"),
                Use::Address => "makes an address of it".into(),
                Use::Branch => "decides by it which way to go".into(),
                Use::Mask => "makes a mask of it".into(),
                Use::Print => "prints it".into(),
                Use::Update => return finding,
            };
            let (read, used): (&mut Label, Label) =
                (&mut finding.labels[0], user.label(step.job, deed));
            if read.thread == used.thread && read.location.is_on_line_of(&used.location) {
                read.action = format!("{}, and {}", read.action, used.action);
            } else {
                finding.labels.push(used);
            }
            finding.labels.extend(accomplice);
            finding
        });
    }
}

/// The finding with its first label, and one for a thread whose return is the likely cause.
fn source(
    step: &Step,
    birth: Birth,
    purpose: &Use,
    meetings: &Meetings,
) -> (Finding, Option<Label>) {
    let verb: &str = match purpose {
        Use::Update => AccessKind::Atomic.verb(),
        _ => AccessKind::Load.verb(),
    };
    let (mut element, mut returned): (Option<Element>, Option<(Actor, &str)>) = (None, None);
    let (message, action, cure): (String, String, &str) = match birth.cause {
        Cause::Buffer { address, bytes }
            if let Some(buffer) = step
                .buffer_at(address)
                .filter(|b: &&Buffer| !step.job.is_heap(b)) =>
        {
            let element: &Element = element.insert(buffer.element(address, bytes));
            let is_shared: bool = element.space == Space::Shared;
            returned = (meetings.early_return().filter(|_| is_shared))
                .map(|actor: Actor| (actor, "returns here, before the barrier"));
            (
                format!(
                    "nothing has written `{element}` in {} memory",
                    element.space.name()
                ),
                format!("{verb} `{element}`"),
                match returned {
                    Some(_) => RETURN_CURE,
                    None if is_shared => SHARED_CURE,
                    None => GLOBAL_CURE,
                },
            )
        }
        Cause::Buffer { .. } => (
            "nothing has written this memory since it came from the heap".into(),
            format!("{verb} it"),
            "memory from the heap is not zero: fill it before it is read",
        ),
        Cause::Local(index) => (
            match index {
                Some(index) => format!("nothing has written element {index} of a local array"),
                None => "nothing has written a variable in local memory".into(),
            },
            format!("{verb} it"),
            "a thread's own arrays start as garbage: fill this one where it is declared",
        ),
        Cause::Copy(address) => {
            let target: Option<Element> = step
                .buffer_at(address)
                .map(|one: &Buffer| one.element(address, 4));
            let name: String =
                target.map_or("it".into(), |one: Element| format!("`{}`", one.buffer));
            (
                "shared memory is read while an asynchronous copy to it may still be on its way"
                    .into(),
                format!("starts the copy to {name}"),
                "commit the copy and wait for it; other threads then need a barrier as well",
            )
        }
        Cause::Variable => (
            "a variable is used before it is given a value".into(),
            "uses it".into(),
            "give each variable a value where it is declared, such as 0 for a sum",
        ),
        Cause::Lane(lane, why) => {
            let warp: usize = birth.reader.thread as usize / LANES;
            returned = (meetings.parting(warp, lane.into()))
                .filter(|actor: &Actor| why == Absence::Ended && actor.block == birth.reader.block)
                .map(|actor: Actor| (actor, "leaves the others here"));
            let why: &str = match why {
                Absence::Ended => "has left",
                Absence::NotInMask => "is not in the mask",
                Absence::NotInBlock => "the block does not have",
                Absence::Elsewhere => "is not at this shuffle",
            };
            (
                format!("a shuffle takes its value from lane {lane}, which {why}"),
                format!("gets garbage from lane {lane}"),
                LANE_CURE,
            )
        }
    };
    let finding: Finding = Finding {
        element,
        ..Finding::new(UninitializedRead, message, cure).with(birth.reader.label(step.job, action))
    };
    (
        finding,
        returned.map(|(actor, action): (Actor, &str)| actor.label(step.job, action)),
    )
}
