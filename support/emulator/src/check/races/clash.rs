//! Two accesses to one place that are not ordered as they should be, judged and put into words.

use super::order::Record;
use super::sites::Sites;
use super::{Party, Role, Touch};
use crate::FindingKind::{MissingFence, Race};
use crate::check::report::{EQUAL_WRITES, Gravity, Report};
use crate::check::step::{Actor, Step};
use crate::compute::Integer;
use crate::job::Job;
use crate::lanes::{LANES, has};
use crate::program::{Op, Origin, Pc};
use crate::registers::Source;
use crate::{Element, Finding, FindingKind, Space};

/// In Rust and in C.
type Cure = [&'static str; 2];

const WARP_CURE: Cure = [
    "put a block barrier (`sync_threads()`) between the two accesses: even a warp's lanes do not \
     run in step. A warp barrier (`sync_warp`) will do only if the two are always in one warp",
    "put a block barrier (`__syncthreads()`) between the two accesses: even a warp's lanes do not \
     run in step. A warp barrier (`__syncwarp`) will do only if the two are always in one warp",
];
const BLOCK_CURE: Cure = [
    "put a block barrier (`sync_threads()`) between the two accesses; a loop that refills a tile \
     needs one after the reads as well",
    "put a block barrier (`__syncthreads()`) between the two accesses; a loop that refills a tile \
     needs one after the reads as well",
];
const GRID_CURE: Cure = ["a barrier holds only its own block: do the second step in another \
    launch, or signal with a fence and an atomic"; 2];
const WRITES_CURE: Cure =
    ["give each thread a cell of its own, or update the shared one with an atomic"; 2];
const EQUAL_CURE: Cure = [
    "let one thread write it, or make it an atomic store, such as `AtomicU32::store(value, Relaxed)`",
    "let one thread write it, or make it an atomic store, such as `atomicExch(&cell, value)`",
];
const SCOPE_CURE: Cure = [
    "use an atomic for the whole device where blocks share a cell",
    "use an atomic for the whole device, without `_block`, where blocks share a cell",
];
const STALE_CURE: Cure = [
    "do not write memory that the same launch also gets as a `&` reference or as a texture",
    "read it with a plain load: `__ldg`, `const __restrict__` and textures are for memory that \
     the launch never writes",
];
const FENCE_CURE: Cure = [
    "textbook code does this, and it mostly works; to be sure, read the signal with `Acquire`",
    "textbook code does this, and it mostly works; to be sure, call `__threadfence()` after \
     reading the signal",
];

pub struct Clash<'c> {
    /// The later access.
    pub step: &'c Step<'c>,
    pub touch: &'c Touch<'c>,
    pub sites: &'c Sites,
    /// The later, then the earlier.
    pub parties: [Party; 2],
}

