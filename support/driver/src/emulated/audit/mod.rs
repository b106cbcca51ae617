//! The mistakes of the host, which show only against what it did before.

mod guards;
mod ledger;
mod pointers;
mod races;
mod unwritten;

use warpwise_emulator::{Finding, FindingKind};

use super::primary::Primary;
use super::{Context, Emulator, Observer};
use crate::host::Call;
use guards::Guards;
pub use guards::Verdict;
use ledger::Ledger;
use races::History;

#[derive(Default)]
pub struct Audit {
    ledger: Ledger,
    history: History,
    guards: Guards,
    /// The last launch that printed.
    printer: Call,
}

impl Context {
    pub(super) fn is_checked(&self, observer: &Observer) -> bool {
        self.audit.is_some() && observer.tools.check
    }

    /// Whether there is memory that both the host and the device can touch.
    pub(super) fn watches_host(&self, observer: &Observer) -> bool {
        self.is_checked(observer) && !self.pinned.is_empty()
    }

    pub(super) fn looks_for_races(&self, observer: &Observer) -> bool {
        self.watches_host(observer) || self.is_checked(observer) && self.order.has_streams()
    }

    pub(super) fn note_printer(&mut self, call: &Call) {
        if let Some(audit) = &mut self.audit {
            audit.printer = call.clone();
        }
    }
}

impl Emulator {
    /// The program has ended. What it left queued runs, so that its mistakes are seen.
    pub fn finish(mut self) {
        self.catch_up();
        for context in self.primaries.iter().flat_map(|one: &Primary| &one.context) {
            if let Some(audit) = &context.audit {
                if !context.printed.is_empty() {
                    let mut note: Finding = Finding::new(
                        FindingKind::LostOutput,
                        "what a kernel printed never appeared: the program ended without waiting for it",
                        "wait for the device after the launch",
                    );
                    note.host.push(audit.printer.label("launches it"));
                    self.observer.keep([note], None);
                }
                context.note_leaks(&mut self.observer);
                context.note_short_copies(&mut self.observer);
            }
        }
    }
}
