//! The tape of one launch, which its workers share.

use std::sync::{PoisonError, RwLock};

use super::marks::{self, Mark};
use super::{Block, Buffer, Plan, Tape, Trace};
use crate::Finding;

/// Recorded unless others are chosen.
const FIRST_BLOCKS: u64 = 4;
/// So many more are recorded because findings name them. Of the rest, only the findings' steps are.
const NAMED_BLOCKS: usize = 2;

pub struct Recorder {
    plan: Plan,
    grid: [u32; 3],
    block: [u32; 3],
    /// Of the tape's blocks, in the grid.
    numbers: Vec<u64>,
    /// A recorded block has it to itself, so that the memory which it shows is what its lanes saw.
    tape: RwLock<Option<Box<Tape>>>,
}

impl Recorder {
    /// `findings` are those of an earlier run of the same launch. Their steps will all be kept.
    pub fn new(plan: &Plan, [grid, block]: [[u32; 3]; 2], findings: &[&Finding]) -> Self {
        let [width, height, depth]: [u64; 3] = grid.map(u64::from);
        let index_of = |number: u64| {
            [
                number % width,
                number / width % height,
                number / width / height,
            ]
            .map(|at: u64| at as u32)
        };
        let marks: Vec<Mark> = (findings.iter())
            .flat_map(|finding: &&Finding| Mark::all_of(finding, block))
            .collect();

        let mut chosen: Vec<[u32; 3]> = plan.blocks.clone();
        if chosen.is_empty() {
            let all: u64 = (width * height).saturating_mul(depth);
            chosen.extend((0..FIRST_BLOCKS.min(all)).map(index_of));
        }
        chosen.retain(|index: &[u32; 3]| (0..3).all(|axis: usize| index[axis] < grid[axis]));
        let with_a_share: usize = chosen.len() + NAMED_BLOCKS;
        let mut indices: Vec<[u32; 3]> = Vec::new();
        for index in chosen
            .into_iter()
            .chain(marks.iter().map(|mark: &Mark| mark.block))
        {
            if !indices.contains(&index) {
                indices.push(index);
            }
        }

        let share: u32 = (plan.steps / indices.len().clamp(1, with_a_share) as u32).max(1);
        let mut tape: Tape = Tape::default();
        for (position, &index) in indices.iter().enumerate() {
            tape.add_block(
                index,
                if position < with_a_share { share } else { 0 },
                &marks,
            );
        }
        let number_of = |index: [u32; 3]| {
            let [x, y, z]: [u64; 3] = index.map(u64::from);
            x.wrapping_add(width.wrapping_mul(y + height * z))
        };
        Self {
            plan: plan.clone(),
            grid,
            block,
            numbers: indices.into_iter().map(number_of).collect(),
            tape: RwLock::new(Some(Box::new(tape))),
        }
    }

    /// Runs one turn of a block, which finds the tape in its argument if it is to be recorded.
    pub fn watch<T, E>(
        &self,
        block: u64,
        turn: impl FnOnce(&mut Option<Box<Tape>>) -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some(position) = self
            .numbers
            .iter()
            .position(|&number: &u64| number == block)
            && let mut tape = self.tape.write().unwrap_or_else(PoisonError::into_inner)
            && tape.as_mut().is_some_and(|tape| tape.start_turn(position))
        {
            let result: Result<T, E> = turn(&mut tape);
            tape.iter_mut()
                .for_each(|tape| tape.end_turn(result.is_err()));
            return result;
        }
        let _beside_others = self.tape.read();
        turn(&mut None)
    }

    /// Whether a thread of this finding is in a block that was not recorded to its end.
    pub fn may_lack(&self, finding: &Finding) -> bool {
        let tape = self.tape.read().unwrap_or_else(PoisonError::into_inner);
        Mark::all_of(finding, self.block).any(|mark: Mark| {
            let mut blocks = tape.iter().flat_map(|tape| &tape.blocks);
            !blocks.any(|block: &Block| block.index == mark.block && block.cut_after.is_none())
        })
    }

    /// The kernel's name and the like are left for the caller to fill in.
    pub fn finish(
        self,
        params: &[Vec<u8>],
        fault: Option<&Finding>,
        findings: &[Finding],
    ) -> Trace {
        let tape: Option<Box<Tape>> = self
            .tape
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let mut tape: Tape = *tape.unwrap_or_default();
        for buffer in &mut tape.buffers {
            buffer.parameter = params
                .iter()
                .position(|param: &Vec<u8>| points_into(param, buffer));
        }
        let mut trace: Trace = Trace {
            kernel: String::new(),
            grid: self.grid,
            block: self.block,
            launch: 1,
            plan: self.plan,
            was_checked: false,
            blocks: tape.blocks,
            buffers: tape.buffers,
            steps: tape.steps,
            findings: Vec::new(),
            printed: Vec::new(),
        };
        for (position, finding) in fault.into_iter().chain(findings).enumerate() {
            let steps: Vec<Option<usize>> =
                marks::steps_of(finding, position == 0 && fault.is_some(), &trace);
            trace.findings.push((finding.clone(), steps));
        }
        trace
    }
}

fn points_into(param: &[u8], buffer: &Buffer) -> bool {
    let addresses = buffer.address..buffer.address + buffer.bytes;
    (param.try_into()).is_ok_and(|bytes: [u8; 8]| addresses.contains(&u64::from_le_bytes(bytes)))
}
