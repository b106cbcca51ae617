//! Accesses that nothing orders.
//!
//! `shadow` remembers who last touched each word, `order` knows what happens before what, and
//! `clash` judges two accesses that have met.

mod clash;
mod knowledge;
mod order;
mod role;
mod shadow;
mod sites;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::report::Report;
use super::step::{Step, thread};
use crate::Space;
use crate::job::Job;
use crate::lanes::{self, Mask, Row};
use crate::memory::{Buffer, Footprint};
use crate::program::{Access, Op, Order, Scope};
use clash::Clash;
use knowledge::{Knowledge, Library};
use order::{BlockOrder, Record};
use role::Role;
use shadow::Shadow;
use sites::{Site, Sites};

/// What a thread learns by reading a word atomically. A narrow atomic may be read as its word.
type Published = FxHashMap<u64, Knowledge>;

/// An earlier or a later access in a race.
type Party = (Record, Role);

/// One warp's access to one buffer.
struct Touch<'t> {
    site: Site,
    warp: usize,
    buffer: &'t Buffer,
    footprint: &'t Footprint,
    role: Role,
}

#[derive(Default)]
pub struct Races {
    /// By the buffer's address.
    global: FxHashMap<u64, Shadow>,
    published: Published,
    library: Library,
    sites: Sites,
    shadow_bytes: u64,
}

#[derive(Default)]
pub struct BlockRaces {
    order: BlockOrder,
    shared: FxHashMap<u64, Shadow>,
    /// What only this block can learn: it lies in shared memory, or was fenced for the block alone.
    published: Published,
    /// For each warp, the address of each lane's latest volatile load.
    polled: FxHashMap<usize, Row>,
}

impl BlockRaces {
    pub fn new(job: &Job, number: u64) -> Self {
        Self {
            order: BlockOrder::new(number, job.blocks, job.threads),
            ..Self::default()
        }
    }

    /// A volatile store is taken for a signal only after a fence. Without one it is a plain store,
    /// as in a reduction that trusts a warp to run in step.
    fn role(&mut self, step: &Step, buffer: &Buffer, footprint: &Footprint) -> Role {
        let role: Role = Role::of(step.op(), buffer.space);
        if step
            .op()
            .access()
            .is_none_or(|access: &Access| access.order != Order::Volatile)
        {
            return role;
        }
        let polled: &mut Row = self.polled.entry(step.warp).or_default();
        let lane: usize = lanes::first(footprint.lanes);
        if role == Role::AtomicRead {
            polled.assign(&footprint.addresses, footprint.lanes);
            role
        } else if !self.order.has_released(thread(step.warp, lane)) {
            Role::Write
        } else if polled[lane] == footprint.addresses[lane] {
            Role::Rewrite
        } else {
            role
        }
    }
}

impl Races {
    pub fn bytes(&self, block: &BlockRaces) -> u64 {
        let published: usize = self.published.len() + block.published.len();
        self.shadow_bytes + self.library.bytes() + 32 * published as u64
    }

    pub fn end_block(&mut self, block: &BlockRaces) {
        self.shadow_bytes -= block.shared.values().map(Shadow::bytes).sum::<u64>();
    }

