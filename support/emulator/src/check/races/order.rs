//! What happens before what, as the threads of one block see it.
//!
//! A block's clock ticks at each barrier and fence, and every access is stamped with it. An access
//! precedes a thread's next one if it is the thread's own, if a barrier of the block or of the warp
//! came between them, or if the thread has learnt of it through a fence and an atomic.

use super::knowledge::{Knowledge, Library};
use super::sites::Site;
use crate::check::step::thread;
use crate::lanes::{self, ALL, LANES, Mask};
use crate::program::Scope;

/// A block's number is shifted by this to make room for its threads, its warps and itself.
const KEY_BITS: u32 = 11;
const FIRST_WARP_KEY: u64 = 1024;
const BLOCK_KEY: u64 = FIRST_WARP_KEY + 32;

/// One thread's access.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Record {
    key: u64,
    /// 0 in a record of nothing.
    time: u32,
    pub site: Site,
}

impl Record {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.time == 0
    }

    #[inline]
    pub fn block(self) -> u64 {
        self.key >> KEY_BITS
    }

    #[inline]
    pub fn thread(self) -> u32 {
        self.key as u32 % (1 << KEY_BITS)
    }

    /// The same access by a later lane of the warp.
    #[inline]
    pub fn by_lane(self, lane: usize) -> Self {
        Self {
            key: self.key + lane as u64,
            ..self
        }
    }

    /// 0 for the same thread, 1 within a warp, 2 within a block, 3 across blocks.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        let difference = self.key ^ other.key;
        [1, LANES as u64, 1 << KEY_BITS]
            .map(|step| u32::from(difference >= step))
            .iter()
            .sum()
    }

    /// The cheap part of [`BlockOrder::precedes`], given the time of the block's last barrier.
    #[inline]
    pub fn plainly_precedes(self, later: Self, last_barrier: u32) -> bool {
        self.key == later.key
            || self.is_empty()
            || self.block() == later.block() && self.time < last_barrier
    }
}

#[derive(Default)]
pub struct BlockOrder {
    block: u64,
    /// The bits above the grid's highest key. Left in, they would lengthen each path of a `Knowledge`.
    spare_bits: u32,
    pub last_barrier: u32,
    now: u32,
    warps: Vec<WarpOrder>,
    /// What all threads had by the last barrier.
    common: Messages,
    /// What each has got since. Empty until a fence or an atomic gives one anything.
    threads: Vec<Messages>,
}

#[derive(Clone, Default)]
struct WarpOrder {
    last_barrier: u32,
    /// When each lane last heard from each other through a barrier of only some lanes, if ever.
    heard: Vec<[u32; LANES]>,
}

#[derive(Clone, Default)]
struct Messages {
    /// The accesses that precede this thread's.
    known: Knowledge,
    /// Those that it has had a signal of, but will be sure of only after a fence of its own.
    glimpsed: Knowledge,
    /// The accesses that its atomic writes tell of, to its block and to all blocks.
    released: [Knowledge; 2],
    /// The word at which it has told of them already.
    told_at: Option<u64>,
}

type Part = fn(&Messages) -> &Knowledge;
const KNOWN: Part = |messages: &Messages| &messages.known;
const GLIMPSED: Part = |messages: &Messages| &messages.glimpsed;

impl Messages {
    fn merge(&mut self, other: &Self, library: &mut Library) {
        self.known.merge(&other.known, library);
        self.glimpsed.merge(&other.glimpsed, library);
        for (ours, theirs) in self.released.iter_mut().zip(&other.released) {
            ours.merge(theirs, library);
        }
    }

    fn has_released(&self) -> bool {
        self.released.iter().any(|released| !released.is_empty())
    }
}

impl BlockOrder {
    pub fn new(block: u64, blocks: u64, threads: u32) -> Self {
        let warps = vec![WarpOrder::default(); (threads as usize).div_ceil(LANES)];
        Self {
            block,
            spare_bits: blocks.leading_zeros().saturating_sub(KEY_BITS),
            now: 1,
            warps,
            ..Self::default()
        }
    }

    #[inline]
    pub fn record(&self, thread: u32, site: Site) -> Record {
        Record {
            key: self.key(thread.into()),
            time: self.now,
            site,
        }
    }

