//! What has been seen of a program so far. It is whole at every moment, since the program may be
//! interrupted at any.

use warpwise_driver::internal::Observations;
use warpwise_emulator::trace::Trace;
use warpwise_emulator::{Finding, FindingKind, HostLabel, Label, Profile};

/// Of findings, and again of notes.
const MOST: usize = 100;

#[derive(Clone, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub notes: Vec<Finding>,
    pub profile: Option<Profile>,
    pub trace: Option<Trace>,
    pub launches: u64,
    /// What the program was stopped for: something that the emulator lacks.
    pub refusal: Option<Finding>,
    /// Calls whose results the program threw away, each with its error. It may yet ask for that.
    unseen: Vec<(u32, Finding)>,
}

impl Report {
    pub(crate) fn take(&mut self, seen: Observations) {
        (seen.findings.into_iter().chain(seen.notes))
            .for_each(|finding: Finding| self.add(finding));
        self.trace = seen.trace.or(self.trace.take());
        self.launches += seen.launches;
        if let Some(profile) = seen.profile {
            *self.profile.get_or_insert_default() += &profile;
        }
    }

    pub(crate) fn add(&mut self, finding: Finding) {
        let list: &mut Vec<Finding> = match finding.kind.is_note() {
            true => &mut self.notes,
            false => &mut self.findings,
        };
        let is_full: bool = list.len() >= MOST && finding.kind != FindingKind::ListCut;
        match list
            .iter_mut()
            .find(|earlier: &&mut Finding| is_same(earlier, &finding))
        {
            Some(earlier) if repeats_count(finding.kind) => earlier.repeats += 1 + finding.repeats,
            Some(_) => {}
            None if !is_full => list.push(finding),
            None if finding.kind.is_note() => {}
            None => self.add(Finding::new(
                FindingKind::ListCut,
                format!("only the first {MOST} mistakes are listed"),
                "mend these, and check again",
            )),
        }
    }

    pub(crate) fn add_unseen(&mut self, code: u32, finding: Finding) {
        match self
            .unseen
            .iter_mut()
            .find(|(_, earlier): &&mut (u32, Finding)| is_same(earlier, &finding))
        {
            Some((_, earlier)) => earlier.repeats += 1,
            None => self.unseen.push((code, finding)),
        }
    }

    /// The program has asked for its last error, and got this.
    pub(crate) fn note_seen(&mut self, code: u32) {
        self.unseen
            .retain(|(unseen, _): &(u32, Finding)| *unseen != code);
    }

    pub(crate) fn finished(mut self) -> Self {
        for (_, finding) in std::mem::take(&mut self.unseen) {
            self.add(finding);
        }
        self
    }
}

fn repeats_count(kind: FindingKind) -> bool {
    !matches!(kind, FindingKind::EmulatedTime | FindingKind::ListCut)
}

/// The same lines make the same mistake, whatever the element.
fn is_same(a: &Finding, b: &Finding) -> bool {
    let in_kernel = |(a, b): (&Label, &Label)| a.location == b.location;
    let on_host =
        |(a, b): (&HostLabel, &HostLabel)| (a.function, &a.source) == (b.function, &b.source);
    let has_same_lines = || {
        (a.labels.len(), a.host.len()) == (b.labels.len(), b.host.len())
            && a.labels.iter().zip(&b.labels).all(in_kernel)
            && a.host.iter().zip(&b.host).all(on_host)
    };
    a.kind == b.kind && (!repeats_count(a.kind) || has_same_lines())
}