impl Clash<'_> {
    pub fn report_race(&self, report: &mut Report) {
        let [(later, role), (earlier, rival)] = self.parties;
        let distance: u32 = earlier.distance(later);
        let are_writes: bool = matches!(
            (role, rival),
            (Role::Write, Role::Write) | (Role::Rewrite, Role::Rewrite)
        );
        let are_equal: bool = (role, rival) == (Role::Write, Role::Write) && self.writes_the_same();
        if self.is_narrow_atomic_beside_neighbour() || are_equal && self.is_toolkits_broadcast() {
            return;
        }
        // Threads that all add one to what they have read write equal values too.
        let pcs: [Pc; 2] = self
            .parties
            .map(|party: Party| self.sites.resolve(party.0.site)[1]);
        let are_equal: bool = are_equal && report.gravity(Race, pcs) <= Some(EQUAL_WRITES);
        let (who, cure): (&str, Cure) = match distance {
            1 => ("two lanes of one warp", WARP_CURE),
            2 => ("two threads of one block", BLOCK_CURE),
            _ => ("threads of two blocks", GRID_CURE),
        };
        let (gravity, what, but, cure): (Gravity, &str, &str, Cure) = match () {
            _ if are_equal => (
                EQUAL_WRITES,
                "write",
                "; the values are equal, but it is still a race",
                EQUAL_CURE,
            ),
            _ if are_writes => (4 + distance, "write", "", WRITES_CURE),
            _ if role.agrees_in_block(rival) => (
                distance,
                "use",
                "; one is atomic only within its block",
                SCOPE_CURE,
            ),
            _ => (distance, "use", "", cure),
        };
        self.add(report, (Race, gravity), cure, |place: String| {
            format!("{who} {what} {place}, and nothing orders them{but}")
        });
    }

    pub fn report_stale(&self, report: &mut Report) {
        self.add(report, (Race, Gravity::MAX), STALE_CURE, |place: String| {
            format!("this launch writes {place}, and then reads it through the read-only cache, which may hold the old value")
        });
    }

    pub fn report_missing_fence(&self, report: &mut Report) {
        if !self.is_narrow_atomic_beside_neighbour() {
            self.add(report, (MissingFence, 0), FENCE_CURE, |place: String| {
                format!(
                    "only a signal orders two uses of {place}, and no fence follows its reading"
                )
            });
        }
    }

    fn add(
        &self,
        report: &mut Report,
        (kind, gravity): (FindingKind, Gravity),
        cure: Cure,
        message: impl FnOnce(String) -> String,
    ) {
        let job: &Job = self.step.job;
        let actors: [Actor; 2] = self.parties.map(|(record, _): Party| Actor {
            block: record.block(),
            thread: record.thread(),
            pc: self.sites.resolve(record.site)[1],
        });
        report.add((kind, actors.map(|actor: Actor| actor.pc)), gravity, || {
            let bytes: u32 = job.element_bytes(self.step.pc, self.touch.footprint.bytes);
            let element: Element = self.touch.buffer.element(self.address(), bytes);
            let message: String =
                message(format!("`{element}` in {} memory", element.space.name()));
            let mut finding: Finding = Finding::new(kind, message, actors[0].says(job, cure));
            for (actor, op) in actors.into_iter().zip(self.ops()) {
                let verb: &str = op.access_kind().verb();
                finding
                    .labels
                    .push(actor.label(job, format!("{verb} `{element}`")));
            }
            Finding {
                element: Some(element),
                ..finding
            }
        });
    }

    fn ops(&self) -> [&Op; 2] {
        let pcs: [Pc; 2] = self
            .parties
            .map(|party: Party| self.sites.resolve(party.0.site)[0]);
        pcs.map(|pc: Pc| &self.step.job.program.code[pc as usize].op)
    }

    fn address(&self) -> u64 {
        self.touch.footprint.addresses[lane_of(self.parties[0].0)]
    }

    /// Whether the two are lanes of this very store.
    fn are_simultaneous(&self) -> bool {
        let [(later, _), (earlier, _)] = self.parties;
        earlier.distance(later) == 1
            && earlier.site == later.site
            && has(self.touch.footprint.lanes, lane_of(earlier))
            && self.touch.footprint.addresses[lane_of(earlier)] == self.address()
    }

    fn writes_the_same(&self) -> bool {
        let Op::Store(access, values) = self.step.op() else {
            return false;
        };
        let [later, earlier]: [usize; 2] = self.parties.map(|party: Party| lane_of(party.0));
        let (bytes, offset): (u32, u64) =
            (access.ty.bytes(), self.address() - self.touch.buffer.base());
        (0..).zip(values).all(|(position, &value): (u32, &Source)| {
            let old: u64 = match self.are_simultaneous() {
                true => self.step.registers.read(value)[earlier],
                false => (self.touch.buffer).load(offset + u64::from(position * bytes), bytes),
            };
            (old ^ self.step.registers.read(value)[later]) & Integer::of(access.ty).mask() == 0
        })
    }

    /// Cooperative groups have a whole warp store one value in shared memory, which CUDA defines.
    /// Without source lines, there is no telling whose code it is.
    fn is_toolkits_broadcast(&self) -> bool {
        let origin: &Origin = self.step.origin();
        self.are_simultaneous()
            && self.touch.buffer.space == Space::Shared
            && (origin.is_from_toolkit || origin.location.source.is_none())
    }

    /// An atomic on a byte or two is made of one on the word around them, which changes no others.
    fn is_narrow_atomic_beside_neighbour(&self) -> bool {
        let is_narrow = |op: &Op| op.access().is_some_and(|access| access.ty.bytes() < 4);
        let [one, other]: [&Op; 2] = self.ops();
        one.may_be_widened() && is_narrow(other) || other.may_be_widened() && is_narrow(one)
    }
}

fn lane_of(record: Record) -> usize {
    record.thread() as usize % LANES
}
