//! Runs that give no verdict: a solution's for the record, and an answer's for its trace.

use anyhow::Result;
use warpwise_emulator::trace::{Plan, Trace};
use warpwise_emulator::{Location, Tools};
use warpwise_trace::Page;
use warpwise_values::{Array, Contents};

use super::attempt::Attempt;
use super::kernel::attempt;
use super::source::Source;
use crate::answer::Answer;
use crate::compiler::Compiler;
use crate::set::{Case, Record, Run};

/// What a solution leaves in the outputs that its cases do not spell out, as far as it runs.
pub fn record(solution: &Answer, ptx: &str) -> Result<Record> {
    let mut record: Record = Record::default();
    for case in solution
        .exercise
        .cases
        .iter()
        .filter(|case: &&Case| !case.is_spelt_out())
    {
        let (Some(launch), Ok(attempt)) = (
            case.launch(),
            attempt(solution, ptx, case, Tools::default(), None)?,
        ) else {
            continue;
        };
        for output in launch.recorded() {
            if let Some(Contents { element, bytes, .. }) = attempt.buffer(&output.parameter.name) {
                record.set(launch, output, Array::listed(element, bytes.clone()));
            }
        }
    }
    Ok(record)
}

/// `None` if the answer launches no kernel.
pub fn trace(answer: &Answer, case: &Case) -> Result<Option<Page>> {
    let Ok(built) = Compiler::default().compile(answer)? else {
        return Ok(None);
    };
    if let (Some(program), Run::Program { arguments, .. }) = (&built.program, &case.run) {
        return super::program::trace(program, arguments);
    }
    let tools: Tools = Tools {
        check: true,
        profile: false,
    };
    let attempt: Option<Attempt> =
        attempt(answer, &built.ptx, case, tools, Some(Plan::default()))?.ok();
    let (title, source): (&str, Source) = (
        &format!("{}: {}", answer.exercise.name, case.title),
        Source(answer),
    );
    let page = |trace: Trace| {
        warpwise_trace::page(&trace, title, 1, |location: &Location| {
            source.place(location)
        })
    };
    Ok(attempt
        .and_then(|one: Attempt| one.watched.seen.trace)
        .map(page))
}
