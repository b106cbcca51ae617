//! Makes checks that can panic, such as those of bounds, cheap.

use std::collections::{HashMap, HashSet};
use std::iter;

use llvm_sys::LLVMOpcode::*;

use crate::llvm::{Block, Branch, Instruction, Module, Value};
use crate::panics::{Guard, Message, Trap};

/// How many instructions a check may move up, which bounds the time and the registers it takes.
const REACH: usize = 200;

/// The instructions between a branch and its trap, each with the block that comes before its own.
type Way<'m> = Vec<(Block<'m>, Instruction<'m>)>;

/// Turns each branch to a trap into the one instruction `@failed trap`.
///
/// As a branch, a bounds check is a second exit from its loop, and LLVM does not unroll such a
/// loop. It learns nothing from a predicated trap, so this waits until needless checks are gone.
pub fn predicate(module: &Module) {
    for branch in module
        .instructions()
        .filter_map(Instruction::as_conditional_branch)
    {
        _ = predicate_side(branch, true).or_else(|| predicate_side(branch, false));
    }
}

/// `None` if that side of the branch does more than panic.
fn predicate_side<'m>(branch: Branch<'m>, fails_on: bool) -> Option<()> {
    let (way, end, trap): (Way, Instruction, Trap) = way_to_trap(branch, fails_on)?;
    // What only the message reads stays behind its branch, unless that would cost a loop its unrolling.
    let must_wait =
        |&(_, one): &(Block, Instruction)| one.opcode() != LLVMPHI && !can_run_early(one);
    if way.iter().any(must_wait) && !is_in_loop(branch.block()) {
        return None;
    }
    // What each value of the way is, as seen from the branch.
    let mut early: HashMap<Value, Option<Value>> = HashMap::new();
    for (from, one) in way {
        let seen = |value: Value<'m>| early.get(&value).copied().unwrap_or(Some(value));
        let value: Option<Value> = match one.opcode() {
            LLVMPHI => one
                .incoming()
                .into_iter()
                .find(|(block, _): &(Block, Value)| *block == from)
                .and_then(|(_, value): (Block, Value)| seen(value)),
            _ if can_run_early(one) => {
                let operands: Option<Vec<Value>> = one.operands().into_iter().map(seen).collect();
                operands.map(|operands: Vec<Value>| one.copy_before(*branch, &operands).value())
            }
            _ => None,
        };
        early.insert(one.value(), value);
    }
    let message: Message = trap.message.map(|value: Value| {
        let seen: Option<Value> = early.get(&value).copied().unwrap_or(Some(value));
        seen.map_or_else(Message::unknown, Message::from)
    });
    let guard: Option<Guard> = Some(Guard {
        predicate: branch.condition(),
        fails_on,
    });
    Trap { guard, message }.insert(*branch, end);
    branch.fix_condition(!fails_on);
    Some(())
}

fn way_to_trap(branch: Branch<'_>, side: bool) -> Option<(Way<'_>, Instruction<'_>, Trap<'_>)> {
    const HINTS: [&str; 3] = [
        "llvm.lifetime.",
        "llvm.assume",
        "llvm.experimental.noalias.",
    ];
    let (mut from, mut next): (Block, Instruction) = (branch.block(), branch.target(side));
    let mut way: Way = Vec::new();
    for _ in 0..REACH {
        if let Some(trap) = Trap::of(next) {
            return trap.guard.is_none().then_some((way, next, trap));
        }
        match next.opcode() {
            LLVMBr if next.as_conditional_branch().is_none() => {
                from = next.block();
                next = from.successors()[0].instructions()[0];
                continue;
            }
            LLVMLoad if next.is_atomic() || next.is_volatile_load() => return None,
            LLVMPHI | LLVMLoad | LLVMGetElementPtr | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem => {
                way.push((from, next))
            }
            _ if can_run_early(next) => way.push((from, next)),
            _ if calls_any(next, &HINTS) => {}
            _ => return None,
        }
        next = next.next()?;
    }
    None
}

fn is_in_loop(start: Block) -> bool {
    let (mut seen, mut waiting): (HashSet<Block>, Vec<Block>) =
        (HashSet::new(), start.successors());
    while let Some(block) = waiting.pop() {
        if seen.insert(block) {
            waiting.extend(block.successors());
        }
    }
    seen.contains(&start)
}

