//! Putting a trap into words: for a Rust panic, its message with the values of the failing thread.

mod bounds;
mod format;
mod value;

use super::warp::Executor;
use crate::lanes::{self, Mask};
use crate::program::{Panic, Pc, Term, Trap};
use crate::{Element, Finding, FindingKind, Label};
use value::Lane;

/// The parts of a finding.
struct Words {
    message: String,
    action: String,
    cure: &'static str,
    element: Option<Element>,
}

impl Executor<'_, '_> {
    #[cold]
    pub fn trap(&self, pc: Pc, lanes: Mask, trap: &Trap) -> Finding {
        let lane: Lane = Lane {
            executor: self,
            index: lanes::first(lanes),
        };
        let label: Label = self.label(pc, lanes, "");
        let failed = |panic: &&Panic| lane.holds(panic.condition);
        let words: Words = match trap.panics.iter().find(failed) {
            Some(panic) => explain(&lane, &panic.message),
            None => bare(label.location.is_rust()),
        };
        let finding: Finding = Finding {
            element: words.element,
            ..Finding::new(FindingKind::Trap, words.message, words.cure)
        };
        finding.with(Label {
            action: words.action,
            ..label
        })
    }
}

fn explain(lane: &Lane, message: &[Term]) -> Words {
    bounds::explain(lane, message).unwrap_or_else(|| Words {
        message: format!("the kernel panicked: {}", format::message(lane, message)),
        action: "panics".into(),
        element: None,
        cure: "find out why that is so for this thread",
    })
}

/// C's `__trap()`, or a panic that the build could not read.
fn bare(is_rust: bool) -> Words {
    Words {
        message: "the kernel trapped".into(),
        action: "stops".into(),
        element: None,
        cure: if is_rust {
            "a Rust panic ends in a trap: look for an index out of range or a failed assertion"
        } else {
            "find out why this thread reaches the trap"
        },
    }
}
