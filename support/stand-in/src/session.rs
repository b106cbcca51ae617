//! Answering one process.

use std::io::{self, ErrorKind};
use std::os::unix::net::UnixStream;
use std::rc::Rc;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;
use warpwise_driver::internal::{Blame, Call, Emulator, Observations, Site, Tracer, Verdict};
use warpwise_emulator::trace::Plan;
use warpwise_emulator::{Budgets, Finding, FindingKind, SourceLine, Tools};
use warpwise_runtime::Runtime;

use crate::failures::{judge, refusal};
use crate::guest::Guest;
use crate::lines::Lines;
use crate::report::Report;
use crate::statement::Sources;
use crate::wire::{FRAMES, GO_ON, Message, Request, STEP, STEPPED, TRAP};

/// After so long with no call, queued work is done, as a GPU would have by then.
const PATIENCE: Duration = Duration::from_millis(200);
/// Bits of the processor's error code for a page fault.
const WRITE: u64 = 1 << 1;
const FETCH: u64 = 1 << 4;

static EXPORTS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    include_str!("../library/exports.txt")
        .split_whitespace()
        .collect()
});

#[derive(Clone)]
pub struct Settings {
    pub budgets: Budgets,
    pub tools: Tools,
    pub trace: Option<Plan>,
    /// Of the toolkit that built the program: 12,000 for 12.0.
    pub runtime_version: u32,
}

pub fn locked(report: &Mutex<Report>) -> MutexGuard<'_, Report> {
    report.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Session {
    runtime: Runtime,
    guest: Rc<Guest>,
    lines: Lines,
    sources: Sources,
    sites: FxHashMap<(u64, [u64; FRAMES]), Call>,
    report: Arc<Mutex<Report>>,
}

impl Session {
    pub fn new(
        process: i32,
        errands: UnixStream,
        settings: Settings,
        report: Arc<Mutex<Report>>,
    ) -> Self {
        let guest: Rc<Guest> = Rc::new(Guest::new(process, errands, settings.budgets.memory_bytes));
        let mut emulator: Emulator = Emulator::audited(settings.budgets, guest.clone());
        let listening: Arc<Mutex<Report>> = Arc::clone(&report);
        emulator.observer.tools = settings.tools;
        emulator.observer.tracer = settings.trace.map(Tracer::new);
        emulator.observer.listener = Some(Box::new(move |seen: Observations| {
            locked(&listening).take(seen)
        }));
        Self {
            runtime: Runtime::new(emulator, settings.runtime_version),
            guest,
            lines: Lines::of(process),
            sources: Sources::default(),
            sites: FxHashMap::default(),
            report,
        }
    }

    /// Until the process ends.
    pub fn serve(mut self, requests: &UnixStream) {
        _ = requests.set_read_timeout(Some(PATIENCE));
        loop {
            // A request is small enough to arrive whole.
            let answered: io::Result<()> = Request::receive(requests)
                .and_then(|request: Request| self.answer(&request).send(requests));
            match answered {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    self.runtime.emulator.catch_up()
                }
                Err(_) => return self.runtime.emulator.finish(),
            }
        }
    }

    fn answer(&mut self, request: &Request) -> u64 {
        let call: Call = self.site_of(request);
        (self.runtime.emulator.call, self.runtime.emulator.thread) = (call.clone(), request.thread);
        if request.function == TRAP {
            return self.trap(&request.words);
        } else if request.function == STEPPED {
            self.runtime.emulator.host_has_stepped();
            return 0;
        }
        match self.runtime.call(call.function, &request.words) {
            Ok(value) => {
                if matches!(call.function, "cudaGetLastError" | "cudaPeekAtLastError") {
                    locked(&self.report).note_seen(value as u32);
                }
                value
            }
            Err(error) => {
                let code: u32 = error.code;
                if let Blame::Emulator = error.failure.blame {
                    locked(&self.report)
                        .refusal
                        .get_or_insert(refusal(&call, error));
                    self.guest.end(2);
                } else if self.runtime.emulator.observer.tools.check {
                    judge(&call, error, &mut self.sources, &mut locked(&self.report));
                }
                code.into()
            }
        }
    }

    fn site_of(&mut self, request: &Request) -> Call {
        let Self {
            sites,
            lines,
            sources,
            ..
        }: &mut Self = self;
        let find = || {
            let function: &str = EXPORTS.get(request.function as usize).unwrap_or(&"");
            let mut frames = request
                .stack
                .iter()
                .take_while(|&&address: &&u64| address != 0);
            let source: Option<SourceLine> = frames.find_map(|&address: &u64| {
                let mut lines = lines.at(address).iter();
                lines
                    .find(|line: &&SourceLine| !sources.at(line).is_generated())
                    .cloned()
            });
            let allocates: bool = function.contains("alloc") || function.contains("Alloc");
            let variable: Option<String> = (source.as_ref().filter(|_| allocates))
                .and_then(|source: &SourceLine| sources.at(source).variable(function));
            Call::new(Site {
                function,
                source,
                variable,
            })
        };
        sites
            .entry((request.function, request.stack))
            .or_insert_with(find)
            .clone()
    }

    fn trap(&mut self, words: &[u64]) -> u64 {
        let (address, error, registers): (u64, u64, &[u64]) = (words[0], words[1], &words[2..]);
        let emulator: &mut Emulator = &mut self.runtime.emulator;
        match (error & FETCH == 0).then(|| emulator.host_touches(address, error & WRITE != 0)) {
            Some(Verdict::GoOn) => return GO_ON,
            Some(Verdict::Step) => return STEP,
            _ => {}
        }
        // Only a page fault has an error code, and only that gives its address.
        let suspects: &[u64] = if error == 0 { registers } else { &[address] };
        let finding: Finding = emulator.explain_crash(suspects).unwrap_or_else(|| {
            let mut note: Finding = Finding::new(
                FindingKind::Crash,
                "the host touches memory that it does not have",
                "look for a null pointer, or for an index past the end of an array on the host",
            );
            note.host.push(emulator.call.label("crashes"));
            note
        });
        locked(&self.report).add(finding);
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A function of the runtime that is lacking must fail to link. Those of the driver are all there,
    /// since some programs look each up at their start.
    #[test]
    fn the_library_exports_all_that_can_be_called_and_no_more_of_the_runtime() {
        let callable: Vec<&str> = warpwise_runtime::functions().collect();
        let missing: Vec<_> = callable
            .iter()
            .filter(|name| !EXPORTS.contains(name))
            .collect();
        let idle: Vec<_> = (EXPORTS.iter())
            .filter(|name| name.contains("cuda") && !callable.contains(name))
            .collect();
        assert_eq!((missing, idle), (vec![], vec![]));
    }
}
