//! One warp, and the loop that executes its instructions.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use super::Watchers;
use super::barrier::Waiter;
use super::block::Activity;
use super::copy::PendingCopy;
use super::counting::HeldAdds;
use super::paths::{Path, Paths, Place};
use super::stall::Cycle;
use crate::compute::Special;
use crate::job::{Job, Run};
use crate::lanes::{self, ALL, LANES, Mask, Row, vectorised};
use crate::memory::{Buffer, LocalMemory};
use crate::program::{Instruction, Op, Pc, Program};
use crate::registers::{Condition, Register, Registers};

/// How long a warp runs before the next. Short enough that neighbouring warps find each other's
/// data still in the host's cache.
const SLICE_INSTRUCTIONS: u64 = 512;
/// The most polls in one pass of a loop that is still recognised as spinning.
const SPIN_POLLS: u64 = 64;

pub struct Warp {
    /// Within its block.
    pub index: usize,
    pub registers: Registers,
    pub local: LocalMemory,
    pub paths: Paths,
    pub at_barrier: Vec<Waiter>,
    /// Paths at a shuffle, vote or warp barrier whose other members have not come yet.
    pub at_collective: Vec<Path>,
    pub copies: VecDeque<PendingCopy>,
    /// The instruction and the lane that last spun.
    pub last_spin: Option<(Pc, usize)>,
    /// How often it has let the others go first; see [`Executor::gives_way`].
    pub times_given_way: u32,
    /// For the profiler: the instructions that it has run, or waited for at barriers.
    pub chain: u64,
    polls: Cycle,
}

impl Warp {
    pub fn new(job: &Job, index: usize) -> Self {
        Self {
            index,
            registers: Registers::new(job.program.constants.clone()),
            local: LocalMemory::default(),
            paths: Paths::default(),
            at_barrier: Vec::new(),
            at_collective: Vec::new(),
            copies: VecDeque::new(),
            last_spin: None,
            times_given_way: 0,
            chain: 0,
            polls: Cycle::default(),
        }
    }

    pub fn start(&mut self, job: &Job) {
        let kernel = &job.program.kernel;
        let frame_end: u64 = kernel.frame_end();
        self.registers.reset(kernel.registers);
        *self.registers.row_mut(Register::FRAME_END) = Row::splat(frame_end);
        self.local.clear();
        self.local.grow_to(frame_end);
        let missing = self.thread(LANES).saturating_sub(job.threads);
        self.paths.start(Path {
            place: Place {
                pc: kernel.entry,
                frame: 0,
            },
            lanes: ALL >> missing,
        });
        self.at_barrier.clear();
        self.at_collective.clear();
        self.copies.clear();
        self.last_spin = None;
        self.times_given_way = 0;
        self.chain = 0;
        self.polls = Cycle::default();
    }

    pub fn blamed(&self, program: &Program, place: Place, lane: usize) -> Pc {
        program.blamed(&self.registers, (place.pc, place.frame), lane)
    }

    /// A lane's number within the block.
    pub fn thread(&self, lane: usize) -> u32 {
        (self.index * LANES + lane) as u32
    }
}

impl Hash for Warp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (
            &self.registers,
            &self.local,
            &self.paths,
            &self.at_barrier,
            &self.at_collective,
        )
            .hash(state);
    }
}

/// Why a warp stopped running, from the least lively reason to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pause {
    /// All its lanes have exited or wait at barriers.
    Blocked,
    Spinning,
    /// Its time is up.
    Running,
}

/// A warp with all that it can reach while it runs.
pub struct Executor<'a, 'job> {
    pub job: &'a Job<'a>,
    pub block: u64,
    pub block_index: [u32; 3],
    pub shared: &'a [Buffer],
    pub activity: &'a mut Activity,
    pub watchers: &'a mut Watchers<'job>,
    pub warp: &'a mut Warp,
    pub held_adds: HeldAdds<'a>,
    /// The block's instruction count at which to pause; 0 once the warp is seen to spin.
    pub deadline: u64,
    pub is_giving_way: bool,
}

vectorised! {
    fn follow(executor: &mut Executor, path: Path) -> Run {
        executor.follow(path)
    }
}

impl Executor<'_, '_> {
    pub fn run(&mut self) -> Run<Pause> {
        let deadline = self.activity.instructions + SLICE_INSTRUCTIONS;
        self.deadline = deadline;
        loop {
            if self.deadline == 0 {
                // The lane that can end the spinning may be waiting to rejoin the spinners.
                self.warp.paths.rotate();
                if !self.warp.paths.release_innermost() {
                    return Ok(Pause::Spinning);
                }
                self.deadline = deadline;
            }
            if let Some(path) = self.warp.paths.pop() {
                follow(self, path)?;
            } else if !self.warp.paths.release_innermost() && !self.meet_wrongly() {
                return Ok(Pause::Blocked);
            }
            if std::mem::take(&mut self.is_giving_way) {
                self.warp.paths.rotate();
                return Ok(Pause::Running);
            }
            if self.activity.instructions >= deadline && self.warp.paths.peek().is_some() {
                if self.activity.polled {
                    self.warp.paths.rotate();
                }
                return Ok(Pause::Running);
            }
        }
    }

