//! `show`: a lesson's code, C beside Rust.

mod page;
mod twins;
mod wrap;

use anyhow::Result;

use warpwise_harness::files::{Files, Language};
use warpwise_harness::lab::{Course, Lesson, Report, Settings};
use warpwise_nvidia::DeviceChoice;

use crate::cli::{DeviceArguments, LessonArguments, ShowArguments};
use crate::report::text;
use crate::run::{self, Mode};
use crate::sources::{Listing, Sources, host_code};
use crate::terminal::print;
use crate::{checkout, plan};
use page::Page;

const LANGUAGES: [Language; 2] = [Language::C, Language::Rust];

pub fn show(course: Course, arguments: &ShowArguments) -> Result<bool> {
    let files: Files = course.files;
    let trial_run = trial_run(arguments);
    let lesson = plan::choose(course.lessons, &trial_run)?[0];
    files.require_fresh_ptx()?;
    let [c, rust] = LANGUAGES.map(|language| Listing::of_source(files, lesson.name, language));
    let mut listings = [c?, rust?];

    let mut page = Page::default();
    let chosen = arguments.variant.as_deref();
    let kernels = match lesson.rungs().find(|variant| Some(variant.name) == chosen) {
        Some(variant) => {
            page.say(format!(
                "{} {}: {}",
                lesson.name, variant.name, variant.idea
            ));
            kernels_launched(course, lesson, &trial_run)?
        }
        None => {
            page.say(format!("{}: {}", lesson.name, lesson.summary));
            listings[1].kernels()
        }
    };
    if arguments.ptx {
        let [c, rust] = LANGUAGES.map(|language| Listing::of_ptx(files, lesson.name, language));
        listings = [c?, rust?];
    }

    let programs = LANGUAGES.map(|language| host_code(files, lesson.name, language));
    let [c_program, rust_program] = programs.each_ref().map(Vec::from_iter);
    let mut rows = twins::rows(&listings, &kernels);
    if chosen.is_none() {
        rows.insert(
            0,
            listings
                .each_ref()
                .map(|listing| Vec::from_iter(listing.introduction())),
        );
    }
    match (
        kernels.is_empty(),
        listings[0].kernels().is_empty(),
        arguments.ptx,
    ) {
        (true, _, true) => page.say("It launches no kernel, so it has no PTX."),
        (true, _, false) => {
            page.say("It launches no kernel of its own. This is the lesson's host code.");
            rows = vec![[c_program, rust_program]];
        }
        (false, true, true) => {
            page.say("The C program has no kernel of its own, so only Rust has PTX.")
        }
        (false, true, false) => {
            page.say("The C program has no kernel of its own, so here is all of it.");
            rows = vec![[
                c_program,
                rows.into_iter().flat_map(|[_, rust]| rust).collect(),
            ]];
        }
        (false, false, _) => {}
    }
    print(page.render(&rows, page::terminal_width()))?;
    checkout::warn(checkout::warning(files));
    Ok(true)
}

/// The same choice of lesson and variant, as `check` would be given it.
fn trial_run(arguments: &ShowArguments) -> LessonArguments {
    LessonArguments {
        lessons: vec![arguments.lesson.clone()],
        variant: arguments.variant.clone(),
        language: Some(Language::Rust),
        device: DeviceArguments {
            device: DeviceChoice::Emulator,
            budget: Vec::new(),
        },
        out: None,
        json: false,
        settings: Settings {
            size: None,
            block: None,
            width: None,
            height: None,
            seed: None,
            input: None,
        },
    }
}

/// Only a lesson's host code knows which kernels a variant takes, and a list of them could drift.
/// So this runs the variant and watches. Under the checker, lessons are small and save no pictures.
fn kernels_launched(
    course: Course,
    lesson: &Lesson,
    trial_run: &LessonArguments,
) -> Result<Vec<String>> {
    let report: Report = run::start(course, trial_run, Mode::Check)?.run(lesson)?;
    text::warn_of_failure(&report, Sources::Embedded(course.files));
    Ok(report.kernels)
}
