//! One host thread's share of a grid.
//!
//! Beside others, a worker runs one block at a time to its end, and gives up if that block keeps
//! waiting for something in memory. The last worker takes over what is left. When all its blocks
//! wait it starts more, in case they wait for a block that has not started.

use std::sync::atomic::Ordering::Relaxed;

use super::Watchers;
use super::block::{Block, Turn};
use super::reach::Reached;
use crate::check::Checker;
use crate::job::{Job, Run};
use crate::profile::Profiler;
use crate::trace::Tape;
use crate::{Finding, Outcome};

/// About as many as fit on a large GPU at once.
const MAX_RESIDENT_BLOCKS: usize = 2048;
/// How long a worker waits for the others, and what each pause counts for.
const PATIENCE_INSTRUCTIONS: u64 = 1 << 22;
const YIELD_INSTRUCTIONS: u64 = 1 << 12;
/// Work is added to the job's totals in lots of this size, so that cores seldom touch them.
const REPORT_INSTRUCTIONS: u64 = 1 << 20;

pub struct Worker<'a> {
    job: &'a Job<'a>,
    watchers: Watchers<'a>,
    resident: Vec<Block>,
    /// A finished block, whose memory the next one reuses.
    spare: Option<Block>,
    /// With the number of the block behind each.
    printed: Vec<(u64, Vec<u8>)>,
    fault: Option<(u64, Box<Finding>)>,
    /// Instructions spent spinning since a thread last changed memory.
    waited: u64,
    /// Instructions since a block last finished. Blocks that take turns share one budget, or an
    /// endless loop would last as many times longer as there are blocks.
    unrewarded: u64,
    unreported_blocks: u64,
    unreported_instructions: u64,
}

