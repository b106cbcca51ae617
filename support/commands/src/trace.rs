//! `trace`: one launch of a lesson, as a page to step through.

use anyhow::{Error, Result};
use serde_json::Value;
use warpwise_emulator::trace::{Block, Plan, Trace};
use warpwise_harness::error::bad_input;
use warpwise_harness::files::Language;
use warpwise_harness::lab::{Course, Knob, Lesson, Report, Session, Settings, Tracing, Variant};

use crate::cli::{LessonArguments, TraceArguments};
use crate::report::trace::{Subject, Written};
use crate::report::{diagnostic, grouped, json, text};
use crate::run::{self, Mode};
use crate::sources::Sources;
use crate::terminal::{print, print_json};
use crate::{checkout, plan};

/// Elements and threads a block, in the order in which they are tried: a block and a half, one
/// block, two whole warps, and the lesson's own block.
const SMALL: [(u64, Option<u32>); 4] = [(12, Some(8)), (8, Some(8)), (64, Some(64)), (8, None)];
/// Of a picture. Where the block is the lesson's own, a row is as long as a warp.
const SMALL_EXTENT: (u32, u32) = (6, 4);
const WARP_EXTENT: (u32, u32) = (32, 32);

pub fn trace(course: Course, arguments: &TraceArguments) -> Result<bool> {
    let common: &LessonArguments = &arguments.lesson;
    if common.lessons.len() != 1 {
        return Err(bad_input!(
            "trace takes one lesson; `warpwise list` shows them"
        ));
    }
    let lesson: &Lesson = plan::choose(course.lessons, common)?[0];
    let plan: Plan = arguments.amount.plan();
    let mode: Mode = if arguments.check {
        Mode::Check
    } else {
        Mode::Trace
    };
    let mut session: Session = run::start(course, common, mode)?;
    session.language.get_or_insert(Language::Rust);
    session.tracing = Some(Tracing {
        plan: plan.clone(),
        case: arguments.case.clone(),
    });

    let mut report: Report = first_that_launches(&mut session, lesson, common)?;
    let sources: Sources = Sources::Embedded(course.files);
    text::warn_of_failure(&report, sources);
    if let (Some(case), []) = (&arguments.case, &report.rows[..]) {
        let cases: String = report.cases.join(", ");
        return Err(bad_input!(
            "{} has no case {case:?}; it has {cases}",
            lesson.name
        ));
    }
    let Some(row) = report.rows.last() else {
        return Ok(false);
    };
    let title: String = format!("{} {} in {}", lesson.name, row.variant, row.language);
    if let Some(reason) = row.outcome.skipped() {
        return Err(bad_input!(
            "there is nothing to trace, since {title} is skipped: {reason}"
        ));
    }
    if report.launches == 0 && common.variant.is_none() {
        return Err(bad_input!(
            "there is nothing to trace: {} launches no kernel",
            lesson.name
        ));
    }
    let subject: Subject = Subject {
        title: &title,
        stem: &format!("{}-{}-{}", lesson.name, row.variant, row.language).to_lowercase(),
        launches: report.launches,
        sources,
    };
    let written: Written = subject.write(report.trace.as_ref(), &plan, &session.folder)?;

    let warning: Option<String> = checkout::warning(course.files);
    if common.json {
        report.files.extend(written.files);
        report
            .notes
            .extend(written.left_out.into_iter().chain(warning.clone()));
        let document: Value = json::document(std::slice::from_ref(&report), &session.device);
        print_json(&document)?;
    } else {
        for finding in row.findings.iter().filter(|_| report.failure.is_none()) {
            print(diagnostic::render(finding, sources, row.broken_on_purpose) + "\n")?;
        }
        let verdict: &str = if row.is_wrong() {
            ", which went WRONG"
        } else {
            ""
        };
        print(format!(
            "Traced {title}, on the case {} of size {}{verdict}.\n{}",
            row.case,
            grouped(row.size),
            written.to_text().trim_end()
        ))?;
    }
    checkout::warn(warning);
    Ok(report.all_well())
}

/// Not every variant can run with every small launch, nor does each launch anything.
fn first_that_launches(
    session: &mut Session,
    lesson: &Lesson,
    arguments: &LessonArguments,
) -> Result<Report> {
    let is_chosen = |variant: &&Variant| {
        arguments
            .variant
            .as_ref()
            .is_none_or(|name: &String| name == variant.name)
    };
    let mut last: Result<Report, Error> = Ok(Report::new(lesson));
    for variant in lesson.rungs().filter(is_chosen) {
        session.variant = Some(variant.name.to_owned());
        let mut second_best: Option<Report> = None;
        for settings in small_settings(lesson, &arguments.settings) {
            session.settings = settings;
            match run::run_one(session, lesson) {
                Ok(report) if report.launches == 0 && report.failure.is_none() => {
                    // A variant that has the case says more than a later one that lacks it.
                    if !report.rows.is_empty()
                        || last
                            .as_ref()
                            .is_ok_and(|last: &Report| last.rows.is_empty())
                    {
                        last = Ok(report);
                    }
                }
                Ok(report) if shows_too_little(&report, variant) => {
                    _ = second_best.get_or_insert(report)
                }
                Ok(report) => return Ok(report),
                Err(error) => last = Err(error),
            }
        }
        if let Some(report) = second_best {
            return Ok(report);
        }
    }
    last
}

/// Whether the trace is cut short, or lacks the mistake that its variant makes on purpose.
fn shows_too_little(report: &Report, variant: &Variant) -> bool {
    report.trace.as_ref().is_some_and(|trace: &Trace| {
        let is_cut: bool = (trace.blocks.iter()).any(|block: &Block| block.cut_after.is_some());
        trace.findings.is_empty() && (is_cut || variant.broken_on_purpose)
    })
}

/// With data of the user's choice, all else is as in `run`.
fn small_settings(lesson: &Lesson, given: &Settings) -> Vec<Settings> {
    if given
        .options_given()
        .any(|option: &str| !["--block", "--seed"].contains(&option))
    {
        return vec![given.clone()];
    }
    let small = |(size, block): (u64, Option<u32>)| {
        let (size, block): (u64, Option<u32>) = match given.block {
            Some(threads) => (
                size * u64::from(threads) / u64::from(block.unwrap_or(8)),
                Some(threads),
            ),
            None => (size, block.filter(|_| lesson.takes("--block"))),
        };
        let extent: Option<(u32, u32)> = (lesson.takes("--width")).then_some(if block.is_some() {
            SMALL_EXTENT
        } else {
            WARP_EXTENT
        });
        let size: Option<u64> = lesson.knobs.iter().find_map(|knob: &Knob| match knob {
            Knob::Size(_, range) => Some(size.clamp(*range.start() as u64, *range.end() as u64)),
            _ => None,
        });
        let (width, height): (Option<u32>, Option<u32>) = extent.unzip();
        Settings {
            size,
            block,
            width,
            height,
            ..given.clone()
        }
    };
    SMALL.map(small).into()
}
