//! Keeping each mistake once for each pair of lines.

use rustc_hash::FxHashMap;

use super::step::Actor;
use crate::FindingKind::{BarrierDivergence, ListCut, Race, UninitializedRead};
use crate::finding::Line;
use crate::job::Job;
use crate::program::Pc;
use crate::{Element, Finding, FindingKind, Label, Location};

/// Nobody reads more, and a kernel could make millions.
const MAX_FINDINGS: usize = 100;

/// Of the mistakes on two lines, the cure for the gravest also mends the rest, so it stands for all.
pub type Gravity = u32;
/// The least of races.
pub const EQUAL_WRITES: Gravity = 0;

type Entry = (Finding, Gravity);

pub struct Report<'a> {
    job: &'a Job<'a>,
    entries: Vec<Entry>,
    by_lines: FxHashMap<(FindingKind, [Line; 2]), usize>,
    /// Saves comparing lines for a pair of instructions that has been seen before.
    by_instructions: FxHashMap<(FindingKind, [Pc; 2]), usize>,
    is_cut: bool,
}

impl<'a> Report<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self {
            job,
            entries: Vec::new(),
            by_lines: FxHashMap::default(),
            by_instructions: FxHashMap::default(),
            is_cut: false,
        }
    }

    /// `describe` is called only for a mistake that is new, or graver than before.
    pub fn add(
        &mut self,
        (kind, pcs): (FindingKind, [Pc; 2]),
        gravity: Gravity,
        describe: impl FnOnce() -> Finding,
    ) {
        let Some(index) = self.find(kind, pcs) else {
            if self.entries.len() < MAX_FINDINGS {
                self.by_lines
                    .insert((kind, self.lines(pcs)), self.entries.len());
                self.entries.push((describe(), gravity));
            } else {
                self.is_cut = true;
            }
            return;
        };
        let (finding, gravest): &mut Entry = &mut self.entries[index];
        let repeats: u64 = finding.repeats + 1;
        if gravity > *gravest {
            (*finding, *gravest) = (describe(), gravity);
        }
        finding.repeats = repeats;
    }

    /// Of what has been reported on these lines so far.
    pub fn gravity(&mut self, kind: FindingKind, pcs: [Pc; 2]) -> Option<Gravity> {
        self.find(kind, pcs)
            .map(|index: usize| self.entries[index].1)
    }

    fn find(&mut self, kind: FindingKind, pcs: [Pc; 2]) -> Option<usize> {
        if let Some(&index) = self.by_instructions.get(&(kind, pcs)) {
            return Some(index);
        }
        let index: usize = *self.by_lines.get(&(kind, self.lines(pcs)))?;
        if self.by_instructions.len() < MAX_FINDINGS * MAX_FINDINGS {
            self.by_instructions.insert((kind, pcs), index);
        }
        Some(index)
    }

    fn lines(&self, pcs: [Pc; 2]) -> [Line; 2] {
        let mut lines: [Line; 2] =
            pcs.map(|pc: Pc| self.job.program.origins[pc as usize].location.line());
        lines.sort();
        lines
    }

    /// Notes are among them.
    pub fn into_findings(self) -> Vec<Finding> {
        let all = || self.entries.iter();
        let is_news = |one: &&Entry| !all().any(|other: &Entry| explains(other, one));
        let cut: Finding = Finding::new(
            ListCut,
            format!("there are more than {MAX_FINDINGS} mistakes, and the list was cut there"),
            "mend these, and check again",
        );
        (all().filter(is_news).map(|entry: &Entry| entry.0.clone()))
            .chain(self.is_cut.then_some(cut))
            .collect()
    }
}

/// Some findings only follow from another on their line. A read that ran ahead of its write is a
/// race, a shuffle with a wrong mask is bound to give garbage, and threads that all add one to what
/// they have read write equal values.
fn explains((cause, cause_gravity): &Entry, (effect, gravity): &Entry) -> bool {
    let buffer = |one: &Finding| (one.element.as_ref()).map(|one: &Element| one.buffer.clone());
    let has_line = |label: &Label| label.location.is_on_line_of(&effect.labels[0].location);
    let can_follow: bool = match (cause.kind, effect.kind) {
        (Race | BarrierDivergence, UninitializedRead) => true,
        (Race, Race) => *gravity == EQUAL_WRITES && *cause_gravity > EQUAL_WRITES,
        _ => false,
    };
    can_follow && buffer(cause) == buffer(effect) && cause.labels.iter().any(has_line)
}

impl Actor {
    pub fn label(self, job: &Job, action: impl Into<String>) -> Label {
        job.label(self.block, self.thread, self.pc, action)
    }

    /// What a thing is called in the language of this actor's source.
    pub fn says<'w>(self, job: &Job, [rust, c]: [&'w str; 2]) -> &'w str {
        let location: &Location = &job.program.origins[self.pc as usize].location;
        if location.is_rust() { rust } else { c }
    }
}
