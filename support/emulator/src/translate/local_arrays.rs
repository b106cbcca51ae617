//! Which local array an access is meant for.
//!
//! A compiler puts all of a function's arrays in one variable, and leaves one trace of each: it
//! takes its address as `add.u64 %rd1, %SPL, 32`. This follows those addresses through registers.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use warpwise_ptx::{Instruction, Literal, Operand, Statement};

use crate::compute::Special;

pub const DEPOT: &str = "__local_depot";
const FRAME_POINTERS: [&str; 2] = ["%SP", "%SPL"];
/// What a register holds settles after a few passes, or else nothing is claimed.
const MAX_PASSES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    /// No address of a local array, as far as can be seen.
    Other,
    /// An address in the array that starts at this offset.
    Array(u32),
    Unclear,
}

#[derive(Default)]
pub struct LocalArrays<'m> {
    registers: FxHashMap<&'m str, Holds>,
    starts: BTreeSet<u32>,
}

impl<'m> LocalArrays<'m> {
    pub fn of(body: &'m [Statement]) -> Self {
        let instructions = || {
            body.iter().filter_map(|one: &Statement| match one {
                Statement::Instruction(instruction) => Some(instruction),
                _ => None,
            })
        };
        let mut arrays: Self = Self {
            starts: instructions().filter_map(array_start).collect(),
            ..Self::default()
        };
        let passes: usize = if arrays.starts.is_empty() {
            0
        } else {
            MAX_PASSES
        };
        for _ in 0..passes {
            let changes = instructions().filter(|one: &&Instruction| arrays.follow(one));
            if changes.count() == 0 {
                return arrays;
            }
        }
        Self::default()
    }

    /// The array's offsets in the depot. The last one ends at `u32::MAX`.
    pub fn meant_by(&self, instruction: &Instruction) -> Option<Range<u32>> {
        let address: &Operand =
            (instruction.operands.iter()).find_map(|one: &Operand| match one {
                Operand::Brackets(inside) => inside.first(),
                _ => None,
            })?;
        let Holds::Array(start) = self.held_by(address)? else {
            return None;
        };
        let next: Option<&u32> = self.starts.range(start + 1..).next();
        Some(start..next.copied().unwrap_or(u32::MAX))
    }

    /// Says whether that taught anything.
    fn follow(&mut self, instruction: &'m Instruction) -> bool {
        let Some((results, operands)) = instruction.operands.split_first() else {
            return false;
        };
        let Some(new) = self.result_of(instruction, operands) else {
            return false;
        };
        let (results, new): (&[Operand], Holds) = match results {
            Operand::Vector(parts) if new == Holds::Other => (parts, new),
            Operand::Vector(parts) => (parts, Holds::Unclear),
            Operand::Pair(value, _) => (std::slice::from_ref(value), new),
            _ => (std::slice::from_ref(results), new),
        };
        let mut has_changed: bool = false;
        for result in results {
            if let Operand::Name(name) = result {
                let old: Option<Holds> = self.registers.get(name.as_str()).copied();
                let joined: Holds = old.map_or(new, |old: Holds| either(old, new));
                has_changed |= self.registers.insert(name, joined) != Some(joined);
            }
        }
        has_changed
    }

    /// `None` while an operand that matters has not been reached.
    fn result_of(&self, instruction: &Instruction, operands: &[Operand]) -> Option<Holds> {
        use Holds::{Other, Unclear};
        if let Some(start) = array_start(instruction) {
            return Some(Holds::Array(start));
        }
        let held = |position: usize| self.held_by(operands.get(position)?);
        let offset = |position: usize| held(position).unwrap_or(Other);
        Some(match instruction.name.split('.').next()? {
            "mov" | "cvt" | "cvta" => held(0)?,
            "selp" => either(held(0)?, held(1)?),
            "add" | "or" => match (held(0)?, held(1)?) {
                (Other, one) | (one, Other) => one,
                _ => Unclear,
            },
            "sub" if offset(1) == Other => held(0)?,
            "mad" if (offset(0), offset(1)) == (Other, Other) => held(2)?,
            _ if (0..operands.len()).all(|position: usize| offset(position) == Other) => Other,
            _ => Unclear,
        })
    }

    fn held_by(&self, operand: &Operand) -> Option<Holds> {
        match operand {
            Operand::Name(name) if name.starts_with(DEPOT) => Some(Holds::Unclear),
            // A name without `%` is a variable's.
            Operand::Name(name) | Operand::Offset(name, _)
                if name.starts_with('%') && Special::from_name(name).is_none() =>
            {
                self.registers.get(name.as_str()).copied()
            }
            _ => Some(Holds::Other),
        }
    }
}

fn either(one: Holds, other: Holds) -> Holds {
    if one == other { one } else { Holds::Unclear }
}

fn array_start(instruction: &Instruction) -> Option<u32> {
    match &instruction.operands[..] {
        [
            _,
            Operand::Name(base),
            Operand::Literal(Literal::Integer(start)),
        ] if instruction.name.starts_with("add.u") && FRAME_POINTERS.contains(&&**base) => {
            u32::try_from(*start)
                .ok()
                .filter(|&start: &u32| start < u32::MAX)
        }
        _ => None,
    }
}
