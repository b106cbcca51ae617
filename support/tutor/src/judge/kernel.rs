//! Runs a kernel's cases on the emulator, and stops at the first that goes wrong.

use std::collections::HashSet;

use anyhow::{Context, Result};
use warpwise::{Error, Gpu, Kernels, Ptx};
use warpwise_emulator::trace::Plan;
use warpwise_emulator::{Budgets, Finding, FindingKind, LineProfile, Profile, Tools};
use warpwise_nvidia::DeviceChoice;
use warpwise_values::Mismatch;
use warpwise_words::grouped;

use super::attempt::{Attempt, Refusal};
use super::source::Source;
use super::{Hearing, telling};
use crate::answer::Answer;
use crate::goal::{Bound, Counter, Goal, counts};
use crate::set::{Case, Exercise, Launch};
use crate::verdict::{Status, Verdict};

/// Many times what any case needs, and yet an endless loop is soon over.
const MOST_INSTRUCTIONS: u64 = 3_000_000;
const MOST_FINDINGS: usize = 3;

/// `ptx` is what `answer` compiled to.
pub fn judge(answer: &Answer, ptx: &str) -> Result<Hearing> {
    let (exercise, source): (&Exercise, Source) = (answer.exercise, Source(answer));
    let mut verdict: Verdict = telling::all_right(exercise);
    let (mut notes, mut printed): (Vec<Finding>, Option<String>) = (Vec::new(), None);
    for (index, case) in exercise.cases.iter().enumerate() {
        let is_measured: bool = index == exercise.measured_case();
        let tools: Tools = Tools {
            check: true,
            profile: is_measured || !case.goals.is_empty(),
        };
        let mut attempt: Attempt = match attempt(answer, ptx, case, tools, None)? {
            Ok(attempt) => attempt,
            Err(verdict) => return Ok(Hearing { verdict, printed }),
        };
        let prints: Option<String> = telling::printed("kernel", case, &attempt.watched.printed);
        notes.append(&mut attempt.watched.seen.notes);
        let is_fatal = |note: &mut Finding| exercise.fails_on.contains(&Status::Finding(note.kind));
        attempt
            .watched
            .seen
            .findings
            .splice(..0, notes.extract_if(.., is_fatal));

        if let Some(mut verdict) = failure(&source, case, &mut attempt)? {
            verdict.message += &(remarks(notes, &source) + &source.remark_on_signature());
            verdict.case = Some(index);
            return Ok(Hearing {
                verdict,
                printed: prints.or(printed),
            });
        }
        printed = printed.or(prints);
        let profile: Profile = attempt.watched.seen.profile.unwrap_or_default();
        let count = |counter: &Counter| (counter.read)(&profile.totals);
        verdict.measure(index, case, count, |goal: Goal| {
            worst_line(goal, &profile, &source)
        });
        if is_measured {
            verdict.counters = Some(counts(count));
        }
    }
    verdict.message += &remarks(notes, &source);
    Ok(Hearing { verdict, printed })
}

/// On a device of its own, since a fault sticks.
pub(super) fn attempt(
    answer: &Answer,
    ptx: &str,
    case: &Case,
    tools: Tools,
    plan: Option<Plan>,
) -> Result<Result<Attempt, Verdict>> {
    let launch: &Launch = case.launch().context("a program has no kernel")?;
    let gpu: Gpu = Gpu::choose(DeviceChoice::Emulator, budgets())?;
    let kernels: Kernels = match load(&gpu, answer, ptx, case, launch) {
        Ok(kernels) => kernels,
        Err(verdict) => return Ok(Err(verdict)),
    };
    gpu.driver().use_tools(tools);
    gpu.driver().trace(plan);
    let refused = |(status, why): Refusal| {
        status.because(format!(
            "With {}:\n\nerror[{}]: {why}",
            case.title,
            status.name()
        ))
    };
    let kernel: &str = &answer.exercise.kernel();
    Ok(Attempt::make(&gpu, &kernels, kernel, answer.language, launch)?.map_err(refused))
}

fn budgets() -> Budgets {
    Budgets {
        block_instructions: MOST_INSTRUCTIONS,
        launch_instructions: MOST_INSTRUCTIONS,
        waiting_instructions: MOST_INSTRUCTIONS / 10,
        // The same work must get the same verdict each time.
        workers: 1,
        ..Budgets::default()
    }
}

