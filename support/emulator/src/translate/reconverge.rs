//! Where the lanes that part at a branch meet again: at its immediate post-dominator, the first
//! instruction that every way from the branch to the function's end goes through.
//!
//! Lanes that trap or exit are never waited for, so the ways that they take are left out. Otherwise
//! one bounds check would keep a warp apart until the kernel's end.

use crate::program::{Instruction, Op, Pc};
use crate::registers::Condition;

/// An instruction, counted from the function's entry.
type Node = usize;

/// Steps allowed for each instruction. Compiled code needs a few; a rejoin is only a hint, so a
/// maze that needs more goes without.
const EFFORT: usize = 500;

pub fn mark_rejoins(code: &mut [Instruction], entry: Pc) {
    let graph = Graph::new(code, entry);
    let Some(post_dominators) = graph.post_dominators() else {
        return;
    };
    for (instruction, post_dominator) in code.iter_mut().zip(post_dominators) {
        if let Op::Branch { rejoin, .. } = &mut instruction.op {
            *rejoin = post_dominator.map(|node| entry + node as Pc);
        }
    }
}

struct Graph {
    successors: Vec<Vec<Node>>,
    predecessors: Vec<Vec<Node>>,
}

impl Graph {
    fn new(code: &[Instruction], entry: Pc) -> Self {
        let mut graph = Self {
            successors: vec![Vec::new(); code.len()],
            predecessors: vec![Vec::new(); code.len()],
        };
        let mut early_exits = Vec::new();
        for (node, instruction) in code.iter().enumerate() {
            match instruction.op {
                Op::Branch { target, .. } if instruction.guard == Condition::ALWAYS => {
                    graph.connect(node, (target - entry) as Node);
                }
                Op::Branch { target, .. } => {
                    for next in [(target - entry) as Node, node + 1] {
                        if exits_at_once(code, entry, next) {
                            early_exits.push((node, next));
                        } else {
                            graph.connect(node, next);
                        }
                    }
                }
                Op::Return(_) | Op::Exit | Op::Trap(_) => {}
                _ => graph.connect(node, node + 1),
            }
        }
        // A loop that ends the kernel has no other way out, so it keeps its last.
        let mut reaches_end = vec![false; code.len()];
        graph.walk_back(code.len() - 1, &mut reaches_end);
        for (node, next) in early_exits.into_iter().rev() {
            if !reaches_end[node] && reaches_end[next] {
                graph.connect(node, next);
                graph.walk_back(node, &mut reaches_end);
            }
        }
        graph
    }

    fn connect(&mut self, from: Node, to: Node) {
        self.successors[from].push(to);
        self.predecessors[to].push(from);
    }

    /// The nodes that lead to `start` and were not `seen` before, in post-order.
    fn walk_back(&self, start: Node, seen: &mut [bool]) -> Vec<Node> {
        let mut order = Vec::new();
        let mut stack = vec![(start, self.predecessors[start].iter())];
        seen[start] = true;
        while let Some((node, predecessors)) = stack.last_mut() {
            if let Some(&next) = predecessors.find(|&&next| !seen[next]) {
                seen[next] = true;
                stack.push((next, self.predecessors[next].iter()));
            } else {
                order.push(*node);
                stack.pop();
            }
        }
        order
    }

    /// Cooper, Harvey and Kennedy's iteration for dominators, on the reversed graph.
    fn post_dominators(&self) -> Option<Vec<Option<Node>>> {
        let nodes = self.successors.len();
        let end = nodes - 1;
        let order = self.walk_back(end, &mut vec![false; nodes]);
        let mut rank = vec![0; nodes];
        for (position, &node) in order.iter().enumerate() {
            rank[node] = position;
        }

        let mut parents = vec![None; nodes];
        parents[end] = Some(end);
        let mut effort = EFFORT * nodes;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            effort = effort.checked_sub(nodes)?;
            for &node in order.iter().rev().skip(1) {
                let mut known = self.successors[node]
                    .iter()
                    .filter(|&&s| parents[s].is_some());
                let mut one = *known.next()?;
                let mut other = known.next().map_or(one, |&next| next);
                while one != other {
                    effort = effort.checked_sub(1)?;
                    let lower = if rank[one] < rank[other] {
                        &mut one
                    } else {
                        &mut other
                    };
                    *lower = parents[*lower]?;
                }
                changed |= parents[node].replace(one) != Some(one);
            }
        }
        Some(parents)
    }
}

/// Whether nothing but a few jumps lie between `node` and an exit.
fn exits_at_once(code: &[Instruction], entry: Pc, mut node: Node) -> bool {
    for _ in 0..4 {
        match code[node] {
            Instruction { op: Op::Exit, .. } => return true,
            Instruction {
                op: Op::Branch { target, .. },
                guard: Condition::ALWAYS,
            } => {
                node = (target - entry) as Node;
            }
            _ => break,
        }
    }
    false
}
