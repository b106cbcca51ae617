//! The checker. It goes by what orders two accesses, not by what happened to come of them.
//!
//! `shadow` remembers who last touched each word, `order` knows what happens before what, and
//! `report` puts the mistakes into words.

mod knowledge;
mod order;
mod report;
mod role;
mod shadow;

use rustc_hash::FxHashMap;

use crate::job::{Job, Run, over_budget};
use crate::lanes::{self, Mask};
use crate::memory::{Buffer, Footprint};
use crate::program::{Order, Pc, Scope};
use crate::{Finding, Space};
use knowledge::{Knowledge, Library};
use order::{BlockOrder, Record};
use report::Report;
use shadow::Shadow;

pub use role::Role;

/// Up to this size, asking about a whole buffer is quicker than asking about 32 lanes.
const SMALL_BUFFER_BYTES: u64 = 2048;

/// One warp's access to one buffer.
pub struct Touch<'t> {
    pub pc: Pc,
    pub warp: usize,
    pub buffer: &'t Buffer,
    pub footprint: &'t Footprint,
    pub role: Role,
    pub order: Order,
}

pub struct Checker<'a> {
    job: &'a Job<'a>,
    running: BlockState,
    /// The other blocks that have started and not finished.
    parked: FxHashMap<u64, BlockState>,
    /// By the buffer's address.
    global: FxHashMap<u64, Shadow>,
    /// What a thread learns by reading an address atomically.
    published: FxHashMap<u64, Knowledge>,
    library: Library,
    shadow_bytes: u64,
    report: Report<'a>,
}

#[derive(Default)]
struct BlockState {
    order: BlockOrder,
    shared: FxHashMap<u64, Shadow>,
    /// What only this block can learn: it lies in shared memory, or was fenced for the block alone.
    published: FxHashMap<u64, Knowledge>,
}