fn load(
    gpu: &Gpu,
    answer: &Answer,
    ptx: &str,
    case: &Case,
    launch: &Launch,
) -> Result<Kernels, Verdict> {
    let kernel: &str = &answer.exercise.kernel();
    let wrong = |fault: &str| {
        let wanted: String = Source(answer).declaration();
        Status::WrongSignature.because(format!(
            "error: {fault}\nhelp: the judge launches\n    {wanted}"
        ))
    };
    if !ptx.contains(&format!(".entry {kernel}(")) {
        return Err(wrong(&format!("the file has no kernel named `{kernel}`")));
    }
    let cannot_run = |error: Error| {
        Status::CompileError.because(format!(
            "error: the emulator cannot run this kernel: {error}"
        ))
    };
    let modules: [&str; 1] = [ptx];
    // SAFETY: no launcher is called on it.
    let kernels: Kernels = gpu
        .load(unsafe { Ptx::new(&modules) })
        .map_err(cannot_run)?;
    kernels.function(kernel).map_err(cannot_run)?;
    let params = kernels.signature(kernel).map_err(cannot_run)?.params.iter();
    let taken: Vec<usize> = params.map(|param| param.size).collect();
    let passed: Vec<usize> = launch.parameter_bytes().collect();
    if taken != passed {
        let fault: String = match answer.is_started() {
            true => "the kernel's parameters have changed".to_owned(),
            false => format!(
                "{}this case does not fit the starter's parameters",
                case.place
            ),
        };
        return Err(wrong(&format!(
            "{fault}\nnote: the kernel takes {taken:?} bytes, and is passed {passed:?}"
        )));
    }
    Ok(kernels)
}

/// A finding comes before a wrong result, which it explains.
fn failure(source: &Source, case: &Case, attempt: &mut Attempt) -> Result<Option<Verdict>> {
    let exercise: &Exercise = source.0.exercise;
    let has_finished: bool = attempt.watched.fault.is_none();
    let mut findings: Vec<Finding> = std::mem::take(&mut attempt.watched.seen.findings);
    if !has_finished {
        let fault: Finding = findings
            .pop()
            .context("the emulator stopped without a finding")?;
        findings.insert(0, fault);
    }
    let wrong: Option<Mismatch> = attempt.first_wrong(exercise, case)?;
    let status: Status = match (findings.first(), &wrong) {
        (Some(finding), _) => Status::Finding(finding.kind),
        (None, Some(_)) => Status::WrongResult,
        (None, None) => return Ok(None),
    };
    let mut parts: Vec<String> = vec![format!("With {}:{}", case.title, telling::inputs(case))];
    let shown = findings.into_iter().take(MOST_FINDINGS);
    parts.extend(shown.map(|finding: Finding| source.render(without_budget_advice(finding))));
    parts.extend(match wrong {
        Some(wrong) => Some(telling::wrong_result(exercise, case, attempt, &wrong)?),
        None => has_finished.then(|| "The result was right this time, but only by luck.".into()),
    });
    Ok(Some(status.because(parts.join("\n\n"))))
}

/// A learner cannot raise the judge's budgets.
fn without_budget_advice(mut finding: Finding) -> Finding {
    if finding.cure.contains("budget") {
        finding.cure = match finding.kind {
            FindingKind::Hang => "see that every loop ends, for every thread",
            _ => "this exercise needs far less; look for a loop or a recursion without an end",
        }
        .into();
    }
    finding
}

/// The first note of each kind, since case after case brings the same.
fn remarks(notes: Vec<Finding>, source: &Source) -> String {
    let mut kinds: HashSet<FindingKind> =
        HashSet::from([FindingKind::ListCut, FindingKind::NeverWritten]);
    (notes.into_iter())
        .filter(|note: &Finding| kinds.insert(note.kind))
        .map(|note: Finding| format!("\n\n{}", source.render(note)))
        .collect()
}

/// The line that adds most to a count that is too high. The longest chain belongs to no line.
fn worst_line(goal: Goal, profile: &Profile, source: &Source) -> Option<String> {
    let share = |line: &LineProfile| (goal.counter.read)(&line.counters);
    let worst: &LineProfile = profile
        .lines
        .iter()
        .max_by_key(|line: &&LineProfile| share(line))?;
    (matches!(goal.bound, Bound::AtMost(_)) && share(worst) > 0).then(|| {
        format!(
            "\n    {} of them at {}",
            grouped(share(worst)),
            source.quote(&worst.location)
        )
    })
}
