//! Events: marks in a stream.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Instant;

use cust_raw::CUevent_flags::{CU_EVENT_BLOCKING_SYNC, CU_EVENT_DISABLE_TIMING};
use cust_raw::CUresult;
use warpwise_emulator::{Finding, FindingKind};

use super::queue::{Task, not_ready};
use super::{Clock, Context, Emulator, Observer};
use crate::failure::{Failure, Result};

/// When the stream reached the mark.
type Stamp = Rc<Cell<Option<Instant>>>;

#[derive(Clone)]
pub struct Event {
    keeps_time: bool,
    /// Of its last recording.
    mark: Option<(Clock, Stamp)>,
}

impl Emulator {
    pub fn create_event(&mut self, flags: u32) -> Result<u64> {
        const UNTIMED: u32 = CU_EVENT_DISABLE_TIMING as u32;
        if flags & !(UNTIMED | CU_EVENT_BLOCKING_SYNC as u32) != 0 {
            return Err(Failure::not_emulated(&format!(
                "the event flags {flags:#x}"
            )));
        }
        Ok(self.context()?.events.insert(Event {
            keeps_time: flags & UNTIMED == 0,
            mark: None,
        }))
    }

    pub fn record_event(&mut self, event: u64, stream: u64) -> Result {
        self.context()?.events.get(event)?;
        let stamp: Stamp = Stamp::default();
        let reached: Stamp = Rc::clone(&stamp);
        let action = move |_: &mut Context, _: &mut Observer| {
            reached.set(Some(Instant::now()));
            Ok(Vec::new())
        };
        let clock: Clock = self.enqueue(stream, Task::Device("event", Box::new(action)))?;
        self.context()?.events.get(event)?.mark = Some((clock, stamp));
        Ok(())
    }

    /// The work that the event follows: none, if it was never recorded.
    pub fn mark_of(&mut self, event: u64) -> Result<Clock> {
        let mark: Option<(Clock, Stamp)> = self.context()?.events.get(event)?.mark.clone();
        Ok(mark.unwrap_or_default().0)
    }

    pub fn milliseconds_between(&mut self, start: u64, end: u64) -> Result<f32> {
        let (start, end): (Instant, Instant) = (self.time_of(start)?, self.time_of(end)?);
        if self.is_audited {
            let mut note: Finding = Finding::new(
                FindingKind::EmulatedTime,
                "the times between events are the emulator's, not a GPU's",
                "they say nothing about speed; --profile counts what would be slow on a GPU",
            );
            note.host.push(self.call.label("asks for a time"));
            self.observer.keep([note], None);
        }
        // One of the two differences saturates at zero.
        Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1000.0)
    }

    fn time_of(&mut self, event: u64) -> Result<Instant> {
        match self.context()?.events.get(event)? {
            Event {
                keeps_time: true,
                mark: Some((_, stamp)),
            } => stamp.get().ok_or_else(not_ready),
            _ => {
                let reason: &str = "an event was never recorded, or keeps no time";
                Err(Failure::new(CUresult::CUDA_ERROR_INVALID_HANDLE, reason))
            }
        }
    }
}