impl<'a> Checker<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self {
            job,
            running: BlockState::default(),
            parked: FxHashMap::default(),
            global: FxHashMap::default(),
            published: FxHashMap::default(),
            library: Library::default(),
            shadow_bytes: 0,
            report: Report::new(job),
        }
    }

    pub fn resume_block(&mut self, number: u64) {
        let new = || BlockState {
            order: BlockOrder::new(number, self.job.threads),
            ..BlockState::default()
        };
        self.running = self.parked.remove(&number).unwrap_or_else(new);
    }

    pub fn park_block(&mut self) {
        self.parked
            .insert(self.running.order.block, std::mem::take(&mut self.running));
    }

    pub fn end_block(&mut self) {
        self.shadow_bytes -= self.running.shared.values().map(Shadow::bytes).sum::<u64>();
        self.running = BlockState::default();
    }

    /// Called before the access takes effect.
    pub fn touch(&mut self, touch: &Touch) -> Run {
        if matches!(touch.buffer.space, Space::Const | Space::Param) {
            return Ok(());
        }
        if touch.role.reads() && touch.buffer.tracks_writes() {
            self.check_written(touch);
        }
        // A volatile store is taken for a signal only after a fence. Without one it is a plain
        // store, as in a reduction that trusts a warp to run in step.
        let first_thread = thread(touch.warp, lanes::first(touch.footprint.lanes));
        let is_plain =
            touch.order == Order::Volatile && !self.running.order.has_released(first_thread);
        let role = if is_plain && touch.role == Role::AtomicWrite {
            Role::Write
        } else {
            touch.role
        };

        if let Order::Release(scope) = touch.order {
            self.fence(touch.warp, touch.footprint.lanes, scope);
        }
        if role.is_atomic() {
            self.synchronise(touch, role);
        }
        let BlockState {
            order,
            shared,
            published: in_block,
        } = &mut self.running;
        let shadows = if touch.buffer.space == Space::Shared {
            shared
        } else {
            &mut self.global
        };
        let shadow = shadows.entry(touch.buffer.base()).or_default();
        self.shadow_bytes -= shadow.bytes();
        let budget = self.job.device.budgets.checker_bytes;
        let room = budget.saturating_sub(self.shadow_bytes);
        shadow.touch(touch, role, order, room, |earlier, later, address| {
            // The atomic that carries a signal comes after its fence, yet whoever has the signal
            // is past that atomic too.
            let is_signal = earlier.1.is_atomic()
                && [&self.published, in_block]
                    .iter()
                    .any(|map| map.contains_key(&address));
            if !(is_signal && order.has_heard_from(earlier.0, later.0)) {
                self.report.race(touch, address, earlier, later);
            }
        });
        self.shadow_bytes += shadow.bytes();
        let published = (self.published.len() + self.running.published.len()) as u64;
        if self.shadow_bytes + self.library.bytes() + 32 * published <= budget {
            return Ok(());
        }
        let message = format!("checking this launch needs more than {budget} bytes");
        Err(over_budget(message, "check a smaller size", "checker_bytes").into())
    }

    /// A read counts as uninitialised if none of its bytes was written, so padding is no mistake.
    fn check_written(&mut self, touch: &Touch) {
        let Touch {
            buffer, footprint, ..
        } = touch;
        let small_whole = (buffer.bytes() <= SMALL_BUFFER_BYTES).then(|| 0..buffer.bytes());
        if footprint
            .span(buffer)
            .or(small_whole)
            .is_some_and(|span| buffer.is_all_written(span))
        {
            return;
        }
        for lane in lanes::each(footprint.lanes) {
            let offset = footprint.addresses[lane] - buffer.base();
            if !buffer.is_any_written(offset..offset + u64::from(footprint.bytes)) {
                let reader = self
                    .running
                    .order
                    .record(thread(touch.warp, lane), touch.pc);
                self.report
                    .uninitialized_read(touch, footprint.addresses[lane], reader);
            }
        }
    }

    /// An atomic read learns what was published at its address. An atomic write publishes there
    /// what its thread has fenced.
    fn synchronise(&mut self, touch: &Touch, role: Role) {
        let BlockState {
            order,
            published: in_block,
            ..
        } = &mut self.running;
        if self.published.is_empty() && in_block.is_empty() && !order.has_fenced() {
            return;
        }
        let is_shared = touch.buffer.space == Space::Shared;
        for lane in lanes::each(touch.footprint.lanes) {
            let (thread, address) = (thread(touch.warp, lane), touch.footprint.addresses[lane]);
            if role.reads() {
                for news in [&self.published, in_block]
                    .into_iter()
                    .flat_map(|map| map.get(&address))
                {
                    order.learn(thread, news, &mut self.library);
                }
            }
            if role == Role::AtomicRead {
                continue;
            }
            for (scope, news) in order.take_news(thread, address, &mut self.library) {
                let map = if is_shared || scope == Scope::Block {
                    &mut *in_block
                } else {
                    &mut self.published
                };
                map.entry(address)
                    .or_default()
                    .merge(&news, &mut self.library);
            }
        }
    }

    pub fn fence(&mut self, warp: usize, lanes: Mask, scope: Scope) {
        self.running
            .order
            .fence(warp, lanes, scope, &mut self.library);
    }

    /// `lanes` have waited for each other. `is_whole` if they are all that the warp has left.
    pub fn warp_barrier(&mut self, warp: usize, lanes: Mask, is_whole: bool) {
        self.running
            .order
            .warp_barrier(warp, lanes, is_whole, &mut self.library);
    }

    /// `warps`, a bit each, have waited for each other. `is_whole` if they are all that are left.
    pub fn block_barrier(&mut self, warps: Mask, is_whole: bool) {
        self.running
            .order
            .block_barrier(warps, is_whole, &mut self.library);
    }

    /// `waiters` are a thread and an instruction for each path at a barrier of the whole block.
    pub fn compare_barriers(&mut self, waiters: impl Iterator<Item = (u32, Pc)>) {
        let mut records = waiters.map(|(thread, pc)| self.running.order.record(thread, pc));
        if let Some(first) = records.next()
            && let Some(other) = records.find(|other| other.pc != first.pc)
        {
            self.report.barrier_divergence(first, other);
        }
    }

    /// `malloc` has handed out these bytes of the heap afresh.
    pub fn forget(&mut self, heap: u64, address: u64, bytes: u64) {
        if let Some(shadow) = self.global.get_mut(&heap) {
            shadow.forget(address - heap..address - heap + bytes);
        }
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.report.into_findings()
    }
}

/// An earlier or a later access in a race.
type Party = (Record, Role);

/// A lane's number within its block.
fn thread(warp: usize, lane: usize) -> u32 {
    (warp * lanes::LANES + lane) as u32
}