    /// Runs a path until it splits, waits, ends or is out of time.
    #[inline(always)]
    fn follow(&mut self, mut path: Path) -> Run {
        let code = self.job.program.code.as_slice();
        let join = self.warp.paths.next_join(path.lanes);
        let join_pc = join
            .filter(|join| join.frame == path.place.frame)
            .map(|join| join.pc);
        self.warp.registers.frame = path.place.frame;
        let is_watched: bool = self.watchers.profiler.is_some()
            || self.watchers.checker.is_some()
            || self.watchers.tape.is_some();
        loop {
            if !is_watched {
                path = self.compute_on(path, join_pc);
            }
            let pc = path.place.pc;
            if Some(pc) == join_pc {
                self.warp.paths.arrive(path);
                return Ok(());
            }
            let instruction = &code[pc as usize];
            let lanes = path.lanes & self.warp.registers.test(instruction.guard);
            if is_watched {
                if self.is_giving_way {
                    self.warp.paths.push(path);
                    return Ok(());
                }
                self.show_step(path, lanes, instruction.guard);
            }
            self.activity.instructions += 1;
            match &instruction.op {
                _ if lanes == 0 => {}
                Op::Compute(compute) => compute(&mut self.warp.registers, lanes),
                Op::Special(special, into) => self.read_special(*special, *into, lanes),
                Op::Load(access, into) => self.load(pc, lanes, access, into)?,
                Op::Store(access, from) => self.store(pc, lanes, access, from)?,
                Op::Atomic(atomic) => self.atomic(pc, lanes, atomic)?,
                Op::Texture(fetch) => self.fetch(pc, lanes, fetch)?,
                Op::AsyncCopy(part) => self.copy_asynchronously(pc, lanes, part)?,
                Op::Fence(_) => self.fence(),
                &Op::Branch { target, rejoin } if lanes != path.lanes => {
                    self.diverge(path, lanes, target, rejoin);
                    return Ok(());
                }
                &Op::Branch { target, .. } => {
                    path = path.at(target);
                    if self.activity.instructions < self.deadline {
                        continue;
                    }
                    self.warp.paths.push(path);
                    return Ok(());
                }
                Op::Collective(collective) => {
                    if !self.exchange_or_wait(path, collective) {
                        return Ok(());
                    }
                }
                Op::Barrier(barrier) => {
                    self.warp.wait_at(barrier, path);
                    return Ok(());
                }
                Op::Call(call) => return self.call(path, call),
                Op::Return(results) => {
                    self.return_from(path, results);
                    return Ok(());
                }
                Op::Exit => {
                    self.warp.paths.exit(lanes);
                    self.meet_at_collectives();
                    return Ok(());
                }
                Op::Trap(trap) => return Err(self.trap(pc, lanes, trap).into()),
            }
            path = path.next();
        }
    }

    /// Most instructions only compute and have no guard. This runs a stretch of them in a tight loop.
    #[inline(always)]
    fn compute_on(&mut self, path: Path, join_pc: Option<Pc>) -> Path {
        let (code, registers) = (self.job.program.code.as_slice(), &mut self.warp.registers);
        let (mut pc, stop) = (path.place.pc, join_pc.unwrap_or(Pc::MAX));
        while pc != stop
            && let Instruction {
                guard: Condition::ALWAYS,
                op: Op::Compute(compute),
            } = &code[pc as usize]
        {
            compute(registers, path.lanes);
            pc += 1;
        }
        self.activity.instructions += u64::from(pc - path.place.pc);
        path.at(pc)
    }

    fn diverge(&mut self, path: Path, taken: Mask, target: Pc, rejoin: Option<Pc>) {
        if let Some(profiler) = &mut self.watchers.profiler {
            profiler.divergence(path.place.pc);
        }
        let paths = &mut self.warp.paths;
        if let Some(rejoin) = rejoin {
            paths.expect(path.at(rejoin));
        }
        paths.push(path.only(taken).at(target));
        paths.push(path.only(path.lanes & !taken).next());
    }

    #[inline(always)]
    fn read_special(&mut self, special: Special, into: Register, lanes: Mask) {
        let launch = self.job.launch;
        let values = match special {
            Special::ThreadIndex(axis) => self.job.thread_indices[self.warp.index][axis],
            Special::BlockSize(axis) => Row::splat(launch.block[axis].into()),
            Special::BlockIndex(axis) => Row::splat(self.block_index[axis].into()),
            Special::GridSize(axis) => Row::splat(launch.grid[axis].into()),
            Special::Lane => Row::from_fn(|lane| lane as u64),
            Special::Warp => Row::splat(self.warp.index as u64),
            Special::LaneMask(mask) => Row::from_fn(|lane| mask(1 << lane).into()),
            Special::DynamicSharedBytes => Row::splat(launch.dynamic_shared_bytes.into()),
            Special::Clock => Row::splat(self.activity.instructions),
            Special::GridWorkspace { shift } => Row::splat(self.job.device.grid_workspace >> shift),
            Special::Constant(value) => Row::splat(value),
        };
        self.warp.registers.write(into, &values, lanes);
    }

    /// Notes that `lanes` have read a value that another thread may change. One lane stands for all.
    pub fn note_poll(&mut self, pc: Pc, lanes: Mask, address: u64, into: Register) {
        let lane = lanes::first(lanes);
        let value = self.warp.registers.read(into)[lane];
        self.activity.polled = true;
        self.is_giving_way = self.gives_way();
        if self.warp.polls.closes(
            FxBuildHasher.hash_one((pc, lane, address, value)),
            SPIN_POLLS,
        ) {
            self.warp.last_spin = Some((pc, lane));
            self.activity.spun = true;
            self.deadline = 0;
        }
    }

    /// Notes a write, which shows that the warp is not just spinning.
    pub fn note_change(&mut self, is_shared: bool) {
        self.activity.changed_shared |= is_shared;
        self.activity.changed_global |= !is_shared;
        self.warp.polls = Cycle::default();
    }
}
