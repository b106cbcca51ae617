//! Work that uses the same memory as other work, or as the host, with nothing to order the two.

use std::collections::BTreeMap;
use std::ops::Range;

use rangemap::RangeMap;
use warpwise_emulator::{Finding, FindingKind, HostLabel, Reach};

use crate::emulated::order::{Clock, Moment, Order};
use crate::emulated::{Context, Observer};
use crate::host::Call;

/// For each way in which a stream uses memory, its last work to use each byte so. Whatever follows
/// that work follows all earlier work of the stream too.
#[derive(Default)]
pub struct History(BTreeMap<(u64, Way), RangeMap<u64, Deed>>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way {
    pub writes: bool,
    pub is_atomic: bool,
}

#[derive(Clone)]
pub struct Deed {
    moment: Moment,
    noun: &'static str,
    call: Call,
}

impl PartialEq for Deed {
    fn eq(&self, other: &Self) -> bool {
        self.moment == other.moment
    }
}

impl Eq for Deed {}

impl Way {
    fn clashes_with(self, other: Self) -> bool {
        (self.writes || other.writes) && !(self.is_atomic && other.is_atomic)
    }

    pub fn verb(self) -> &'static str {
        if self.writes { "writes" } else { "reads" }
    }
}

impl Deed {
    pub fn label(&self, way: Way) -> HostLabel {
        (self.call).label(format!("starts a {} that {} it", self.noun, way.verb()))
    }
}

impl History {
    /// Work that clashes with using `bytes` in this way, unless it `is_before`. With the first byte at stake.
    pub fn clash(
        &self,
        bytes: &Range<u64>,
        way: Way,
        is_before: impl Fn(Moment) -> bool,
    ) -> Option<(u64, Way, &Deed)> {
        for (&(_, other), deeds) in &self.0 {
            for (theirs, deed) in deeds
                .overlapping(bytes)
                .take_while(|_| way.clashes_with(other))
            {
                if !is_before(deed.moment) {
                    return Some((theirs.start.max(bytes.start), other, deed));
                }
            }
        }
        None
    }

    /// The bytes among `within` that work uses which the host has not waited for, and whether it writes them.
    pub fn unwaited(&self, within: &Range<u64>, order: &Order) -> Vec<(Range<u64>, bool)> {
        let mut all: Vec<(Range<u64>, bool)> = Vec::new();
        for ((_, way), deeds) in &self.0 {
            for (bytes, deed) in deeds.overlapping(within) {
                if !order.has_waited_for(deed.moment) {
                    all.push((bytes.clone(), way.writes));
                }
            }
        }
        all
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl Context {
    pub(in crate::emulated) fn audit_work(
        &mut self,
        noun: &'static str,
        (moment, clock): (Moment, &Clock),
        call: &Call,
        reached: Vec<Reach>,
        observer: &mut Observer,
    ) {
        let call: Call = call.clone();
        let deed: Deed = Deed { moment, noun, call };
        let way_of = |reach: &Reach| Way {
            writes: reach.writes,
            is_atomic: reach.is_atomic,
        };
        let race: Option<Finding> = reached.iter().find_map(|reach: &Reach| {
            let history: &History = &self.audit.as_ref()?.history;
            let (address, way, other): (u64, Way, &Deed) =
                history.clash(&reach.bytes, way_of(reach), |other: Moment| clock.covers(other))?;
            let mut finding: Finding = Finding::new(
                FindingKind::Race,
                format!("two streams use {} with no event between them", self.name_of(address)),
                "record an event after the one, and have the other's stream wait for it; or use one stream",
            );
            let mut both: [(u64, HostLabel); 2] = [
                (other.moment.tick, other.label(way)),
                (moment.tick, deed.label(way_of(reach))),
            ];
            both.sort_by_key(|(tick, _): &(u64, HostLabel)| u64::MAX - tick);
            finding.host.extend(both.map(|(_, label): (u64, HostLabel)| label));
            Some(finding)
        });
        if race.is_some() {
            observer.keep(race, None);
        }
        let Some(audit) = &mut self.audit else { return };
        for reach in &reached {
            let deeds: &mut RangeMap<u64, Deed> = audit
                .history
                .0
                .entry((moment.stream, way_of(reach)))
                .or_default();
            deeds.insert(reach.bytes.clone(), deed.clone());
        }
        self.guard(
            reached
                .into_iter()
                .map(|reach: Reach| (reach.bytes, reach.writes)),
        );
    }
}
