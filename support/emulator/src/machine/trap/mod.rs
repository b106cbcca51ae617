//! Putting a trap into words: for a Rust panic, its message with the values of the failing thread.

mod bounds;
mod format;
mod value;

use super::warp::Executor;
use crate::lanes::{self, Mask};
use crate::program::{Panic, Pc, Term, Trap};
use crate::{Finding, FindingKind, Label, SourceLine};
use value::Lane;

/// The parts of a finding.
struct Words {
    message: String,
    action: String,
    cure: &'static str,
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
            None => bare(label.location.source.as_ref()),
        };
        Finding::new(FindingKind::Trap, words.message, words.cure).with(Label {
            action: words.action,
            ..label
        })
    }
}

fn explain(lane: &Lane, message: &[Term]) -> Words {
    bounds::explain(lane, message).unwrap_or_else(|| Words {
        message: format!("the kernel panicked: {}", format::message(lane, message)),
        action: "panics".into(),
        cure: "find out why that is so for this thread",
    })
}

/// C's `__trap()`, or a panic that the build could not read.
fn bare(source: Option<&SourceLine>) -> Words {
    let is_rust: bool = source.is_some_and(|source: &SourceLine| source.file.ends_with(".rs"));
    Words {
        message: "the kernel trapped".into(),
        action: "stops".into(),
        cure: if is_rust {
            "a Rust panic ends in a trap: look for an index out of range or a failed assertion"
        } else {
            "find out why this thread reaches the trap"
        },
    }
}
