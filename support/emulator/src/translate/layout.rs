//! Telling two programs apart that compile to the same instructions:
//!
//! ```text
//! if (t < n) { sync; v = …; }        if (t >= n) { out[t] = 0; return; }
//! out[t] = v;                        sync; out[t] = …;
//! ```
//!
//! The first passes a barrier by. In the second, the compiler makes one store of two. Only the
//! positions in the source differ, and where those leave any doubt, it counts as the second.

use crate::SourceLine;
use crate::program::{Instruction, Op, Origin, Pc};

pub struct Layout<'p> {
    pub code: &'p [Instruction],
    pub origins: &'p [Origin],
    pub branch: Pc,
    /// The instructions on the way that has the barriers.
    pub way: &'p [Pc],
}

impl Layout<'_> {
    /// Whether the source has `store` once, after the `if` or the loop of the branch.
    pub fn follows_the_branch(&self, store: Pc) -> bool {
        let (Some(branch), Some(own)) = (self.source(self.branch), self.source(store)) else {
            return false;
        };
        let is_between = |one: &&SourceLine| {
            one.file == own.file
                && one.file == branch.file
                && (branch.line..own.line).contains(&one.line)
        };
        let is_barrier = |&&pc: &&Pc| matches!(self.code[pc as usize].op, Op::Barrier(_));
        let mut barriers = self.way.iter().filter(is_barrier);
        if !barriers.any(|&pc: &Pc| self.source(pc).filter(is_between).is_some()) {
            return false;
        }
        if self.origins[store as usize].location.is_rust() {
            // Our build gives a merged store the line of what comes next, at the latest of `ret`.
            let ends =
                |&pc: &Pc| !matches!(self.code[pc as usize].op, Op::Compute(_) | Op::Special(..));
            let next: Option<Pc> = (store + 1..self.code.len() as Pc).find(ends);
            return next.is_some_and(|pc: Pc| self.source(pc) != Some(own));
        }
        // nvcc gives it the line of either, but has columns: a body is indented, and starts at once.
        let body = || {
            self.way
                .iter()
                .filter_map(|&pc: &Pc| self.source(pc).filter(is_between))
        };
        let is_indented = |one: &SourceLine| one.column > branch.column;
        own.column <= branch.column
            && body().any(|one: &SourceLine| is_indented(one) && one.line <= branch.line + 1)
            && body().all(|one: &SourceLine| is_indented(one) || one.line == branch.line)
    }

    fn source(&self, pc: Pc) -> Option<&SourceLine> {
        self.origins[pc as usize].location.source.as_ref()
    }
}
