//! A kernel's control flow, and where the paths from each branch meet again.

use std::collections::HashMap;

use llvm_sys::LLVMOpcode::LLVMUnreachable;
use petgraph::algo::dominators::{Dominators, simple_fast};
use petgraph::graph::{DiGraph, NodeIndex};

use super::Demand;
use crate::llvm::{Block, Function, Instruction};

/// Blocks go by their numbers.
pub struct Graph<'m> {
    pub code: Vec<Vec<Instruction<'m>>>,
    pub numbers: HashMap<Block<'m>, usize>,
    /// Without those that can only panic: that ends the whole launch, so no thread is left waiting.
    pub successors: Vec<Vec<usize>>,
    /// The first block that every path from each must pass, if there is one before the kernel's end.
    pub joins: Vec<Option<usize>>,
}

impl<'m> Graph<'m> {
    pub fn of(kernel: Function<'m>) -> Self {
        let blocks: Vec<Block> = kernel.blocks();
        let numbers: HashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let code: Vec<Vec<Instruction>> = blocks.iter().map(|block| block.instructions()).collect();
        let numbered = |block: &Block<'m>| {
            block
                .successors()
                .iter()
                .map(|next| numbers[next])
                .collect()
        };
        let mut successors: Vec<Vec<usize>> = blocks.iter().map(numbered).collect();

        let panics: Vec<bool> = only_panic(&code, &successors);
        for next in &mut successors {
            next.retain(|&block: &usize| !panics[block]);
            next.sort_unstable();
            next.dedup();
        }
        Self {
            joins: joins(&successors),
            code,
            numbers,
            successors,
        }
    }

    /// Each with the number of its block.
    pub fn instructions(&self) -> impl Iterator<Item = (usize, Instruction<'m>)> {
        let blocks = self.code.iter().enumerate();
        blocks.flat_map(|(block, code)| code.iter().map(move |&one| (block, one)))
    }

    /// The blocks that only some threads reach if they part at the end of `branch`.
    pub fn between(&self, branch: usize) -> Vec<usize> {
        let mut is_found: Vec<bool> = vec![false; self.code.len()];
        let (mut found, mut waiting): (Vec<usize>, Vec<usize>) =
            (Vec::new(), self.successors[branch].clone());
        while let Some(block) = waiting.pop() {
            if Some(block) != self.joins[branch] && !std::mem::replace(&mut is_found[block], true) {
                found.push(block);
                waiting.extend(&self.successors[block]);
            }
        }
        found
    }
}

/// The blocks from which every path soon ends in a trap, with no demand on the way.
fn only_panic(code: &[Vec<Instruction>], successors: &[Vec<usize>]) -> Vec<bool> {
    let has_demand = |code: &Vec<Instruction>| code.iter().any(|&one| Demand::of(one).is_some());
    let demands: Vec<bool> = code.iter().map(has_demand).collect();
    let mut panics: Vec<bool> = vec![false; code.len()];
    let mut has_grown: bool = true;
    while std::mem::take(&mut has_grown) {
        for block in (0..code.len()).rev() {
            let leads_to_trap: bool = match &successors[block][..] {
                [] => code[block].last().map(|last| last.opcode()) == Some(LLVMUnreachable),
                next => next.iter().all(|&next: &usize| panics[next]),
            };
            if leads_to_trap && !demands[block] && !panics[block] {
                (panics[block], has_grown) = (true, true);
            }
        }
    }
    panics
}

/// Post-dominators: the dominators of the graph with its arrows turned round.
fn joins(successors: &[Vec<usize>]) -> Vec<Option<usize>> {
    let end: NodeIndex = NodeIndex::new(successors.len());
    let mut backwards: DiGraph<(), ()> = DiGraph::new();
    (0..=successors.len()).for_each(|_| _ = backwards.add_node(()));
    for (block, next) in successors.iter().enumerate() {
        let next = next.iter().map(|&next: &usize| NodeIndex::new(next));
        for next in next.chain(successors[block].is_empty().then_some(end)) {
            backwards.add_edge(next, NodeIndex::new(block), ());
        }
    }
    // A thread in an endless loop never joins the others, just as if it had returned.
    let ending: Dominators<NodeIndex> = simple_fast(&backwards, end);
    let blocks = (0..successors.len()).map(NodeIndex::new);
    for endless in blocks
        .clone()
        .filter(|&block| ending.immediate_dominator(block).is_none())
    {
        backwards.add_edge(end, endless, ());
    }
    let all: Dominators<NodeIndex> = simple_fast(&backwards, end);
    let join = |block: NodeIndex| all.immediate_dominator(block).filter(|&join| join != end);
    blocks
        .map(|block: NodeIndex| join(block).map(NodeIndex::index))
        .collect()
}