impl<'a> Worker<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        let tools = job.launch.tools;
        Self {
            job,
            watchers: Watchers {
                checker: tools.check.then(|| Checker::new(job)),
                profiler: tools.profile.then(|| Profiler::new(job.program)),
                reached: (tools.check && job.device.records_reach).then(Reached::default),
                tape: None,
            },
            resident: Vec::new(),
            spare: None,
            printed: Vec::new(),
            fault: None,
            waited: 0,
            unrewarded: 0,
            unreported_blocks: 0,
            unreported_instructions: 0,
        }
    }

    /// Runs blocks until none is left, or until one has waited too long.
    pub fn work_beside_others(mut self) -> Self {
        let mut patience = PATIENCE_INSTRUCTIONS;
        while patience > 0 && (!self.resident.is_empty() || self.start_blocks()) {
            let before = self.resident[0].activity.instructions;
            let waits = self.give_turns();
            let Some(block) = self.resident.first().filter(|_| waits) else {
                patience = PATIENCE_INSTRUCTIONS;
                continue;
            };
            // A block that writes as it polls is most likely just busy.
            let is_busy = block.activity.has_changed() && !block.is_stuck();
            let spent = block.activity.instructions - before;
            patience = patience
                .saturating_sub(YIELD_INSTRUCTIONS + if is_busy { spent / 32 } else { spent });
            std::thread::yield_now();
        }
        self.report();
        self
    }

    /// Runs blocks until none is left, or until all that are left wait in vain.
    pub fn work_alone(mut self) -> Outcome {
        let mut all_wait = true;
        loop {
            let has_started = all_wait && self.start_blocks();
            let is_out_of_patience = self.waited > self.job.device.budgets.waiting_instructions;
            let are_stuck = is_out_of_patience || self.resident.iter().all(Block::is_stuck);
            if all_wait && are_stuck && !has_started {
                self.report();
                return self.into_outcome();
            }
            all_wait = self.give_turns();
        }
    }

    /// Doubles the resident blocks, as far as there are blocks and room. Says if any started.
    fn start_blocks(&mut self) -> bool {
        let before = self.resident.len();
        // Half is left for stacks to grow into.
        let room = self.job.device.budgets.resident_bytes / 2;
        let mut bytes: u64 = self.resident.iter().map(Block::bytes).sum();
        while self.resident.is_empty()
            || self.resident.len() < MAX_RESIDENT_BLOCKS.min(2 * before) && bytes < room
        {
            let number = self.job.next_block.fetch_add(1, Relaxed);
            if number
                >= self
                    .job
                    .blocks
                    .min(self.job.first_faulty_block.load(Relaxed))
            {
                break;
            }
            let mut block = self.spare.take().unwrap_or_else(|| Block::new(self.job));
            block.start(self.job, number);
            bytes += if before > 0 { block.bytes() } else { 0 };
            self.unreported_instructions += self.job.setup_instructions();
            self.resident.push(block);
        }
        self.resident.len() > before
    }

    /// Gives each resident block a turn. Says whether all that remain wait.
    fn give_turns(&mut self) -> bool {
        let (mut all_wait, mut has_changed) = (true, false);
        let mut is_giving_way: bool = false;
        let mut resident = std::mem::take(&mut self.resident);
        let (mut position, mut bytes) = (0, 0);
        while let Some(block) = resident.get_mut(position) {
            let is_wanted = block.number <= self.job.first_faulty_block.load(Relaxed);
            let turn = if is_wanted {
                self.job
                    .check_resident(bytes)
                    .and_then(|()| self.give_turn(block))
            } else {
                Ok(Turn::Finished)
            };
            has_changed |= block.activity.changed_global;
            match turn {
                Ok(turn @ (Turn::Busy | Turn::Waiting | Turn::GivingWay)) => {
                    all_wait &= turn == Turn::Waiting;
                    is_giving_way |= turn == Turn::GivingWay;
                    position += 1;
                    bytes += block.bytes();
                    continue;
                }
                Ok(Turn::Finished) => self.unreported_blocks += u64::from(is_wanted),
                Err(fault) => self.note_fault(block.number, fault),
            }
            let mut block = resident.remove(position);
            self.keep_printed(&mut block);
            self.spare = Some(block);
        }
        if has_changed {
            resident.iter_mut().for_each(Block::forget_stall);
        }
        self.resident = resident;
        if is_giving_way && self.resident.len() == 1 && self.start_blocks() {
            self.resident.reverse();
        }
        all_wait
    }

    fn give_turn(&mut self, block: &mut Block) -> Run<Turn> {
        let before = block.activity.instructions;
        if let Some(checker) = &mut self.watchers.checker {
            checker.resume_block(block.number);
        }
        let turn: Turn = match self.job.device.recorder {
            None => block.take_turn(self.job, &mut self.watchers)?,
            Some(recorder) => recorder.watch(block.number, |tape: &mut Option<Box<Tape>>| {
                self.watchers.tape = tape.take();
                let turn: Run<Turn> = block.take_turn(self.job, &mut self.watchers);
                *tape = self.watchers.tape.take();
                turn
            })?,
        };
        match &mut self.watchers.checker {
            Some(checker) if turn == Turn::Finished => checker.end_block(),
            Some(checker) => checker.park_block(block.number),
            None => {}
        }
        let spent = block.activity.instructions - before;
        let is_idle = block.activity.is_idle && !block.activity.has_changed();
        self.waited = if is_idle { self.waited + spent } else { 0 };
        self.unrewarded = if turn == Turn::Finished {
            0
        } else {
            self.unrewarded + spent
        };
        block.check_instructions(self.job, self.unrewarded)?;
        self.unreported_instructions += spent;
        if self.unreported_instructions >= REPORT_INSTRUCTIONS {
            self.job.check_launch_instructions(self.report())?;
        }
        Ok(turn)
    }

    /// Adds to the job's totals, and returns its instructions so far.
    fn report(&mut self) -> u64 {
        let blocks = std::mem::take(&mut self.unreported_blocks);
        let instructions = std::mem::take(&mut self.unreported_instructions);
        let done = self.job.blocks_done.fetch_add(blocks, Relaxed) + blocks;
        if let Some(progress) = self.job.launch.progress {
            progress(done, self.job.blocks);
        }
        self.job.instructions.fetch_add(instructions, Relaxed) + instructions
    }

    fn note_fault(&mut self, block: u64, fault: Box<Finding>) {
        self.job.first_faulty_block.fetch_min(block, Relaxed);
        if self.fault.as_ref().is_none_or(|(first, _)| block < *first) {
            self.fault = Some((block, fault));
        }
    }

    fn keep_printed(&mut self, block: &mut Block) {
        if !block.activity.printed.is_empty() {
            self.printed
                .push((block.number, std::mem::take(&mut block.activity.printed)));
        }
    }

    /// Takes over the results of a worker that has stopped, and its waiting blocks.
    pub fn absorb(&mut self, mut other: Self) {
        other.resident.iter_mut().for_each(Block::forget_stall);
        self.resident.append(&mut other.resident);
        self.printed.append(&mut other.printed);
        if let Some((block, fault)) = other.fault {
            self.note_fault(block, fault);
        }
        if let (Some(ours), Some(theirs)) = (&mut self.watchers.profiler, other.watchers.profiler) {
            ours.absorb(theirs);
        }
    }

    fn into_outcome(mut self) -> Outcome {
        let first_waiting = self.resident.iter().min_by_key(|block| block.number);
        let hang = first_waiting.map(|block| block.waits_in_vain(self.job));
        for mut block in std::mem::take(&mut self.resident) {
            self.keep_printed(&mut block);
        }
        let last_block = self.job.first_faulty_block.load(Relaxed);
        self.printed.retain(|(block, _)| *block <= last_block);
        self.printed.sort_by_key(|(block, _)| *block);
        let (notes, findings): (Vec<Finding>, Vec<Finding>) = (self.watchers.checker.into_iter())
            .flat_map(Checker::into_findings)
            .partition(|finding: &Finding| finding.kind.is_note());
        Outcome {
            printed: self
                .printed
                .into_iter()
                .flat_map(|(_, text)| text)
                .collect(),
            fault: self.fault.map(|(_, fault)| *fault).or(hang),
            findings,
            notes,
            trace: None,
            reached: (self.watchers.reached).map_or(Vec::new(), Reached::into_runs),
            profile: self
                .watchers
                .profiler
                .map(|profiler| profiler.finish(self.job.program)),
        }
    }
}