    /// Whether `earlier` is ordered before `later`, which is an access that this block makes now.
    /// A signal counts without a fence after it.
    #[inline(always)]
    pub fn precedes(&self, earlier: Record, later: Record) -> bool {
        self.surely_precedes(earlier, later)
            || self.has_glimpsed(later) && self.knows_beyond(earlier.time, earlier, later, GLIMPSED)
    }

    #[inline(always)]
    pub fn surely_precedes(&self, earlier: Record, later: Record) -> bool {
        self.precedes_by_barrier(earlier, later)
            || self.has_fenced() && self.knows_beyond(earlier.time, earlier, later, KNOWN)
    }

    /// All there is to it until a thread has fenced.
    #[inline(always)]
    pub fn precedes_by_barrier(&self, earlier: Record, later: Record) -> bool {
        earlier.plainly_precedes(later, self.last_barrier)
            || earlier.distance(later) == 1 && self.precedes_in_warp(earlier, later)
    }

    /// Whether the thread has had a signal, and no fence since.
    #[inline(always)]
    pub fn has_glimpsed(&self, record: Record) -> bool {
        (self.threads.get(record.thread() as usize)).is_some_and(|own: &Messages| {
            !own.glimpsed.is_empty() || !self.common.glimpsed.is_empty()
        })
    }

    fn precedes_in_warp(&self, earlier: Record, later: Record) -> bool {
        let (from, to) = (earlier.thread() as usize, later.thread() as usize);
        let warp = &self.warps[to / LANES];
        earlier.time < warp.last_barrier
            || warp
                .heard
                .get(to % LANES)
                .is_some_and(|heard| earlier.time < heard[from % LANES])
    }

    /// Whether the thread of `later` has learnt of any fence by the thread of `earlier`.
    pub fn has_heard_from(&self, earlier: Record, later: Record) -> bool {
        let has_heard = |part: Part| self.knows_beyond(0, earlier, later, part);
        self.has_fenced() && [KNOWN, GLIMPSED].into_iter().any(has_heard)
    }

    /// Whether the thread of `later` has learnt of all that the other did up to `time`.
    fn knows_beyond(&self, time: u32, earlier: Record, later: Record, part: Part) -> bool {
        let (block, thread) = (earlier.block() << KEY_BITS, u64::from(earlier.thread()));
        let keys = [BLOCK_KEY, FIRST_WARP_KEY + thread / LANES as u64, thread];
        let sources = [&self.common, &self.threads[later.thread() as usize]];
        sources.iter().any(|from| {
            keys.iter()
                .any(|key| time < part(from).time((block | key) << self.spare_bits))
        })
    }

    /// Whether what precedes one lane of the warp precedes all, each lane's own accesses aside.
    pub fn treats_lanes_alike(&self, warp: usize) -> bool {
        !self.has_fenced() && self.warps[warp].heard.is_empty()
    }

    /// Whether any thread has made a fence or learnt of one.
    #[inline]
    pub fn has_fenced(&self) -> bool {
        !self.threads.is_empty()
    }

    pub fn has_released(&self, thread: u32) -> bool {
        self.common.has_released()
            || self
                .threads
                .get(thread as usize)
                .is_some_and(Messages::has_released)
    }

    pub fn glimpse(&mut self, thread: u32, news: &Knowledge, library: &mut Library) {
        self.messages(thread).glimpsed.merge(news, library);
    }

    pub fn acquire(&mut self, thread: u32, library: &mut Library) {
        let common: Knowledge = self.common.glimpsed.clone();
        let own: &mut Messages = self.messages(thread);
        for glimpsed in [std::mem::take(&mut own.glimpsed), common] {
            own.known.merge(&glimpsed, library);
        }
    }

    /// What an atomic write to `word` tells its readers, unless the thread has told them before.
    pub fn take_news(
        &mut self,
        thread: u32,
        word: u64,
        library: &mut Library,
    ) -> Vec<(Scope, Knowledge)> {
        if !self.has_released(thread) || self.messages(thread).told_at.replace(word) == Some(word) {
            return Vec::new();
        }
        let news = [Scope::Block, Scope::Device].map(|scope| {
            let mut released = self.common.released[scope as usize].clone();
            released.merge(
                &self.threads[thread as usize].released[scope as usize],
                library,
            );
            (scope, released)
        });
        news.into_iter()
            .filter(|(_, released)| !released.is_empty())
            .collect()
    }

