//! Keeping what the emulator saw.

use std::mem;

use warpwise_emulator::trace::Trace;
use warpwise_emulator::{Finding, Profile, Tools};

use super::Tracer;

/// What the emulator saw in one or more launches.
#[derive(Default)]
pub struct Observations {
    /// The checker's findings, and the fault that stopped a kernel, with or without the checker.
    pub findings: Vec<Finding>,
    /// What is only worth a remark.
    pub notes: Vec<Finding>,
    pub profile: Option<Profile>,
    /// Of one launch, if a trace was asked for.
    pub trace: Option<Trace>,
    pub launches: u64,
}

/// What the program has asked to be told about launches.
#[derive(Default)]
pub struct Observer {
    pub tools: Tools,
    pub tracer: Option<Tracer>,
    pub seen: Observations,
    /// Each kernel's name once, in the order of their first launches.
    pub launched: Vec<String>,
    pub progress: Option<Box<dyn Fn(u64, u64) + Sync>>,
    /// Where kernels' text goes instead of standard output.
    pub captured: Option<Vec<u8>>,
    /// Takes each observation at once, in place of `seen`.
    pub listener: Option<Box<dyn Fn(Observations)>>,
}

impl Observer {
    pub(super) fn keep(
        &mut self,
        all: impl IntoIterator<Item = Finding>,
        profile: Option<Profile>,
    ) {
        for finding in all {
            let list: &mut Vec<Finding> = match finding.kind.is_note() {
                true => &mut self.seen.notes,
                false => &mut self.seen.findings,
            };
            // A kernel that is launched again makes the same mistakes again.
            if !list.contains(&finding) {
                list.push(finding);
            }
        }
        if let Some(profile) = profile {
            *self.seen.profile.get_or_insert_default() += &profile;
        }
        if let Some(listener) = &self.listener {
            listener(mem::take(&mut self.seen));
        }
    }
}
