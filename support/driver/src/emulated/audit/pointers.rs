//! Saying what a misused pointer was, and where it came from.

use warpwise_emulator::{Element, Finding, FindingKind};
use warpwise_words::counted;

use super::guards::Verdict;
use super::ledger::{Entry, Part};
use crate::emulated::memory::is_on_device;
use crate::emulated::pinned::Pinned;
use crate::emulated::{Context, Emulator, Kind};
use crate::host::{Call, PAGE};

impl Context {
    pub(in crate::emulated) fn name_of(&self, address: u64) -> String {
        let entry: Option<&Entry> = self.entry(address);
        let variable: Option<&str> = entry.and_then(|entry: &Entry| entry.made.variable.as_deref());
        let mirror: Option<u64> = self
            .pinned_around(address)
            .and_then(|(_, pinned): (u64, &Pinned)| pinned.mirror);
        match variable.or(self.device.name_of(mirror.unwrap_or(address))) {
            Some(name) => format!("`{name}`"),
            None => "a buffer".to_owned(),
        }
    }

    pub(in crate::emulated) fn with_origin(&self, mut finding: Finding, address: u64) -> Finding {
        if let Some(entry) = self.entry(address) {
            let action: String = format!("allocates {}", counted(entry.len(), "byte"));
            finding.host.push(entry.made.label(action));
        }
        finding
    }

    /// If the memory at `address` has been freed. `fate` continues a sentence that starts with its name.
    pub(in crate::emulated) fn freed_before(&self, address: u64, fate: &str) -> Option<Finding> {
        let freed: &Call = self.entry(address)?.freed.as_ref()?;
        let mut finding: Finding = Finding::new(
            FindingKind::UseAfterFree,
            format!("{} {fate}", self.name_of(address)),
            "free memory once, after its last use",
        );
        finding.host.push(freed.label("frees it"));
        Some(finding)
    }

    /// Adds the host's part to what a kernel's launch found.
    pub(in crate::emulated) fn explain(&self, mut finding: Finding, launch: &Call) -> Finding {
        if self.audit.is_none() {
            return finding;
        }
        finding.host.push(launch.label("launches the kernel"));
        let cause: Option<Finding> = match (finding.kind, &finding.element, finding.stray) {
            (FindingKind::UninitializedRead, Some(element), _) => {
                self.short_copy(&finding, element)
            }
            (_, _, Some(address)) => self.stray(address, finding.element.is_some()),
            _ => None,
        };
        let Some(cause) = cause else {
            return finding;
        };
        if cause.kind != finding.kind {
            finding.element = None;
        }
        finding.host.extend(cause.host);
        Finding {
            kind: cause.kind,
            message: cause.message,
            cure: cause.cure,
            ..finding
        }
    }

    fn short_copy(&self, finding: &Finding, element: &Element) -> Option<Finding> {
        let entry: &Entry = self.entry(element.address)?;
        let part: &Part = entry.inward.as_ref().filter(|part: &&Part| {
            part.bytes.end < element.address + u64::from(element.element_bytes)
        })?;
        let cure: String = match entry.element_bytes_if_counted(part) {
            Some(size) => format!(
                "this size is in bytes: multiply the number of elements by their size, {size}"
            ),
            None => "give the host's call a size, in bytes, that covers all that the kernel reads"
                .to_owned(),
        };
        let written: u64 = part.bytes.end - part.bytes.start;
        let action: String = format!(
            "writes only {written} of its {}",
            counted(entry.len(), "byte")
        );
        let mut cause: Finding = Finding::new(finding.kind, &finding.message, cure);
        cause.host.push(part.call.label(action));
        Some(cause)
    }

    /// A kernel has gone to `address`, which is in no buffer.
    fn stray(&self, address: u64, is_near_a_buffer: bool) -> Option<Finding> {
        let is_on_host = || !is_on_device(address) && self.host.read(address, 1).is_ok();
        match self.freed_before(address, "is used by a kernel after it was freed") {
            Some(finding) => Some(finding),
            None if self.kind_of(address) == Kind::Pinned => Some(Finding::new(
                FindingKind::WrongPointer,
                "a kernel has found a pointer to pinned memory that is not mapped",
                "allocate it as mapped; the emulator maps other pinned memory only when it is an argument",
            )),
            None if !is_near_a_buffer && is_on_host() => Some(Finding::new(
                FindingKind::WrongPointer,
                "a kernel is given a pointer to the host's memory",
                "copy the data to device memory and pass that pointer, or allocate it as managed",
            )),
            None => None,
        }
    }
}

impl Emulator {
    /// The host has trapped at `address`; `self.call` says where.
    pub fn host_touches(&mut self, address: u64, writes: bool) -> Verdict {
        let Some(context) = &mut self.primaries[0].context else {
            return Verdict::Crash;
        };
        // An allocation has whole pages.
        if !matches!(
            context.kind_of(address / PAGE * PAGE),
            Kind::Managed | Kind::Pinned
        ) {
            return Verdict::Crash;
        }
        match context.let_host_touch(address, writes, &self.call) {
            None if context.may_step() => Verdict::Step,
            race => {
                self.observer.keep(race, None);
                Verdict::GoOn
            }
        }
    }

    pub fn host_has_stepped(&mut self) {
        self.primaries[0]
            .context
            .iter_mut()
            .for_each(Context::renew_guards);
    }

    /// The host has crashed on one of these `pointers`. A processor does not say on which if it is
    /// as wild as the device's are, so they may be all its registers.
    pub fn explain_crash(&self, pointers: &[u64]) -> Option<Finding> {
        let context: &Context = self.primaries[0].context.as_ref()?;
        let mut finding: Finding =
            pointers
                .iter()
                .find_map(|&address: &u64| {
                    match context.entry(address)?.kind {
                Kind::Device => Some(context.with_origin(
                    Finding::new(
                        FindingKind::WrongPointer,
                        format!(
                            "the host follows a pointer into {}, which is in the device's memory",
                            context.name_of(address)
                        ),
                        "copy the data to the host first, or allocate it as managed",
                    ),
                    address,
                )),
                _ => context.freed_before(address, "is used by the host after it was freed"),
            }
                })?;
        finding.host.insert(0, self.call.label("crashes"));
        Some(finding)
    }
}
