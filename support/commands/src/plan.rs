//! Choosing the lessons to run, and refusing what they cannot do before any of them starts.

use anyhow::{Error, Result};

use crate::cli::LessonArguments;
use crate::report::grouped;
use crate::terminal::warn;
use warpwise_harness::error::bad_input;
use warpwise_harness::lab::{Knob, Lesson};

/// The named lessons, each of which must take every option given. With none named: every lesson
/// that has the variant asked for, and an option goes to those that take it.
pub fn choose<'a>(all: &[&'a Lesson], arguments: &LessonArguments) -> Result<Vec<&'a Lesson>> {
    let variant = arguments.variant.as_deref();
    let mut lessons: Vec<&Lesson> = Vec::new();
    for name in &arguments.lessons {
        let lesson = find(all, name)?;
        check_named(lesson, arguments)?;
        if !lessons.iter().any(|earlier| earlier.name == lesson.name) {
            lessons.push(lesson);
        }
    }
    if lessons.is_empty() {
        if arguments.settings.input.is_some() {
            return Err(bad_input!(
                "--input needs the name of the lesson that should read it"
            ));
        }
        lessons.extend(
            all.iter()
                .filter(|lesson| variant.is_none_or(|name| lesson.has_variant(name))),
        );
    }
    if let ([], Some(name)) = (&lessons[..], variant) {
        return Err(bad_input!(
            "no lesson has a variant {name:?}; `warpwise list` shows them"
        ));
    }
    if arguments.lessons.is_empty() && variant.is_some() {
        leave_out_misfits(&mut lessons, arguments.settings.size);
    }
    for option in arguments.settings.options_given() {
        if !lessons.iter().any(|lesson| lesson.takes(option)) {
            return Err(bad_input!("none of these lessons can use {option}"));
        }
    }
    for lesson in &lessons {
        check_size(lesson, arguments.settings.size)?;
    }
    arguments.settings.check()?;
    Ok(lessons)
}

fn find<'a>(all: &[&'a Lesson], name: &str) -> Result<&'a Lesson> {
    let lesson = all.iter().find(|lesson| lesson.name == name);
    lesson.copied().ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|lesson| lesson.name).collect();
        bad_input!(
            "there is no lesson {name:?}; the lessons are {}",
            names.join(", ")
        )
    })
}

fn check_named(lesson: &Lesson, arguments: &LessonArguments) -> Result<()> {
    let name = lesson.name;
    if let Some(variant) = &arguments.variant
        && !lesson.has_variant(variant)
    {
        let names = lesson.variant_names();
        return Err(bad_input!(
            "{name} has no variant {variant:?}; it has {}",
            names.join(", ")
        ));
    }
    for option in arguments.settings.options_given() {
        if !lesson.takes(option) {
            return Err(bad_input!("{name} cannot use {option}"));
        }
        if arguments.settings.input.is_some() && lesson.input_replaces(option) {
            return Err(bad_input!(
                "{name} cannot use {option} with --input: the file decides that"
            ));
        }
    }
    Ok(())
}

/// Or a new lesson with a variant of the same name could spoil a command that worked without it.
fn leave_out_misfits(lessons: &mut Vec<&Lesson>, size: Option<u64>) {
    let fits = |lesson: &&Lesson| lesson.takes("--size") && check_size(lesson, size).is_ok();
    if lessons.iter().any(fits) {
        lessons.retain(|lesson: &&Lesson| {
            check_size(lesson, size)
                .inspect_err(|cause: &Error| warn(format!("warning: {cause}, so it is left out")))
                .is_ok()
        });
    }
}

fn check_size(lesson: &Lesson, size: Option<u64>) -> Result<()> {
    for knob in lesson.knobs {
        if let (Knob::Size(unit, range), Some(size)) = (knob, size)
            && !usize::try_from(size).is_ok_and(|size| range.contains(&size))
        {
            let (least, most) = (grouped(*range.start()), grouped(*range.end()));
            return Err(bad_input!(
                "--size {size} is past the limit: {} takes from {least} to {most} {unit}",
                lesson.name
            ));
        }
    }
    Ok(())
}
