//! The exercises that practise a lesson, or with none the whole course: `[LESSON]`.
//!
//! Whether their data is sound is for the tutor to say. This reads only what a page shows.

use std::path::Path;

use anyhow::{Context, Result, bail};
use toml::{Table, Value};

use super::{Sources, cell};
use crate::files;
use crate::warpwise::Lesson;

const COURSE: &str = "exercises/course";
const PAGE: &str = "docs/exercises.md";

struct Exercise {
    name: String,
    manifest: Table,
    has_rust: bool,
    has_c: bool,
}

pub fn render(sources: &Sources, page: &str, lines: &[Vec<String>]) -> Result<String> {
    let course: Vec<Exercise> = read_course(sources.root)?;
    match &lines.concat()[..] {
        [] => whole(&course, sources.lessons, page),
        [name] => Ok(of_lesson(&course, &find(sources.lessons, name)?.name, page)),
        _ => bail!("expected `[LESSON]`"),
    }
}

fn whole(course: &[Exercise], lessons: &[Lesson], page: &str) -> Result<String> {
    let mut table: String =
        "| | exercise | task | about | lesson | in |\n|--:|---|---|---|---|---|".to_owned();
    for exercise in course {
        let name: &str = &exercise.name;
        let lesson: &Lesson = find(lessons, exercise.text("lesson"))
            .with_context(|| format!("in {COURSE}/{name}"))?;
        let number: i64 =
            (exercise.manifest.get("number").and_then(Value::as_integer)).unwrap_or_default();
        let languages: &str = match (exercise.has_rust, exercise.has_c) {
            (true, true) => "both",
            (true, false) => "Rust",
            (false, _) => "C",
        };
        table += &format!(
            "\n| {number} | `{name}` | {} | {} | [`{}`]({}) | {languages} |",
            cell(exercise.text("task")),
            cell(exercise.text("topic")),
            lesson.name,
            files::link(page, &lesson.page())
        );
    }
    Ok(table)
}

fn of_lesson(course: &[Exercise], lesson: &str, page: &str) -> String {
    let link: String = files::link(page, PAGE);
    let own: Vec<&Exercise> = (course
        .iter()
        .filter(|one: &&Exercise| one.text("lesson") == lesson))
    .collect();
    if own.is_empty() {
        return format!("None of [the exercises]({link}) belongs to this lesson.");
    }
    let mut text: String = format!("Practise this lesson with [the exercises]({link}) below.");
    if own.iter().any(|one: &&Exercise| one.has_rust && one.has_c) {
        text += " To do one in CUDA C, add `--language c` to its command.";
    }
    text += "\n\n| task | about | command |\n|---|---|---|";
    for exercise in own {
        let only: &str = match (exercise.has_rust, exercise.has_c) {
            (true, true) => "",
            (true, false) => " (Rust only)",
            (false, _) => " (C only)",
        };
        let [task, topic]: [String; 2] =
            ["task", "topic"].map(|key: &str| cell(exercise.text(key)));
        text += &format!(
            "\n| {task} | {topic}{only} | `cargo xtask exercise {}` |",
            exercise.name
        );
    }
    text
}

fn find<'a>(lessons: &'a [Lesson], name: &str) -> Result<&'a Lesson> {
    let lesson: Option<&Lesson> = lessons.iter().find(|one: &&Lesson| one.name == name);
    lesson.with_context(|| format!("there is no lesson `{name}`"))
}

/// In the order in which they are taken.
fn read_course(root: &Path) -> Result<Vec<Exercise>> {
    let read = |file: &str| -> Result<Table> {
        let path: String = format!("{COURSE}/{file}");
        files::read(root, &path)?.parse().context(path)
    };
    let exercise = |name: &str| {
        let has = |file: &str| root.join(COURSE).join(name).join(file).exists();
        Ok(Exercise {
            name: name.to_owned(),
            manifest: read(&format!("{name}/exercise.toml"))?,
            has_rust: has("starter.rs"),
            has_c: has("starter.cu"),
        })
    };
    let set: Table = read("set.toml")?;
    let order: &[Value] =
        (set.get("order").and_then(Value::as_array)).context("set.toml has no `order`")?;
    order
        .iter()
        .filter_map(Value::as_str)
        .map(exercise)
        .collect()
}

impl Exercise {
    fn text(&self, key: &str) -> &str {
        (self.manifest.get(key).and_then(Value::as_str)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_course_is_listed_in_its_order_and_an_unknown_lesson_is_refused() {
        let course = read_course(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap();
        let lesson = |one: &Exercise| Lesson {
            name: one.text("lesson").into(),
            summary: String::new(),
            variants: Vec::new(),
        };
        let table = whole(&course, &Vec::from_iter(course.iter().map(lesson)), PAGE).unwrap();
        assert_eq!(table.lines().count(), 2 + course.len());
        let first = table.lines().nth(2).unwrap();
        assert!(
            first.starts_with("| 1 | `first-index` | finish |") && first.ends_with(".md) | both |"),
            "{first}"
        );
        assert!(whole(&course, &[], PAGE).is_err());
    }

    #[test]
    fn a_lesson_lists_its_own_exercises_with_their_commands() {
        let exercise = |name: &str, lesson: &str, has_c| Exercise {
            name: name.into(),
            manifest: format!("lesson = '{lesson}'\ntask = 'mend'\ntopic = 'a|b'")
                .parse()
                .unwrap(),
            has_rust: true,
            has_c,
        };
        let course = [
            exercise("one", "dot", true),
            exercise("two", "pi", true),
            exercise("three", "dot", false),
        ];
        let text = of_lesson(&course, "dot", "docs/lessons/dot.md");
        let rows = "| mend | a\\|b | `cargo xtask exercise one` |\n| mend | a\\|b (Rust only) | `cargo xtask exercise three` |";
        assert!(
            text.ends_with(rows) && text.contains("(../exercises.md)"),
            "{text}"
        );
    }
}
