//! Work in streams. It is put off until the host waits for it, and a wait covers only what it must.
//! So a program that forgets to wait, or waits for the wrong stream, goes wrong here every time
//! instead of now and then.

use std::collections::VecDeque;
use std::mem;

use cust_raw::CUresult;
use warpwise_emulator::Reach;

use super::order::{Clock, Moment};
use super::primary::Primary;
use super::{Context, Emulator, Observer};
use crate::failure::{Failure, Result};
use crate::host::{Call, Callback};

/// A full queue is worked off, as on a GPU. So is a full buffer of text printed.
const QUEUE_LIMIT: usize = 1024;
const PRINTED_LIMIT: usize = 1 << 20;

/// Gives the memory that it used, if the audit wants to know.
type Action = Box<dyn FnOnce(&mut Context, &mut Observer) -> Result<Vec<Reach>>>;

pub enum Task {
    /// With a word for it: "launch", say.
    Device(&'static str, Action),
    Host(Callback),
}

pub struct Work {
    moment: Moment,
    clock: Clock,
    call: Call,
    task: Task,
}

impl Emulator {
    /// The stream that this thread means by `handle`.
    pub fn stream(&mut self, handle: u64) -> Result<u64> {
        let thread: u64 = self.thread;
        self.context()?.order.resolve(handle, thread)
    }

    pub fn end_of(&mut self, stream: u64) -> Result<Clock> {
        let stream: u64 = self.stream(stream)?;
        self.context()?.order.end_of(stream)
    }

    /// Gives the clock of the new work.
    pub(super) fn enqueue(&mut self, stream: u64, task: Task) -> Result<Clock> {
        let (stream, call): (u64, Call) = (self.stream(stream)?, self.call.clone());
        let (context, observer): (&mut Context, &mut Observer) = self.context_and_observer()?;
        if context.queue.len() >= QUEUE_LIMIT {
            context.run(&context.order.everything(), observer)?;
            context.show_fault()?;
        }
        let (moment, clock): (Moment, Clock) = context.order.submit(stream, &Clock::default())?;
        let is_next: bool = context.queue.is_empty() && matches!(task, Task::Device(..));
        context.queue.push_back(Work {
            moment,
            clock: clock.clone(),
            call,
            task,
        });
        // To catch the host at memory that work uses, the audit must first learn which that is.
        // A callback is not made early, since it may need a lock that its caller holds.
        if context.watches_host(observer) && (is_next || !context.holds_callback()) {
            context.run(&context.order.everything(), observer)?;
        }
        Ok(clock)
    }

    pub fn call_back(&mut self, stream: u64, callback: Callback) -> Result {
        if callback.function == 0 {
            return Err(Failure::invalid_value("the host function is null"));
        }
        self.enqueue(stream, Task::Host(callback)).map(drop)
    }

    pub fn wait_for(&mut self, clock: &Clock) -> Result {
        let (context, observer): (&mut Context, &mut Observer) = self.context_and_observer()?;
        context.wait_for(clock, observer)
    }

    /// Does this work now, though the program cannot count on that.
    pub(super) fn hurry(&mut self, clock: &Clock) -> Result {
        let (context, observer): (&mut Context, &mut Observer) = self.context_and_observer()?;
        context.run(clock, observer)
    }

    pub fn synchronize(&mut self) -> Result {
        let everything: Clock = self.context()?.order.everything();
        self.wait_for(&everything)
    }

    /// The current context, once the host has waited for all its work.
    pub fn idle_context(&mut self) -> Result<&mut Context> {
        self.synchronize()?;
        self.context()
    }

    /// The current context with its work done, for a call that is no wait but takes something away.
    pub fn settled_context(&mut self) -> Result<&mut Context> {
        let everything: Clock = self.context()?.order.everything();
        self.hurry(&everything)?;
        self.context()
    }

    /// Says "not ready" and then does the work, so that a loop which polls comes to an end.
    pub fn ask_about(&mut self, clock: &Clock) -> Result {
        let mut queue = self.context()?.queue.iter();
        if !queue.any(|work: &Work| clock.covers(work.moment)) {
            return self.wait_for(clock);
        }
        self.hurry(clock)?;
        Err(not_ready())
    }

    /// For a host that has made no call for a while: it may be waiting for a callback, or for a
    /// value in mapped memory.
    pub fn catch_up(&mut self) {
        for context in self
            .primaries
            .iter_mut()
            .flat_map(|one: &mut Primary| &mut one.context)
        {
            _ = context.run(&context.order.everything(), &mut self.observer);
        }
    }
}

impl Context {
    fn holds_callback(&self) -> bool {
        (self.queue.iter()).any(|work: &Work| matches!(work.task, Task::Host(_)))
    }

    pub(super) fn wait_for(&mut self, clock: &Clock, observer: &mut Observer) -> Result {
        let result: Result = self.run(clock, observer);
        self.print(observer);
        self.order.note_wait(clock);
        self.renew_guards();
        self.show_fault().and(result)
    }

    fn show_fault(&mut self) -> Result {
        self.has_shown_fault = self.fault.is_some();
        self.fault.clone().map_or(Ok(()), Err)
    }

    fn print(&mut self, observer: &mut Observer) {
        let text: Vec<u8> = mem::take(&mut self.printed);
        match &mut observer.captured {
            Some(captured) => captured.extend(text),
            None if text.is_empty() => {}
            None => self.host.print(&text),
        }
    }

    /// Does the queued work that `clock` covers, or as much as comes before a kernel's fault.
    fn run(&mut self, clock: &Clock, observer: &mut Observer) -> Result {
        let (due, later): (VecDeque<Work>, VecDeque<Work>) = (mem::take(&mut self.queue)
            .into_iter())
        .partition(|work: &Work| clock.covers(work.moment));
        self.queue = later;
        let mut result: Result = Ok(());
        for work in due {
            if self.fault.is_none() {
                result = result.and(self.carry_out(work, observer));
            }
        }
        self.store_mirrors().and(result)
    }

    fn carry_out(&mut self, work: Work, observer: &mut Observer) -> Result {
        match work.task {
            Task::Device(noun, action) => {
                let reached: Vec<Reach> = action(self, observer)?;
                self.audit_work(
                    noun,
                    (work.moment, &work.clock),
                    &work.call,
                    reached,
                    observer,
                );
                if self.printed.len() > PRINTED_LIMIT {
                    self.print(observer);
                }
            }
            Task::Host(callback) => {
                self.store_mirrors()?;
                self.print(observer);
                self.lift_guards();
                self.host.call_back(callback);
                // The callback may tell the rest of the program that this much is done.
                self.order.note_wait(&work.clock);
                self.renew_guards();
            }
        }
        Ok(())
    }
}

pub(super) fn not_ready() -> Failure {
    Failure::new(CUresult::CUDA_ERROR_NOT_READY, "the work is still queued")
}