/// Makes one check of those that one source line has in a row, as in an unrolled loop, and gives every
/// trap its last form.
///
/// NVIDIA's assembler moves no load across a trap, so each check makes the next load wait. A thread
/// that would fail the later check now fails sooner, but on the same line and with that check's message.
pub fn merge(module: &Module) {
    for first in module.instructions() {
        let Some(trap) = Trap::of(first) else {
            continue;
        };
        let (mut guard, mut traps): (Option<Guard>, Vec<Trap>) = (trap.guard, vec![trap]);
        let following = iter::successors(first.next(), |one| one.next());
        let mut between: Vec<_> = following.take(REACH).take_while(can_be_passed).collect();
        for check in between.clone() {
            if let Some(own) = &mut guard
                && let Some(Trap {
                    guard: Some(theirs),
                    message,
                }) = Trap::of(check)
                && theirs.fails_on == own.fails_on
                && check.has_location_of(first)
                && hoist(theirs.predicate, first, &mut between)
            {
                let message: Message =
                    message.map(|value: Value| match hoist(value, first, &mut between) {
                        true => value.into(),
                        false => Message::unknown(),
                    });
                // LLVM would turn a plain `and` of two comparisons into a 64-bit maximum, which costs twice as much.
                let join: &str = if own.fails_on {
                    "or.pred $0, $1, $2;"
                } else {
                    "and.pred $0, $1, $2;"
                };
                own.predicate = first
                    .add_assembly_before(first, join, &[own.predicate, theirs.predicate], true)
                    .value();
                traps.push(Trap {
                    guard: Some(theirs),
                    message,
                });
                check.remove();
            }
        }
        if first.assembly().is_some() {
            Trap::finish(first, guard, &traps);
        }
    }
}

/// What a thread prints, or shows to the others, must still happen before it fails.
fn can_be_passed(instruction: &Instruction) -> bool {
    let is_plain = |name: String| name.starts_with("llvm.") && !name.starts_with("llvm.nvvm.");
    match instruction.opcode() {
        LLVMCall => {
            Trap::of(*instruction).is_some()
                || instruction.callee().is_some_and(|one| is_plain(one.name()))
        }
        _ => !instruction.is_atomic(),
    }
}

/// Moves before `place` those of `between` that `value` depends on, unless one of them cannot run early.
fn hoist<'m>(value: Value<'m>, place: Instruction<'m>, between: &mut Vec<Instruction<'m>>) -> bool {
    let (mut needed, mut waiting): (Vec<Instruction>, Vec<Instruction>) =
        (Vec::new(), value.as_instruction().into_iter().collect());
    while let Some(input) = waiting.pop() {
        if between.contains(&input) && !needed.contains(&input) {
            if !can_run_early(input) {
                return false;
            }
            needed.push(input);
            waiting.extend(input.inputs());
        }
    }
    for early in between.extract_if(.., |one| needed.contains(one)) {
        early.move_before(place);
    }
    true
}

/// Reads no memory, and is defined for any operands.
fn can_run_early(instruction: Instruction) -> bool {
    const PURE: [&str; 11] = [
        "llvm.smin.",
        "llvm.smax.",
        "llvm.umin.",
        "llvm.umax.",
        "llvm.abs.",
        "llvm.uadd.sat.",
        "llvm.usub.sat.",
        "llvm.fabs.",
        "llvm.sqrt.",
        "llvm.fptosi.sat.",
        "llvm.fptoui.sat.",
    ];
    match instruction.opcode() {
        LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMLShr | LLVMAShr | LLVMAnd | LLVMOr
        | LLVMXor | LLVMICmp | LLVMSelect | LLVMTrunc | LLVMZExt | LLVMSExt | LLVMFreeze => true,
        LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFNeg | LLVMFCmp | LLVMFPExt
        | LLVMFPTrunc | LLVMUIToFP | LLVMSIToFP | LLVMBitCast | LLVMPtrToInt | LLVMExtractValue => {
            true
        }
        LLVMUDiv | LLVMURem => instruction.operands()[1]
            .bits()
            .is_some_and(|divisor: u64| divisor != 0),
        _ => calls_any(instruction, &PURE),
    }
}

fn calls_any(instruction: Instruction, prefixes: &[&str]) -> bool {
    let name: String = instruction
        .callee()
        .map(|callee| callee.name())
        .unwrap_or_default();
    prefixes
        .iter()
        .any(|prefix: &&str| name.starts_with(prefix))
}