    /// Called before the access takes effect.
    pub fn touch(
        &mut self,
        block: &mut BlockRaces,
        step: &Step,
        buffer: &Buffer,
        footprint: &Footprint,
        report: &mut Report,
    ) {
        let touch: Touch = Touch {
            site: self.sites.of(step),
            warp: step.warp,
            buffer,
            footprint,
            role: block.role(step, buffer, footprint),
        };
        let access: Option<&Access> = step.op().access();
        if let Some(&Access {
            order: Order::Release(scope),
            ..
        }) = access
        {
            self.fence(block, step.warp, footprint.lanes, scope);
        }
        if touch.role.is_atomic() && access.is_some_and(|access: &Access| !access.is_guess) {
            self.synchronise(block, step.op(), &touch);
        }

        let shadows: &mut FxHashMap<u64, Shadow> = match buffer.space {
            Space::Shared => &mut block.shared,
            _ => &mut self.global,
        };
        let shadow: &mut Shadow = shadows.entry(buffer.base()).or_default();
        let clash = |earlier: Party, later: Party| Clash {
            step,
            touch: &touch,
            sites: &self.sites,
            parties: [later, earlier],
        };
        if access.is_none_or(|access: &Access| access.is_read_only) {
            for (lane, write) in shadow.writes_under(&touch) {
                let read: Record = block.order.record(thread(step.warp, lane), touch.site);
                clash(write, (read, touch.role)).report_stale(report);
            }
        }
        self.shadow_bytes -= shadow.bytes();
        let room: u64 = (step.job.device.budgets.checker_bytes).saturating_sub(self.shadow_bytes);
        shadow.touch(
            &touch,
            &block.order,
            room,
            |earlier: Party, later: Party, address: u64| {
                // The atomic that carries a signal comes after its fence, yet whoever has the signal
                // is past that atomic too.
                let is_signal: bool = earlier.1.is_atomic()
                    && [&self.published, &block.published]
                        .iter()
                        .any(|map: &&Published| map.contains_key(&(address / 4)));
                if is_signal && block.order.has_heard_from(earlier.0, later.0) {
                    return;
                }
                match block.order.precedes(earlier.0, later.0) {
                    true => clash(earlier, later).report_missing_fence(report),
                    false => clash(earlier, later).report_race(report),
                }
            },
        );
        self.shadow_bytes += shadow.bytes();
    }

    /// An atomic read learns what was published at its address, unless its result is thrown away.
    /// An atomic write publishes there what its thread has fenced.
    fn synchronise(&mut self, block: &mut BlockRaces, op: &Op, touch: &Touch) {
        if self.published.is_empty() && block.published.is_empty() && !block.order.has_fenced() {
            return;
        }
        let is_shared: bool = touch.buffer.space == Space::Shared;
        let learns: bool = op.results().next().is_some();
        for lane in lanes::each(touch.footprint.lanes) {
            let (thread, word): (u32, u64) = (
                thread(touch.warp, lane),
                touch.footprint.addresses[lane] / 4,
            );
            let maps: [&Published; 2] = [&self.published, &block.published];
            for news in maps
                .into_iter()
                .filter(|_| learns)
                .flat_map(|map| map.get(&word))
            {
                block.order.glimpse(thread, news, &mut self.library);
            }
            if op.access().is_some_and(|access: &Access| access.acquires) {
                block.order.acquire(thread, &mut self.library);
            }
            if touch.role == Role::AtomicRead {
                continue;
            }
            for (scope, news) in block.order.take_news(thread, word, &mut self.library) {
                let map: &mut Published = match is_shared || scope == Scope::Block {
                    true => &mut block.published,
                    false => &mut self.published,
                };
                map.entry(word).or_default().merge(&news, &mut self.library);
            }
        }
    }

    pub fn fence(&mut self, block: &mut BlockRaces, warp: usize, lanes: Mask, scope: Scope) {
        block.order.fence(warp, lanes, scope, &mut self.library);
    }

    /// `lanes` have waited for each other. `is_whole` if they are all that the warp has left.
    pub fn warp_barrier(
        &mut self,
        block: &mut BlockRaces,
        warp: usize,
        lanes: Mask,
        is_whole: bool,
    ) {
        (block.order).warp_barrier(warp, lanes, is_whole, &mut self.library);
    }

    /// `warps`, a bit each, have waited for each other. `is_whole` if they are all that are left.
    pub fn block_barrier(&mut self, block: &mut BlockRaces, warps: Mask, is_whole: bool) {
        (block.order).block_barrier(warps, is_whole, &mut self.library);
    }

    pub fn forget(&mut self, buffer: u64, offsets: Range<u64>) {
        if let Some(shadow) = self.global.get_mut(&buffer) {
            shadow.forget(offsets);
        }
    }
}
