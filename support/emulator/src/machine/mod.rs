//! Running a program: a grid is shared out among workers, a block takes turns between its warps,
//! and a warp follows one path of its lanes at a time.

mod access;
mod barrier;
mod block;
mod call;
mod collective;
mod copy;
mod counting;
mod faults;
mod paths;
mod printf;
mod reach;
mod route;
mod stall;
mod system;
mod taping;
mod texture;
mod transfer;
mod trap;
mod warp;
mod watch;
mod worker;

use std::thread;

use crate::check::Checker;
use crate::job::{DeviceView, Job};
use crate::profile::Profiler;
use crate::program::Program;
use crate::trace::Tape;
use crate::{Launch, Outcome};
use reach::Reached;
use worker::Worker;

/// The tools that watch one worker.
struct Watchers<'a> {
    checker: Option<Checker<'a>>,
    profiler: Option<Profiler>,
    reached: Option<Reached>,
    /// Here during the turns of a block that is recorded.
    tape: Option<Box<Tape>>,
}

pub fn run(device: DeviceView, program: &Program, launch: &Launch) -> Outcome {
    let job = match Job::new(device, program, launch) {
        Ok(job) => job,
        Err(fault) => {
            return Outcome {
                fault: Some(*fault),
                ..Outcome::default()
            };
        }
    };
    let mut worker = Worker::new(&job);
    if job.workers > 1 {
        thread::scope(|scope| {
            let spawn = |_| {
                thread::Builder::new()
                    .spawn_scoped(scope, || Worker::new(&job).work_beside_others())
            };
            // If the system has no thread to spare, the others do its share.
            let others: Vec<_> = (1..job.workers).flat_map(spawn).collect();
            worker.absorb(Worker::new(&job).work_beside_others());
            for other in others {
                worker.absorb(
                    other
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                );
            }
        });
    }
    // Only a worker that is alone can be sure that nothing will wake the blocks that still wait.
    worker.work_alone()
}
