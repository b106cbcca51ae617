//! Where each allocation was made, filled and freed.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use warpwise_emulator::{Finding, FindingKind};
use warpwise_words::counted;

use super::Audit;
use crate::emulated::{Context, Kind, Observer, Transfer};
use crate::host::Call;

const FREED_REMEMBERED: usize = 1 << 16;

#[derive(Default)]
pub struct Ledger {
    /// By their starts.
    entries: BTreeMap<u64, Entry>,
    /// The starts of those that are freed, the oldest first.
    freed: VecDeque<u64>,
}

pub struct Entry {
    pub bytes: Range<u64>,
    pub kind: Kind,
    pub made: Call,
    pub freed: Option<Call>,
    /// The copies or fills that went furthest into it and out of it.
    pub inward: Option<Part>,
    outward: Option<Part>,
}

pub struct Part {
    pub bytes: Range<u64>,
    pub call: Call,
}

impl Entry {
    pub fn len(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    /// If `part` is as many bytes as this has elements of some size, that size.
    pub fn element_bytes_if_counted(&self, part: &Part) -> Option<u64> {
        let count: u64 = part.bytes.end - self.bytes.start;
        let is_counted: bool =
            part.bytes.start == self.bytes.start && self.len().is_multiple_of(count);
        Some(self.len() / count).filter(|size: &u64| is_counted && [2, 4, 8, 12, 16].contains(size))
    }
}

impl Ledger {
    fn around(&mut self, address: u64) -> Option<&mut Entry> {
        let entry: &mut Entry = self.entries.range_mut(..=address).next_back()?.1;
        entry.bytes.contains(&address).then_some(entry)
    }
}

impl Context {
    pub(super) fn entry(&self, address: u64) -> Option<&Entry> {
        let entry: &Entry = self
            .audit
            .as_ref()?
            .ledger
            .entries
            .range(..=address)
            .next_back()?
            .1;
        entry.bytes.contains(&address).then_some(entry)
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.audit
            .iter()
            .flat_map(|audit: &Audit| audit.ledger.entries.values())
    }

    pub(in crate::emulated) fn note_allocation(
        &mut self,
        bytes: Range<u64>,
        kind: Kind,
        made: Call,
    ) {
        let (start, Some(audit)) = (bytes.start, &mut self.audit) else {
            return;
        };
        let entry: Entry = Entry {
            bytes,
            kind,
            made,
            freed: None,
            inward: None,
            outward: None,
        };
        audit.ledger.entries.insert(start, entry);
        self.name_on_device(start);
    }

    /// Has a kernel's findings call the memory what the host does.
    pub(in crate::emulated) fn name_on_device(&mut self, start: u64) {
        let made: Option<Call> = self.entry(start).map(|entry: &Entry| entry.made.clone());
        if let Some(name) = made.as_ref().and_then(|made: &Call| made.variable.as_ref()) {
            // Pinned memory has no mirror at first.
            _ = self.device.name_buffer(start, name, 0);
        }
    }

    pub(in crate::emulated) fn note_freeing(&mut self, start: u64, call: Call) {
        if let Some(audit) = &mut self.audit
            && let Some(entry) = audit.ledger.around(start)
        {
            entry.freed = Some(call);
            let Ledger { entries, freed }: &mut Ledger = &mut audit.ledger;
            freed.push_back(start);
            if freed.len() > FREED_REMEMBERED
                && let Some(oldest) = freed.pop_front()
            {
                entries.remove(&oldest);
            }
        }
    }

    pub(in crate::emulated) fn note_copy(&mut self, transfer: &Transfer, call: &Call) {
        for (rows, is_inward) in [(transfer.to, true), (transfer.from, false)] {
            let Some(entry) = self
                .audit
                .as_mut()
                .and_then(|audit: &mut Audit| audit.ledger.around(rows.first))
            else {
                continue;
            };
            let end: u64 = rows.start_of(transfer.rows - 1) + transfer.row_bytes as u64;
            let furthest: &mut Option<Part> = match is_inward {
                true => &mut entry.inward,
                false => &mut entry.outward,
            };
            if furthest
                .as_ref()
                .is_none_or(|part: &Part| part.bytes.end < end)
            {
                *furthest = Some(Part {
                    bytes: rows.first..end,
                    call: call.clone(),
                });
            }
        }
    }

    pub(in crate::emulated) fn note_leaks(&self, observer: &mut Observer) {
        // A program that has met a fault can free nothing.
        if !self.is_checked(observer) || self.fault.is_some() {
            return;
        }
        for entry in self
            .entries()
            .filter(|entry: &&Entry| entry.freed.is_none())
        {
            let message: String = format!(
                "{} is never freed: {} of {} memory",
                self.name_of(entry.bytes.start),
                counted(entry.len(), "byte"),
                entry.kind.name()
            );
            let cure: &str = "the driver frees it when the program ends, but in a loop it adds up";
            let note: Finding = Finding::new(FindingKind::Leak, message, cure);
            observer.keep([self.with_origin(note, entry.bytes.start)], None);
        }
    }

    /// What the host reads of its own memory cannot be seen, so this is only a suspicion.
    pub(in crate::emulated) fn note_short_copies(&self, observer: &mut Observer) {
        for entry in self
            .entries()
            .filter(|entry: &&Entry| entry.kind == Kind::Device)
        {
            if let Some(part) = &entry.outward
                && let Some(size) = entry.element_bytes_if_counted(part)
                // Reading one result from the start of a short array is usual.
                && entry.len() / size > 16
                && size > 2
            {
                let message: String = format!(
                    "only the first {} of the {} of {} are ever copied out",
                    entry.len() / size,
                    counted(entry.len(), "byte"),
                    self.name_of(entry.bytes.start)
                );
                let cure: String =
                    format!("if that is the number of elements, multiply it by their size, {size}");
                let mut note: Finding = Finding::new(FindingKind::ShortCopy, message, cure);
                note.host.push(part.call.label("copies them"));
                observer.keep([self.with_origin(note, entry.bytes.start)], None);
            }
        }
    }
}
