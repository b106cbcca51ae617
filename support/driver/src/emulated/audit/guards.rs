//! Catching the host at memory that work uses, before it has waited for that work. Those pages are
//! protected, so that the host traps and can be asked what it was about to do.

use std::ops::Range;

use rangemap::RangeSet;
use warpwise_emulator::{Finding, FindingKind};

use super::Audit;
use super::races::{Deed, Way};
use crate::emulated::order::Moment;
use crate::emulated::{Context, Kind};
use crate::host::{Allowed, Call, PAGE};

const HOST_ADDRESSES: Range<u64> = 0..1 << 48;

/// How many harmless accesses to guarded pages are followed one by one, between waits for all work
/// and in all. Each takes as long as some thousands of instructions. After that such a page stays open.
const STEPS: u32 = 256;
const STEPS_IN_ALL: u32 = 16_384;

/// What a host that has trapped is to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Crash,
    GoOn,
    /// Go on for one instruction, after which the page is to be guarded again.
    Step,
}

#[derive(Default)]
pub struct Guards {
    steps: u32,
    steps_in_all: u32,
    unwritable: RangeSet<u64>,
    /// A part of `unwritable`.
    unreadable: RangeSet<u64>,
}

fn pages_of(bytes: &Range<u64>) -> Range<u64> {
    bytes.start / PAGE * PAGE..bytes.end.next_multiple_of(PAGE)
}

impl Context {
    /// Each is some bytes, and whether work writes them.
    pub(super) fn guard(&mut self, used: impl IntoIterator<Item = (Range<u64>, bool)>) {
        let (mut read, mut written): (RangeSet<u64>, RangeSet<u64>) = Default::default();
        for (bytes, writes) in used {
            // Registered memory shares its pages with whatever lies beside it.
            if matches!(self.kind_of(bytes.start), Kind::Managed | Kind::Pinned) {
                if writes { &mut written } else { &mut read }.insert(pages_of(&bytes));
            }
        }
        let Some(audit) = &mut self.audit else { return };
        let Guards {
            unwritable,
            unreadable,
            ..
        }: &mut Guards = &mut audit.guards;
        for pages in written {
            (unreadable.gaps(&pages))
                .for_each(|gap: Range<u64>| self.host.protect(gap, Allowed::Nothing));
            unreadable.insert(pages.clone());
            unwritable.insert(pages);
        }
        for pages in read {
            (unwritable.gaps(&pages))
                .for_each(|gap: Range<u64>| self.host.protect(gap, Allowed::Reading));
            unwritable.insert(pages);
        }
    }

    fn lift(&mut self, pages: Range<u64>) {
        let Some(audit) = &mut self.audit else { return };
        for guarded in audit.guards.unwritable.overlapping(&pages) {
            let common: Range<u64> = guarded.start.max(pages.start)..guarded.end.min(pages.end);
            self.host.protect(common, Allowed::Everything);
        }
        audit.guards.unwritable.remove(pages.clone());
        audit.guards.unreadable.remove(pages);
    }

    pub(in crate::emulated) fn lift_guards(&mut self) {
        self.lift(HOST_ADDRESSES);
    }

    /// After a wait.
    pub(in crate::emulated) fn renew_guards(&mut self) {
        self.lift_guards();
        let Some(audit) = &mut self.audit else { return };
        if self.order.is_settled() {
            audit.history.clear();
            audit.guards.steps = 0;
        }
        let open: Vec<(Range<u64>, bool)> = audit.history.unwaited(&HOST_ADDRESSES, &self.order);
        self.guard(open);
    }

    pub(super) fn may_step(&mut self) -> bool {
        let Some(Audit { guards, .. }) = &mut self.audit else {
            return false;
        };
        let may: bool = guards.steps < STEPS && guards.steps_in_all < STEPS_IN_ALL;
        guards.steps += u32::from(may);
        guards.steps_in_all += u32::from(may);
        may
    }

    pub(super) fn let_host_touch(
        &mut self,
        address: u64,
        writes: bool,
        call: &Call,
    ) -> Option<Finding> {
        let (byte, way): (Range<u64>, Way) = (
            address..address + 1,
            Way {
                writes,
                is_atomic: false,
            },
        );
        self.lift(pages_of(&byte));
        let is_waited = |moment: Moment| self.order.has_waited_for(moment);
        let (_, theirs, deed): (u64, Way, &Deed) =
            self.audit.as_ref()?.history.clash(&byte, way, is_waited)?;
        let mut finding: Finding = Finding::new(
            FindingKind::Race,
            format!(
                "the host {} {} without waiting for the device, which {} it",
                way.verb(),
                self.name_of(address),
                theirs.verb()
            ),
            "wait first: for the stream that this work is in, or for the whole device",
        );
        finding.host = vec![call.label(format!("{} it", way.verb())), deed.label(theirs)];
        // Once is enough for a loop over the whole buffer.
        let whole: Range<u64> = self.extent(address)?;
        self.lift(pages_of(&whole));
        Some(finding)
    }
}
