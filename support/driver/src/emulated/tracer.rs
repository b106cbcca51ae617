//! Choosing the one launch whose trace is kept.

use warpwise_emulator::trace::{Plan, Trace};

/// Tracing a checked launch copies all memory, so the search for a finding gives up after these.
const MOST_TRIED: u64 = 64;

pub struct Tracer {
    plan: Plan,
    launches: u64,
    has_finding: bool,
}

impl Tracer {
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            launches: 0,
            has_finding: false,
        }
    }

    /// Counts a launch that is about to run, and says what to record of it.
    pub(super) fn plan_next(&mut self, is_checked: bool) -> Option<Plan> {
        self.launches += 1;
        let is_wanted: bool = match self.plan.launch {
            Some(chosen) => chosen == self.launches,
            None if is_checked => !self.has_finding && self.launches <= MOST_TRIED,
            None => self.launches == 1,
        };
        is_wanted.then(|| self.plan.clone())
    }

    /// The trace of that launch, if it is to replace any earlier one.
    pub(super) fn judge(&mut self, trace: Trace) -> Option<Trace> {
        let launch: u64 = self.launches;
        self.has_finding = !trace.findings.is_empty();
        (self.has_finding || launch == self.plan.launch.unwrap_or(1))
            .then_some(Trace { launch, ..trace })
    }
}
