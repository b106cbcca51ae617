//! Runs an exercise's cases on the emulator, and stops at the first that goes wrong.

mod attempt;
mod memory;
mod source;

use std::collections::HashSet;

use anyhow::{Context, Result};
use warpwise::{Error, Gpu, Kernels, Ptx};
use warpwise_emulator::{Budgets, Finding, FindingKind, Profile, Tools};
use warpwise_nvidia::DeviceChoice;
use warpwise_words::{counted, grouped, one_line};

use crate::case::Case;
use crate::course::Exercise;
use crate::goal::Goal;
use crate::verdict::{Status, Verdict};
pub use attempt::{Attempt, attempt_all};
pub use source::Source;

/// Many times what any case needs, and yet an endless loop is soon over.
const MOST_INSTRUCTIONS: u64 = 3_000_000;
const MOST_FINDINGS: usize = 3;
const MOST_PRINTED_LINES: usize = 20;

/// `ptx` is what `source` compiled to.
pub fn judge(exercise: &Exercise, source: &Source, ptx: &str) -> Result<Verdict> {
    let cases = (exercise.cases)();
    let mut report = format!(
        "Right in all {}, with no findings.",
        counted(cases.len() as u64, "case")
    );
    let mut status = Status::Done;
    let mut notes: Vec<Finding> = Vec::new();
    for case in &cases {
        let gpu: Gpu = Gpu::choose(DeviceChoice::Emulator, budgets())?;
        let kernels: Kernels = match load(&gpu, exercise, ptx, case) {
            Ok(kernels) => kernels,
            Err(verdict) => return Ok(verdict),
        };
        let profile = match run(&gpu, &kernels, exercise.kernel, case, source, &mut notes)? {
            Ok(profile) => profile,
            Err(mut verdict) => {
                verdict.message += &remarks(notes, source);
                verdict.message += &source.remark_on_signature(exercise);
                return Ok(verdict);
            }
        };
        if !case.goals.is_empty() {
            report += &format!("\n\nWith {}:", case.title());
        }
        for &goal in &case.goals {
            let (is_met, words) = measure(goal, &profile, source);
            report += &words;
            if !is_met {
                status = Status::MissedGoal;
            }
        }
    }
    Ok(status.because(report + &remarks(notes, source)))
}

/// The first note of each kind, since case after case brings the same.
fn remarks(notes: Vec<Finding>, source: &Source) -> String {
    let mut kinds: HashSet<FindingKind> = HashSet::from([FindingKind::ListCut]);
    (notes.into_iter())
        .filter(|note: &Finding| kinds.insert(note.kind))
        .map(|note: Finding| format!("\n\n{}", source.render(note)))
        .collect()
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

fn load(gpu: &Gpu, exercise: &Exercise, ptx: &str, case: &Case) -> Result<Kernels, Verdict> {
    let wrong = |fault: &str| {
        let wanted = exercise.signature();
        Status::WrongSignature.because(format!(
            "error: {fault}\nhelp: the judge launches\n    #[kernel]\n    pub unsafe {wanted}"
        ))
    };
    if !ptx.contains(&format!(".entry {}(", exercise.kernel)) {
        return Err(wrong(&format!(
            "the file has no kernel named `{}`",
            exercise.kernel
        )));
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
    kernels.function(exercise.kernel).map_err(cannot_run)?;
    let params = &kernels
        .signature(exercise.kernel)
        .map_err(cannot_run)?
        .params;
    let sizes = params.iter().map(|param| param.size);
    if !sizes.eq(case.parameters.iter().map(memory::size_of_parameter)) {
        return Err(wrong("the kernel's parameters have changed"));
    }
    Ok(kernels)
}

/// The case's profile, or what is wrong. A finding comes before a wrong result, which it explains.
fn run(
    gpu: &Gpu,
    kernels: &Kernels,
    kernel: &str,
    case: &Case,
    source: &Source,
    notes: &mut Vec<Finding>,
) -> Result<Result<Profile, Verdict>> {
    let (check, profile): (bool, bool) = (true, !case.goals.is_empty());
    gpu.driver().use_tools(Tools { check, profile });
    let Attempt { watched, wrong } = match Attempt::make(gpu, kernels, kernel, case)? {
        Ok(attempt) => attempt,
        Err(why) => return Ok(Err(refusal(case, &why))),
    };
    notes.extend(watched.seen.notes);
    let has_finished: bool = watched.fault.is_none();
    let mut findings: Vec<Finding> = watched.seen.findings;
    if !has_finished {
        let fault: Finding = findings
            .pop()
            .context("the emulator stopped without a finding")?;
        findings.insert(0, fault);
    }

    let status = match (findings.first(), &wrong) {
        (Some(finding), _) => Status::Finding(finding.kind),
        (None, Some(_)) => Status::WrongResult,
        (None, None) => return Ok(Ok(watched.seen.profile.unwrap_or_default())),
    };
    let mut parts = vec![format!("With {}:", case.title())];
    parts.extend(printed(&watched.printed));
    let shown = findings.into_iter().take(MOST_FINDINGS);
    parts.extend(shown.map(|finding| source.render(without_budget_advice(finding))));
    parts.extend(match wrong {
        Some(wrong) => Some(format!("error[wrong-result]: {wrong}")),
        None => has_finished.then(|| "The result was right this time, but only by luck.".into()),
    });
    Ok(Err(status.because(parts.join("\n\n"))))
}

/// A safe kernel's types and options can ask for a launch that the case is not.
fn refusal(case: &Case, why: &str) -> Verdict {
    let status: Status = Status::Finding(FindingKind::InvalidLaunch);
    status.because(format!(
        "With {}:\n\nerror[{}]: {why}\nhelp: the judge chooses the launch, so the kernel must accept this one",
        case.title(),
        status.name()
    ))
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

fn printed(text: &str) -> Option<String> {
    let mut lines = text.lines().map(|line| format!("\n    {}", one_line(line)));
    let first: String = lines.by_ref().take(MOST_PRINTED_LINES).collect();
    let rest = match lines.count() {
        0 => String::new(),
        more => format!("\n    … and {}", counted(more as u64, "more line")),
    };
    (!first.is_empty()).then(|| format!("The kernel printed:{first}{rest}"))
}

/// Whether the goal is met, and the words for that.
fn measure(goal: Goal, profile: &Profile, source: &Source) -> (bool, String) {
    let Goal { counter, at_most } = goal;
    let count = counter.read(&profile.totals);
    let is_met = count <= at_most;
    let mut words = format!(
        "\n  {}: {}, which {} the goal of at most {}",
        counter.name(),
        grouped(count),
        if is_met { "meets" } else { "MISSES" },
        grouped(at_most)
    );
    let lines = profile.lines.iter();
    if !is_met && let Some(worst) = lines.max_by_key(|line| counter.read(&line.counters)) {
        let share = grouped(counter.read(&worst.counters));
        words += &format!("\n    {share} of them at {}", source.quote(&worst.location));
    }
    (is_met, words)
}