    /// Has the next atomic writes of `lanes` tell of all that precedes this fence.
    pub fn fence(&mut self, warp: usize, lanes: Mask, scope: Scope, library: &mut Library) {
        let now = self.tick();
        let mut released = self.common.known.clone();
        for lane in lanes::each(lanes) {
            self.acquire(thread(warp, lane), library);
            released.merge(&self.messages(thread(warp, lane)).known, library);
        }
        let WarpOrder {
            last_barrier,
            heard,
        } = &self.warps[warp];
        released.add(self.known_as(BLOCK_KEY), self.last_barrier, library);
        let warp_key = self.known_as(FIRST_WARP_KEY + warp as u64);
        released.add(
            warp_key,
            if lanes == ALL { now } else { *last_barrier },
            library,
        );
        if lanes != ALL {
            for (lane, time) in latest(heard, lanes, now).into_iter().enumerate() {
                released.add(self.known_as(thread(warp, lane).into()), time, library);
            }
        }
        for lane in lanes::each(lanes) {
            let messages = self.messages(thread(warp, lane));
            messages.released[scope as usize].merge(&released, library);
            messages.told_at = None;
        }
    }

    pub fn warp_barrier(
        &mut self,
        warp: usize,
        lanes: Mask,
        is_whole: bool,
        library: &mut Library,
    ) {
        let now = self.tick();
        let WarpOrder {
            last_barrier,
            heard,
        } = &mut self.warps[warp];
        if is_whole {
            *last_barrier = now;
        } else {
            let times = latest(heard, lanes, now);
            heard.resize(LANES, [0; LANES]);
            lanes::each(lanes).for_each(|lane| heard[lane] = times);
        }
        if self.has_fenced() {
            let threads = || lanes::each(lanes).map(|lane| thread(warp, lane));
            let pool = self.pool(threads(), library);
            threads().for_each(|thread| *self.messages(thread) = pool.clone());
        }
    }

    pub fn block_barrier(&mut self, warps: Mask, is_whole: bool, library: &mut Library) {
        let now = self.tick();
        if is_whole {
            self.last_barrier = now;
            let pool = self.pool(0..self.threads.len() as u32, library);
            self.common.merge(&pool, library);
            self.threads.fill(Messages::default());
            return;
        }
        let threads = || lanes::each(warps).flat_map(|warp| thread(warp, 0)..thread(warp, LANES));
        let mut pool = self.pool(threads(), library);
        for warp in lanes::each(warps) {
            pool.known
                .add(self.known_as(FIRST_WARP_KEY + warp as u64), now, library);
        }
        threads().for_each(|thread| *self.messages(thread) = pool.clone());
    }

    fn pool(&mut self, threads: impl Iterator<Item = u32>, library: &mut Library) -> Messages {
        let mut pool = Messages::default();
        threads.for_each(|thread| pool.merge(self.messages(thread), library));
        pool
    }

    fn messages(&mut self, thread: u32) -> &mut Messages {
        self.threads
            .resize_with(self.warps.len() * LANES, Messages::default);
        &mut self.threads[thread as usize]
    }

    #[inline]
    fn key(&self, member: u64) -> u64 {
        self.block << KEY_BITS | member
    }

    fn known_as(&self, member: u64) -> u64 {
        self.key(member) << self.spare_bits
    }

    fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now
    }
}

/// For each lane, the latest that any of `lanes` has heard from it; `now` for those themselves.
fn latest(heard: &[[u32; LANES]], lanes: Mask, now: u32) -> [u32; LANES] {
    let mut latest = [0; LANES];
    for times in lanes::each(lanes).flat_map(|lane| heard.get(lane)) {
        latest = std::array::from_fn(|other| latest[other].max(times[other]));
    }
    lanes::each(lanes).for_each(|lane| latest[lane] = now);
    latest
}
