//! Follows what depends on the thread, through data and through branches.

use std::collections::{HashMap, HashSet};

use llvm_sys::LLVMOpcode::{LLVMAlloca, LLVMIntToPtr, LLVMLoad};

use super::rounding::VEIL;
use super::{Demand, Graph, Refusal};
use crate::llvm::{Global, Instruction, Value};

/// Between which threads of a block something may differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Between {
    Warps,
    Threads,
}

#[derive(Clone, Copy)]
struct Spread<'m> {
    between: Between,
    /// For a value, where the difference comes from. For a block, the branch at which threads part.
    cause: Instruction<'m>,
}

/// What is in neither map is the same for the whole block.
pub struct Spreads<'g, 'm> {
    graph: &'g Graph<'m>,
    values: HashMap<Instruction<'m>, Spread<'m>>,
    blocks: HashMap<usize, Spread<'m>>,
    users: HashMap<Instruction<'m>, Vec<Instruction<'m>>>,
    /// Values whose users have yet to hear of them.
    waiting: Vec<Instruction<'m>>,
}

impl<'g, 'm> Spreads<'g, 'm> {
    pub fn of(graph: &'g Graph<'m>) -> Self {
        let mut spreads: Self = Self {
            graph,
            values: HashMap::new(),
            blocks: HashMap::new(),
            users: HashMap::new(),
            waiting: Vec::new(),
        };
        for (_, cause) in graph.instructions() {
            for input in cause.inputs().into_iter().filter(|_| follows_inputs(cause)) {
                spreads.users.entry(input).or_default().push(cause);
            }
            if let Some(between) = of_its_own(cause) {
                spreads.raise(cause, Spread { between, cause });
            }
        }
        let forks = (0..graph.code.len()).filter(|&block| graph.successors[block].len() > 1);
        let branches: HashMap<Instruction, usize> = forks
            .filter_map(|block: usize| Some((*graph.code[block].last()?, block)))
            .collect();

        while let Some(value) = spreads.waiting.pop() {
            let spread: Spread = spreads.values[&value];
            for user in spreads.users.get(&value).cloned().unwrap_or_default() {
                spreads.raise(user, spread);
            }
            if let Some(&block) = branches.get(&value) {
                spreads.part_at(block, value, spread);
            }
        }
        spreads
    }

    /// The refusal, if `place` makes a demand that may not be met.
    pub fn judge(&self, block: usize, place: Instruction<'m>) -> Option<Refusal<'m>> {
        let demand: Demand = Demand::of(place)?;
        let breaks =
            |spread: &&Spread| demand != Demand::WholeWarp || spread.between == Between::Threads;
        if let Some(&Spread { cause: branch, .. }) = self.blocks.get(&block).filter(breaks) {
            let origin: Instruction = self.values[&branch].cause;
            return Some(Refusal::Parted {
                demand,
                place,
                branch,
                origin,
            });
        }
        let mut inputs = place.inputs().into_iter();
        let spread: &Spread = inputs.find_map(|input| self.values.get(&input))?;
        (demand != Demand::Barrier).then_some(Refusal::Differs {
            demand,
            place,
            origin: spread.cause,
        })
    }

    fn raise(&mut self, value: Instruction<'m>, spread: Spread<'m>) {
        if (self.values.get(&value)).is_none_or(|known: &Spread| known.between < spread.between) {
            self.values.insert(value, spread);
            self.waiting.push(value);
        }
    }

    /// Threads may go different ways at `branch`, which ends `fork`.
    fn part_at(&mut self, fork: usize, branch: Instruction<'m>, spread: Spread<'m>) {
        let graph: &Graph = self.graph;
        let parted: Vec<usize> = graph.between(fork);
        for &block in &parted {
            if (self.blocks.get(&block)).is_none_or(|known: &Spread| known.between < spread.between)
            {
                let cause: Instruction = branch;
                self.blocks.insert(block, Spread { cause, ..spread });
                // After a loop, each thread has the values of the round in which it left.
                for &value in &graph.code[block] {
                    self.raise(value, spread);
                }
            }
        }
        // Where they meet, each has the value of the way that it came.
        let ways: HashSet<usize> = parted.into_iter().chain([fork]).collect();
        for &phi in graph.joins[fork].map_or(&[][..], |join: usize| &graph.code[join]) {
            let incoming = phi.incoming().into_iter();
            let values: Vec<Value> = incoming
                .filter_map(|(from, value)| ways.contains(&graph.numbers[&from]).then_some(value))
                .collect();
            if values.iter().any(|value: &Value| *value != values[0]) {
                self.raise(phi, spread);
            }
        }
    }
}

/// How its value differs even if its inputs do not.
fn of_its_own(instruction: Instruction) -> Option<Between> {
    let is_threads_own: bool = match instruction.opcode() {
        // Each thread has its own memory at this address.
        LLVMAlloca => true,
        // A pointer from memory, or from a number, may lead anywhere.
        LLVMIntToPtr => true,
        LLVMLoad if !instruction.yields_number() => true,
        _ if instruction.is_call() => return of_call(instruction),
        _ => instruction.is_atomic() || instruction.is_volatile_load(),
    };
    (is_threads_own || instruction.globals().into_iter().any(can_change))
        .then_some(Between::Threads)
}

fn of_call(call: Instruction) -> Option<Between> {
    const OF_THE_BLOCK: [&str; 4] = ["ctaid.", "ntid.", "nctaid.", "warpsize"];
    let name: String = call
        .callee()
        .map(|callee| callee.name())
        .unwrap_or_default();
    let is_alike: bool = match name.strip_prefix("llvm.nvvm.") {
        Some(rest) => match rest.strip_prefix("read.ptx.sreg.") {
            Some(register) => OF_THE_BLOCK.iter().any(|one| register.starts_with(one)),
            None => rest.starts_with("barrier"),
        },
        None if name == "__warpwise_one_per_warp" => return Some(Between::Warps),
        None if name == "__warpwise_one_per_block" || name.starts_with(VEIL) => true,
        None => name.starts_with("llvm.") && !call.globals().into_iter().any(can_change),
    };
    (!is_alike).then_some(Between::Threads)
}

/// These give the threads one answer, whatever each puts in.
fn follows_inputs(instruction: Instruction) -> bool {
    let name: String = instruction
        .callee()
        .map(|callee| callee.name())
        .unwrap_or_default();
    !name.starts_with("__warpwise_one_per_") && Demand::of(instruction).is_none()
}

/// Two threads that read the same address find the same value, as long as nothing races. That leaves
/// statics, in which a lock could let them take turns.
fn can_change(global: Global) -> bool {
    let is_guarded: bool = ["space:constant", "space:shared:parameter"]
        .contains(&&*global.section())
        || crate::address_spaces::is_dynamic_shared(&global.name());
    !is_guarded
        && global
            .as_variable()
            .is_some_and(|variable| !variable.is_constant())
}
