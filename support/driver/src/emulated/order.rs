//! What must come before what. Each piece of work gets a tick, and a clock names some work of each
//! stream: all up to a tick.

use std::collections::{BTreeMap, HashMap};

use cust_raw::CUstream_flags::CU_STREAM_NON_BLOCKING;

use super::handles::Handles;
use crate::failure::{Failure, Result};

/// The default stream goes by null and by `CU_STREAM_LEGACY`.
const LEGACY: u64 = 1;
const PER_THREAD: u64 = 2;

#[derive(Clone, Default)]
pub struct Clock(BTreeMap<u64, u64>);

/// One piece of work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    pub stream: u64,
    pub tick: u64,
}

impl Clock {
    pub fn covers(&self, moment: Moment) -> bool {
        self.0.get(&moment.stream) >= Some(&moment.tick)
    }

    fn moments(&self) -> impl Iterator<Item = Moment> {
        (self.0.iter()).map(|(&stream, &tick): (&u64, &u64)| Moment { stream, tick })
    }

    fn join(&mut self, other: &Self) {
        for moment in other.moments() {
            let tick: &mut u64 = self.0.entry(moment.stream).or_default();
            *tick = moment.tick.max(*tick);
        }
    }
}

#[derive(Default)]
struct Stream {
    flags: u32,
    /// Its last work, and all that comes before that.
    end: Clock,
}

pub struct Order {
    streams: Handles<Stream>,
    legacy: Stream,
    /// The stream of each thread that has used `CU_STREAM_PER_THREAD`.
    per_thread: HashMap<u64, u64>,
    ticks: u64,
    everything: Clock,
    /// What the default stream follows: its own work, and that of every blocking stream.
    blocking: Clock,
    /// What the host has waited for. That includes all up to the tick `settled`.
    waited: Clock,
    settled: u64,
}

impl Order {
    pub(super) fn new() -> Self {
        Self {
            streams: Handles::of("stream"),
            legacy: Stream::default(),
            per_thread: HashMap::new(),
            ticks: 0,
            everything: Clock::default(),
            blocking: Clock::default(),
            waited: Clock::default(),
            settled: 0,
        }
    }

    pub fn create(&mut self, flags: u32) -> Result<u64> {
        if flags & !(CU_STREAM_NON_BLOCKING as u32) != 0 {
            let reason: String = format!("unknown stream flags {flags:#x}");
            return Err(Failure::invalid_value(reason));
        }
        let end: Clock = Clock::default();
        Ok(self.streams.insert(Stream { flags, end }))
    }

    /// Its work goes on.
    pub fn destroy(&mut self, stream: u64) -> Result {
        self.streams.remove(stream).map(drop)
    }

    /// The stream that `thread` means by `handle`. The other functions take what this gives.
    pub fn resolve(&mut self, handle: u64, thread: u64) -> Result<u64> {
        match handle {
            0 | LEGACY => Ok(LEGACY),
            PER_THREAD => Ok(*(self.per_thread.entry(thread))
                .or_insert_with(|| self.streams.insert(Stream::default()))),
            _ => self.streams.get(handle).map(|_| handle),
        }
    }

    fn stream(&mut self, stream: u64) -> Result<&mut Stream> {
        match stream {
            LEGACY => Ok(&mut self.legacy),
            _ => self.streams.get(stream),
        }
    }

    pub fn flags(&mut self, stream: u64) -> Result<u32> {
        Ok(self.stream(stream)?.flags)
    }

    /// Whether any two pieces of work may have been unordered.
    pub fn has_streams(&self) -> bool {
        self.everything
            .0
            .keys()
            .any(|&stream: &u64| stream != LEGACY)
    }

    /// What a wait for this stream covers.
    pub fn end_of(&mut self, stream: u64) -> Result<Clock> {
        Ok(match stream {
            LEGACY => self.blocking.clone(),
            _ => self.stream(stream)?.end.clone(),
        })
    }

    pub fn everything(&self) -> Clock {
        self.everything.clone()
    }

    /// Adds work that also follows `awaited`. Gives it, and a clock of it and all that it follows.
    pub fn submit(&mut self, stream: u64, awaited: &Clock) -> Result<(Moment, Clock)> {
        let mut clock: Clock = self.end_of(stream)?;
        clock.join(awaited);
        clock.join(&self.waited);
        self.ticks += 1;
        let tick: u64 = self.ticks;
        clock.0.insert(stream, tick);
        self.everything.0.insert(stream, tick);
        if self.flags(stream)? == 0 {
            clock.join(&self.legacy.end);
            self.blocking.join(&clock);
        }
        self.stream(stream)?.end = clock.clone();
        Ok((Moment { stream, tick }, clock))
    }

    pub fn note_wait(&mut self, clock: &Clock) {
        self.waited.join(clock);
        if (self.everything.moments()).all(|moment: Moment| self.has_waited_for(moment)) {
            // Starting afresh keeps clocks short in a program that makes stream after stream.
            self.settled = self.ticks;
            let streams = self.streams.all().chain([&mut self.legacy]);
            let ends = streams.map(|stream: &mut Stream| &mut stream.end);
            ends.chain([&mut self.everything, &mut self.blocking, &mut self.waited])
                .for_each(|clock: &mut Clock| clock.0.clear());
        }
    }

    pub fn has_waited_for(&self, moment: Moment) -> bool {
        moment.tick <= self.settled || self.waited.covers(moment)
    }

    /// Whether the host has waited for all work.
    pub fn is_settled(&self) -> bool {
        self.settled == self.ticks
    }
}
