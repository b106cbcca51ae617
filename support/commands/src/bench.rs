//! Careful timings of every variant and of its peers, over a range of sizes.

use anyhow::Result;

use warpwise_harness::bench::Bench;
use warpwise_harness::error::bad_input;
use warpwise_harness::lab::{Course, Lesson, Report, Session, Settings};

use crate::cli::LessonArguments;
use crate::report::{self, charts, json, speeds, text};
use crate::sources::Sources;
use crate::terminal::{print, print_json, warn};
use crate::{checkout, plan, run};

pub fn bench(course: Course, arguments: &LessonArguments) -> Result<bool> {
    let mut lessons = plan::choose(course.lessons, arguments)?;
    if let Some(lesson) = lessons.iter().find(|lesson| lesson.workloads.is_empty())
        && (!arguments.lessons.is_empty()
            || lessons.iter().all(|lesson| lesson.workloads.is_empty()))
    {
        return Err(bad_input!(
            "{} is not about speed, so it has no benchmark",
            lesson.name
        ));
    }
    lessons.retain(|lesson| !lesson.workloads.is_empty());

    let mut session = run::start(course, arguments, run::Mode::Run)?;
    if session.device.is_emulated() {
        return Err(bad_input!(
            "bench needs a real GPU; without one, `warpwise profile` shows what each variant costs"
        ));
    }
    warn("Building the C kernels and the peers with nvcc…");
    let names: Vec<_> = lessons.iter().map(|lesson| lesson.name).collect();
    let bench = Bench::prepare(&session.device.open()?, course.files, &names)?;
    let setting = format!(
        "{}; C and the libraries by {} at -O3",
        session.device.name, bench.compiler
    );
    let compiler = bench.compiler.clone();
    session.bench = Some(bench);

    let mut reports = Vec::new();
    for lesson in lessons {
        let mut report = measure(&mut session, lesson, &arguments.settings)?;
        text::warn_of_failure(&report, Sources::Embedded(course.files));
        for bars in charts::charts(&report) {
            if let Some(chart) = report::time_chart(&setting, &bars) {
                let name: String = charts::chart_name(&bars);
                report.files.push(session.folder.save_png(&name, &chart)?);
            }
        }
        if !arguments.json {
            print(speeds::lesson(&report))?;
        }
        reports.push(report);
    }

    let mut document = json::document(&reports, &session.device);
    document["compiler"] = compiler.into();
    let files = [
        session
            .folder
            .save_text("bench.json", &json::one_result_a_line(&document))?,
        session
            .folder
            .save_text("bench.md", &speeds::markdown(&reports, &setting))?,
    ];
    if arguments.json {
        if let Some(listed) = document["files"].as_array_mut() {
            listed.extend(files.iter().map(|path| path.to_string_lossy().into()));
        }
        print_json(&document)?;
    } else {
        print(speeds::summary(&reports, &setting))?;
        print(text::written(&files).trim_end())?;
    }
    checkout::warn(checkout::warning(course.files));
    Ok(reports.iter().all(Report::all_well))
}

/// Runs the lesson on each of its workloads, or only on the user's if they describe one.
fn measure(session: &mut Session, lesson: &Lesson, given: &Settings) -> Result<Report> {
    let describes_data = given
        .options_given()
        .any(|option| lesson.takes(option) && !matches!(option, "--block" | "--seed"));
    let workloads = lesson
        .workloads
        .iter()
        .map(|workload| workload.applied_to(given));
    let mut whole = Report::new(lesson);
    for settings in if describes_data {
        vec![given.clone()]
    } else {
        workloads.collect()
    } {
        session.settings = settings;
        let part = session.run(lesson)?;
        whole.rows.extend(part.rows);
        whole.failure = part.failure;
        if whole.failure.is_some() {
            break;
        }
    }
    Ok(whole)
}
