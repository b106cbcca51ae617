//! Telling a thread that passes a barrier by from one that returns before it, which is no mistake.

use rustc_hash::FxHashSet;

use super::layout::Layout;
use crate::program::{Bypass, Callee, Cell, Instruction, Op, Origin, Pc};
use crate::registers::{Condition, Source};
use crate::{SourceLine, Space};

/// Steps allowed for each instruction. Compiled code needs about its depth of nesting.
const EFFORT: usize = 200;
/// How many calls and jumps are followed in search of more work.
const MAX_HOPS: u32 = 16;

pub fn find(code: &[Instruction], origins: &[Origin]) -> Vec<Bypass> {
    let has_barrier: bool = (code.iter()).any(|one: &Instruction| matches!(one.op, Op::Barrier(_)));
    let mut search: Search = Search {
        code,
        origins,
        effort: if has_barrier { EFFORT * code.len() } else { 0 },
    };
    let branches = 0..code.len() as Pc;
    branches
        .flat_map(|branch: Pc| search.at(branch))
        .flatten()
        .collect()
}

struct Search<'p> {
    code: &'p [Instruction],
    origins: &'p [Origin],
    effort: usize,
}

impl Search<'_> {
    fn at(&mut self, branch: Pc) -> Option<Vec<Bypass>> {
        let Instruction { guard, op } = &self.code[branch as usize];
        let &Op::Branch { target, rejoin } = op else {
            return None;
        };
        let rejoin: Pc = rejoin.filter(|_| *guard != Condition::ALWAYS)?;
        let ways: [FxHashSet<Pc>; 2] = [self.way(branch + 1, rejoin)?, self.way(target, rejoin)?];
        let mut bypasses: Vec<Bypass> = Vec::new();
        for is_taken in [false, true] {
            let own: &FxHashSet<Pc> = &ways[usize::from(is_taken)];
            let only_other = ways[usize::from(!is_taken)].difference(own).copied();
            let mut misses: Vec<Pc> = only_other.filter(|&pc: &Pc| self.may_wait(pc)).collect();
            if misses.is_empty() {
                continue;
            }
            let chosen: FxHashSet<Cell> = (ways.iter().flatten())
                .flat_map(|&pc: &Pc| self.written(pc))
                .collect();
            let way: Vec<Pc> = ways[usize::from(!is_taken)].iter().copied().collect();
            let layout: Layout = Layout {
                code: self.code,
                origins: self.origins,
                branch,
                way: &way,
            };
            if let Some(work) = self.work_from(rejoin, Some((chosen, &layout)), MAX_HOPS) {
                misses.retain(|&barrier: &Pc| !self.ends_a_loop_early(branch, work, barrier));
                bypasses.push(Bypass {
                    branch,
                    is_taken,
                    misses,
                    length: way.len(),
                });
            }
        }
        Some(bypasses)
    }

    /// The instructions from `start` until `rejoin`.
    fn way(&mut self, start: Pc, rejoin: Pc) -> Option<FxHashSet<Pc>> {
        let (mut seen, mut next): (FxHashSet<Pc>, Vec<Pc>) = (FxHashSet::default(), vec![start]);
        while let Some(pc) = next.pop() {
            self.effort = self.effort.checked_sub(1)?;
            if pc == rejoin || !seen.insert(pc) {
                continue;
            }
            let Instruction { guard, op } = &self.code[pc as usize];
            match *op {
                Op::Branch { target, .. } if *guard == Condition::ALWAYS => next.push(target),
                Op::Branch { target, .. } => next.extend([target, pc + 1]),
                Op::Return(_) | Op::Exit | Op::Trap(_) => {}
                _ => next.push(pc + 1),
            }
        }
        Some(seen)
    }

    fn may_wait(&self, pc: Pc) -> bool {
        match &self.code[pc as usize].op {
            Op::Call(call) => !matches!(call.callee, Callee::System(_)),
            op => matches!(op, Op::Barrier(_)),
        }
    }

    /// The first thing that a thread at `pc` does beside computing, if it does not just end.
    ///
    /// Compilers make one store of the last before a `return` and the kernel's own last. So a store
    /// is in doubt if it takes a register that is chosen by the way that the thread came.
    fn work_from(
        &mut self,
        mut pc: Pc,
        choice: Option<(FxHashSet<Cell>, &Layout)>,
        mut hops: u32,
    ) -> Option<Pc> {
        let (chosen, layout): (Option<FxHashSet<Cell>>, Option<&Layout>) = choice.unzip();
        let mut chosen: FxHashSet<Cell> = chosen.unwrap_or_default();
        loop {
            self.effort = self.effort.checked_sub(1)?;
            let Instruction { guard, op } = &self.code[pc as usize];
            let is_chosen: bool = (self.read(pc).iter()).any(|cell: &Cell| chosen.contains(cell));
            match op {
                Op::Exit | Op::Trap(_) => return None,
                Op::Return(_) => return self.work_after_return(pc, hops.checked_sub(1)?),
                &Op::Branch { target, .. } if *guard == Condition::ALWAYS => {
                    (pc, hops) = (target, hops.checked_sub(1)?);
                    continue;
                }
                Op::Store(access, _) if access.space == Some(Space::Local) => {}
                Op::Store(..) | Op::Atomic(_)
                    if layout.is_some_and(|layout: &Layout| layout.follows_the_branch(pc)) =>
                {
                    return Some(pc);
                }
                _ if is_chosen => chosen.extend(self.written(pc)),
                Op::Compute(_) | Op::Special(..) | Op::Load(..) | Op::Texture(_) => {}
                _ => return Some(pc),
            }
            pc += 1;
        }
    }

    fn work_after_return(&mut self, end: Pc, hops: u32) -> Option<Pc> {
        self.effort = self.effort.checked_sub(self.code.len())?;
        let function: u32 = self.origins[end as usize].function;
        (0..)
            .zip(self.code)
            .find_map(|(pc, one): (Pc, &Instruction)| {
                let is_caller: bool = matches!(&one.op, Op::Call(call)
                if matches!(call.callee, Callee::Function(callee) if callee == function));
                is_caller.then(|| self.work_from(pc + 1, None, hops))?
            })
    }

    /// A loop's only way out may be `if (done) { *out = …; return; }`. That store stands before the
    /// barrier in the source, where one after the loop does not.
    fn ends_a_loop_early(&self, branch: Pc, work: Pc, barrier: Pc) -> bool {
        let lines: [Option<&SourceLine>; 3] = [branch, work, barrier]
            .map(|pc: Pc| self.origins[pc as usize].location.source.as_ref());
        let [Some(branch), Some(line), Some(barrier)] = lines else {
            return false;
        };
        !matches!(self.code[work as usize].op, Op::Branch { .. })
            && line.file == barrier.file
            && (branch.line..barrier.line).contains(&line.line)
    }

    /// Only of what computes or touches memory.
    fn read(&self, pc: Pc) -> Vec<Cell> {
        let sources: Vec<Source> = match &self.code[pc as usize].op {
            Op::Load(access, _) => vec![access.base],
            Op::Store(access, values) => [&[access.base], &values[..]].concat(),
            Op::Atomic(atomic) => [&[atomic.access.base], &atomic.operands[..]].concat(),
            _ => Vec::new(),
        };
        let flow = self.origins[pc as usize].flow.iter();
        let registers = sources.into_iter().filter_map(Source::register);
        (flow.flat_map(|flow| flow.reads.clone()))
            .chain(registers.map(Cell::Value))
            .collect()
    }

    fn written(&self, pc: Pc) -> Vec<Cell> {
        let flow = self.origins[pc as usize].flow.iter();
        let computed = flow.flat_map(|flow| flow.writes.iter().map(|write: &(Cell, u64)| write.0));
        computed
            .chain(self.code[pc as usize].op.results())
            .collect()
    }
}
