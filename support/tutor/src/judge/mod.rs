//! From an answer to its verdict.

mod attempt;
mod kernel;
mod observing;
mod program;
mod quiet;
mod source;
mod telling;

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};
use warpwise_emulator::FindingKind::{Hang, OverBudget};

use crate::answer::Answer;
use crate::compiler::{Built, Compiled, Compiler};
use crate::cores::on_all_cores;
use crate::verdict::{Status, Verdict};
pub use attempt::attempt_all;
pub use observing::{record, trace};

/// A verdict, and the words for what was printed on the way to it.
struct Hearing {
    verdict: Verdict,
    printed: Option<String>,
}

/// An `Err` is the fault of the tools or of the exercise, and spoils no other answer.
pub fn judge_all(answers: &[Answer], compiler: &Compiler) -> Vec<Result<Verdict>> {
    judge_compiled(answers, compiler.compile_all(answers), compiler)
}

pub fn judge_compiled(
    answers: &[Answer],
    compiled: Vec<Result<Compiled>>,
    compiler: &Compiler,
) -> Vec<Result<Verdict>> {
    let work: Vec<(&Answer, Result<Compiled>)> = answers.iter().zip(compiled).collect();
    on_all_cores(
        &work,
        |(answer, compiled): &(&Answer, Result<Compiled>)| match compiled {
            Err(why) => Err(anyhow!("{why:#}")),
            Ok(Err(verdict)) => Ok(verdict.clone()),
            Ok(Ok(built)) => {
                panic::catch_unwind(AssertUnwindSafe(|| judge(answer, built, compiler)))
                    .unwrap_or_else(|_| Err(anyhow!("the judge broke down on {}", answer.path())))
            }
        },
    )
}

fn judge(answer: &Answer, built: &Built, compiler: &Compiler) -> Result<Verdict> {
    let Hearing {
        mut verdict,
        printed,
    }: Hearing = match &built.program {
        Some(program) => program::judge(answer, program, compiler.patience)?,
        None => kernel::judge(answer, &built.ptx)?,
    };
    match verdict.status {
        // What the emulator cannot load may be a neighbour's.
        Status::CompileError if built.is_shared => {
            return (compiler.compile(answer)?)
                .map_or_else(Ok, |alone: Built| judge(answer, &alone, compiler));
        }
        Status::MissedGoal | Status::Finding(Hang | OverBudget) if built.program.is_none() => {
            verdict = without_printing(answer, built, compiler, verdict)?;
        }
        _ => {}
    }
    if let Some(printed) = printed {
        verdict.message = format!("{printed}\n\n{}", verdict.message);
    }
    verdict.rests_on_one_file = built.sources.len() == 1;
    Ok(verdict)
}

/// Printing takes thousands of instructions, which neither a goal nor the budget should count.
fn without_printing(
    answer: &Answer,
    built: &Built,
    compiler: &Compiler,
    loud: Verdict,
) -> Result<Verdict> {
    let Some((_folder, copy)) = quiet::copy(answer, &built.sources)? else {
        return Ok(loud);
    };
    let Ok(built) = compiler.compile(&copy)? else {
        return Ok(loud);
    };
    let mut quiet: Verdict = kernel::judge(answer, &built.ptx)?.verdict;
    // If it is right only with its printing, then that does some of the work.
    if loud.status == Status::MissedGoal && quiet.counters.is_none() {
        return Ok(loud);
    }
    quiet.message += "\n\nnote: this verdict is on your kernel without its printing";
    Ok(quiet)
}
