//! What a kernel asks of the compiler: launch bounds, unrolling and a newer architecture.
//!
//! The kit leaves each request as a comment in inline assembly, such as `// Hint: threads 256`.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};

use crate::llvm::{Block, Function, Instruction, Loop, Module};
use crate::{Job, symbols};

const HINT: &str = "// Hint: ";
/// A loop's last branch carries its request, and LLVM drops the branch of an empty block. Calling this
/// keeps the block until the loop has its final shape.
const FILLER: &str = "llvm.sideeffect";

/// Must run before any pass does, while each loop still directly follows its request.
pub fn apply(program: &Module, job: &Job) -> Result<()> {
    for function in program.functions() {
        for comment in function.instructions() {
            let Some((name, number)) = hint(comment) else {
                continue;
            };
            match name.as_str() {
                "threads" => function.set_property("nvvm.maxntid", &number.to_string()),
                "blocks" => function.set_property("nvvm.minctasm", &number.to_string()),
                "architecture" if number <= job.options.architecture => {}
                "architecture" => symbols::set_architecture(function, number)?,
                "unroll" => unroll_after_calls_of(function, number, program)?,
                _ => bail!("unknown hint `{name}`"),
            }
            comment.remove();
        }
    }
    Ok(())
}

pub fn remove_fillers(module: &Module) {
    let is_filler = |call: &Instruction| {
        call.callee()
            .is_some_and(|one: Function| one.name() == FILLER)
    };
    module
        .instructions()
        .filter(is_filler)
        .for_each(Instruction::remove);
}

fn hint(instruction: Instruction) -> Option<(String, u32)> {
    let text: String = instruction.assembly()?;
    let (name, number): (&str, &str) = text.strip_prefix(HINT)?.split_once(' ')?;
    Some((name.to_owned(), number.parse().ok()?))
}

/// `rounds` is 0 for all of them.
fn unroll_after_calls_of(request: Function, rounds: u32, program: &Module) -> Result<()> {
    let (property, count): (&str, Option<u32>) = match rounds {
        0 => ("llvm.loop.unroll.full", None),
        1 => ("llvm.loop.unroll.disable", None),
        _ => ("llvm.loop.unroll.count", Some(rounds)),
    };
    let is_request =
        |call: &Instruction| call.callee().is_some_and(|one: Function| *one == *request);
    for caller in program.functions() {
        for call in caller.instructions().into_iter().filter(is_request) {
            let next: Loop = next_loop(caller, call.block()).with_context(|| {
                format!(
                    "in `{}`, no loop follows `unrolled`: write `for … in unrolled(…)`",
                    caller.path()
                )
            })?;
            next.describe(program.intrinsic(FILLER), property, count);
            call.remove_call_attribute("noinline");
        }
    }
    request.force_inlining();
    Ok(())
}

/// The loop that `start` leads straight into.
fn next_loop<'m>(function: Function<'m>, start: Block<'m>) -> Option<Loop<'m>> {
    let mut last: Block = start;
    loop {
        let [next]: [Block; 1] = last.successors().try_into().ok()?;
        let mut others: Vec<Block> = function.blocks();
        others.retain(|&one: &Block| one != last && one.successors().contains(&next));
        if !others.is_empty() {
            let outside: HashSet<Block> = reachable_without(function, next);
            others.retain(|one: &Block| !outside.contains(one));
            return (outside.contains(&last) && !others.is_empty()).then_some(Loop {
                top: next,
                ends: others,
            });
        }
        if next == start {
            return None;
        }
        last = next;
    }
}

fn reachable_without<'m>(function: Function<'m>, avoided: Block<'m>) -> HashSet<Block<'m>> {
    let mut seen: HashSet<Block> = HashSet::new();
    let mut waiting: Vec<Block> = vec![function.blocks()[0]];
    while let Some(block) = waiting.pop() {
        if block != avoided && seen.insert(block) {
            waiting.extend(block.successors());
        }
    }
    seen
}
