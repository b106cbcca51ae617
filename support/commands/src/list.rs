use anyhow::Result;
use serde_json::json;

use crate::cli::ListArguments;
use crate::report::columns;
use crate::terminal::{print, print_json};
use warpwise_harness::lab::{Knob, Lesson};

pub fn list(lessons: &[&Lesson], arguments: &ListArguments) -> Result<bool> {
    if arguments.json {
        let describe = |lesson: &&Lesson| {
            let variants = lesson.variant_names();
            let options: Vec<_> = lesson.knobs.iter().flat_map(Knob::options).collect();
            json!({ "name": lesson.name, "summary": lesson.summary, "variants": variants, "options": options })
        };
        print_json(&json!({ "lessons": lessons.iter().map(describe).collect::<Vec<_>>() }))?;
        return Ok(true);
    }
    for lesson in lessons {
        let variants = lesson.rungs().map(|variant| [variant.name, variant.idea]);
        print(format_args!(
            "{}: {}\n{}",
            lesson.name,
            lesson.summary,
            columns(variants)
        ))?;
        let knobs: Vec<_> = lesson.knobs.iter().map(Knob::to_string).collect();
        if !knobs.is_empty() {
            print(format_args!("  options: {}", knobs.join(", ")))?;
        }
        print("")?;
    }
    Ok(true)
}
