//! `run`, `check` and `profile`: the same lessons, watched with different tools.

use anyhow::Result;
use warpwise_emulator::{Budgets, Tools};

use warpwise_harness::folder::Folder;
use warpwise_harness::lab::{Course, Lesson, Report, Session};

use crate::cli::LessonArguments;
use crate::report::{self, costs, json, mistakes, text};
use crate::sources::Sources;
use crate::terminal::{print, print_json};
use crate::{checkout, device, plan};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Run,
    Check,
    Profile,
    /// On the emulator, with no tool but what a trace brings.
    Trace,
}

pub fn run(course: Course, arguments: &LessonArguments, mode: Mode) -> Result<bool> {
    let lessons = plan::choose(course.lessons, arguments)?;
    let session: Session = start(course, arguments, mode)?;
    let sources: Sources = Sources::Embedded(course.files);

    let mut reports = Vec::new();
    for lesson in lessons {
        let mut report = run_one(&session, lesson)?;
        draw_accesses(&mut report, &session.folder)?;
        text::warn_of_failure(&report, sources);
        if !arguments.json {
            print(match mode {
                Mode::Run | Mode::Trace => text::lesson(&report, &session.device),
                Mode::Check => mistakes::lesson(&report, sources),
                Mode::Profile => costs::lesson(&report, sources),
            })?;
        }
        reports.push(report);
    }
    let warning: Option<String> = checkout::warning(course.files);
    for report in &mut reports {
        report.notes.extend(warning.clone());
    }
    match mode {
        _ if arguments.json => print_json(&json::document(&reports, &session.device))?,
        Mode::Run | Mode::Trace => print(text::summary(&reports, &session.device))?,
        Mode::Check => print(mistakes::summary(&reports))?,
        Mode::Profile => print(costs::legend())?,
    }
    checkout::warn(warning);
    Ok(reports.iter().all(|report| report.all_well()))
}

pub fn run_one(session: &Session, lesson: &Lesson) -> Result<Report> {
    let mut report: Report = session.run(lesson)?;
    for finding in report.rows.iter_mut().flat_map(|row| &mut row.findings) {
        Sources::Embedded(session.files).name_shared_array(finding);
    }
    Ok(report)
}

pub fn start(course: Course, arguments: &LessonArguments, mode: Mode) -> Result<Session> {
    course.files.require_fresh_ptx()?;
    let tools = Tools {
        check: mode == Mode::Check,
        profile: mode == Mode::Profile,
    };
    let folder = Folder::new(
        arguments.out.as_deref(),
        arguments.settings.input.as_deref(),
    )?;
    let budgets = match mode {
        Mode::Run | Mode::Trace => Budgets::default(),
        Mode::Check | Mode::Profile => Budgets::impatient(),
    };
    let (device, _) = device::open(&arguments.device, tools, mode == Mode::Trace, budgets)?;
    Ok(Session {
        device,
        files: course.files,
        folder,
        settings: arguments.settings.clone(),
        variant: arguments.variant.clone(),
        language: arguments.language,
        bench: None,
        substitute: None,
        tracing: None,
    })
}

/// One row of the picture for each variant that was profiled.
fn draw_accesses(report: &mut Report, folder: &Folder) -> Result<()> {
    let mut rows = report.largest_profiles();
    rows.dedup_by_key(|(row, _)| row.variant);
    let titled = rows
        .into_iter()
        .map(|(row, profile)| (format!("{} in {}", row.variant, row.language), profile));
    if let Some(picture) = report::accesses(&titled.collect::<Vec<_>>()) {
        let name = format!("{}-profile.png", report.lesson);
        report.files.push(folder.save_png(&name, &picture)?);
    }
    Ok(())
}
