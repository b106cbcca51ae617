//! Putting mistakes into words, once for each pair of lines.

use rustc_hash::FxHashMap;

use super::order::Record;
use super::{Party, Role, Touch};
use crate::FindingKind::{BarrierDivergence, Race, UninitializedRead};
use crate::job::Job;
use crate::program::Pc;
use crate::{AccessKind, Finding, FindingKind, Label, Location, Space};

/// Nobody reads more, and a kernel could make millions.
const MAX_FINDINGS: usize = 100;

const WARP_CURE: &str = "lanes do not run in step: put a warp barrier (`__syncwarp`) between the \
    two accesses, or use a shuffle";
const BLOCK_CURE: &str = "put a block barrier (`__syncthreads`, `sync_threads`) between the two \
    accesses; a loop that refills a tile needs one after the reads as well";
const GRID_CURE: &str = "a barrier holds only its own block: do the second step in another \
    launch, or signal with a fence and an atomic";
const WRITES_CURE: &str = "give each thread a cell of its own, or update the shared one with an \
    atomic";
const SHARED_GARBAGE_CURE: &str = "shared memory starts as garbage in every block: write each \
    cell that is read, a zero where there is no data";
const GLOBAL_GARBAGE_CURE: &str = "new device memory is not zero: clear the buffer or copy into \
    it before the launch";
const DIVERGENCE_CURE: &str = "move the barrier out of the `if`, and let every thread go round a \
    loop with a barrier equally often";

pub struct Report<'a> {
    job: &'a Job<'a>,
    entries: Vec<Entry>,
    /// Saves comparing lines for a pair of instructions that has been seen before.
    by_instructions: FxHashMap<(FindingKind, Pc, Pc), usize>,
}

struct Entry {
    finding: Finding,
    gravity: Gravity,
}

/// Whether both accesses write, and how far apart their threads are. The cure for the gravest race
/// on two lines also mends the rest, so that one stands for all.
type Gravity = (bool, u32);

impl<'a> Report<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self {
            job,
            entries: Vec::new(),
            by_instructions: FxHashMap::default(),
        }
    }

    pub fn race(&mut self, touch: &Touch, address: u64, earlier: Party, later: Party) {
        let job = self.job;
        let is_between_writes = (earlier.1, later.1) == (Role::Write, Role::Write);
        let distance = earlier.0.distance(later.0);
        self.add(
            Race,
            [later.0.pc, earlier.0.pc],
            (is_between_writes, distance),
            || {
                let element = touch.buffer.element(
                    address,
                    job.element_bytes(later.0.pc, touch.footprint.bytes),
                );
                let (who, cure) = match distance {
                    1 => ("two lanes of one warp", WARP_CURE),
                    2 => ("two threads of one block", BLOCK_CURE),
                    _ => ("threads of two blocks", GRID_CURE),
                };
                let (what, cure) = if is_between_writes {
                    ("write", WRITES_CURE)
                } else {
                    ("use", cure)
                };
                let message = format!(
                    "{who} {what} `{element}` in {} memory, and nothing orders them",
                    element.space.name()
                );
                let labels = [later, earlier].map(|(record, role)| {
                    label(job, record, format!("{} `{element}`", verb(role)))
                });
                Finding {
                    labels: labels.into(),
                    element: Some(element),
                    ..Finding::new(Race, message, cure)
                }
            },
        );
    }

    pub fn uninitialized_read(&mut self, touch: &Touch, address: u64, reader: Record) {
        let job = self.job;
        self.add(
            UninitializedRead,
            [reader.pc; 2],
            Gravity::default(),
            || {
                let element = touch
                    .buffer
                    .element(address, job.element_bytes(reader.pc, touch.footprint.bytes));
                let cure = match element.space {
                    Space::Shared => SHARED_GARBAGE_CURE,
                    _ => GLOBAL_GARBAGE_CURE,
                };
                let message = format!(
                    "nothing has written `{element}` in {} memory",
                    element.space.name()
                );
                let label = label(job, reader, format!("{} `{element}`", verb(touch.role)));
                Finding {
                    element: Some(element),
                    ..Finding::new(UninitializedRead, message, cure).with(label)
                }
            },
        );
    }

    pub fn barrier_divergence(&mut self, one: Record, other: Record) {
        let job = self.job;
        self.add(
            BarrierDivergence,
            [one.pc, other.pc],
            Gravity::default(),
            || {
                Finding::new(
                    BarrierDivergence,
                    "threads of one block wait at different barriers",
                    DIVERGENCE_CURE,
                )
                .with(label(job, one, "waits".into()))
                .with(label(job, other, "waits".into()))
            },
        );
    }

    fn add(
        &mut self,
        kind: FindingKind,
        pcs: [Pc; 2],
        gravity: Gravity,
        describe: impl FnOnce() -> Finding,
    ) {
        let key = (kind, pcs[0], pcs[1]);
        let known = self.by_instructions.get(&key).copied();
        let Some(index) = known.or_else(|| self.find_by_lines(kind, pcs)) else {
            if self.entries.len() < MAX_FINDINGS {
                self.entries.push(Entry {
                    finding: describe(),
                    gravity,
                });
            }
            return;
        };
        if known.is_none() && self.by_instructions.len() < MAX_FINDINGS * MAX_FINDINGS {
            self.by_instructions.insert(key, index);
        }
        let entry = &mut self.entries[index];
        entry.finding.repeats += 1;
        if gravity > entry.gravity {
            *entry = Entry {
                finding: Finding {
                    repeats: entry.finding.repeats,
                    ..describe()
                },
                gravity,
            };
        }
    }

    fn find_by_lines(&self, kind: FindingKind, pcs: [Pc; 2]) -> Option<usize> {
        let [a, b] = pcs.map(|pc| &self.job.program.origins[pc as usize].location);
        self.entries.iter().position(|Entry { finding, .. }| {
            let (first, last) = (
                &finding.labels[0].location,
                &finding.labels[finding.labels.len() - 1].location,
            );
            let are_on = |a, b| is_same_line(first, a) && is_same_line(last, b);
            finding.kind == kind && (are_on(a, b) || are_on(b, a))
        })
    }

    /// A read that merely ran ahead of its write is a race, and is not reported twice.
    pub fn into_findings(self) -> Vec<Finding> {
        let findings: Vec<Finding> = self
            .entries
            .into_iter()
            .map(|entry| entry.finding)
            .collect();
        let races = || findings.iter().filter(|finding| finding.kind == Race);
        let ran_ahead = |read: &Finding| {
            let buffer = |finding: &Finding| {
                finding
                    .element
                    .as_ref()
                    .map(|element| element.buffer.clone())
            };
            let has_line = |label: &Label| is_same_line(&label.location, &read.labels[0].location);
            races().any(|race| buffer(race) == buffer(read) && race.labels.iter().any(has_line))
        };
        findings
            .iter()
            .filter(|f| f.kind != UninitializedRead || !ran_ahead(f))
            .cloned()
            .collect()
    }
}

fn is_same_line(a: &Location, b: &Location) -> bool {
    match (&a.source, &b.source) {
        (Some(a), Some(b)) => a.line == b.line && a.file == b.file,
        _ => a.ptx_line == b.ptx_line,
    }
}

fn label(job: &Job, record: Record, action: String) -> Label {
    job.label(record.block(), record.thread(), record.pc, action)
}

fn verb(role: Role) -> &'static str {
    match role {
        Role::Read | Role::AtomicRead => AccessKind::Load.verb(),
        Role::Write | Role::AtomicWrite => AccessKind::Store.verb(),
        Role::Update | Role::Swap => AccessKind::Atomic.verb(),
    }
}
