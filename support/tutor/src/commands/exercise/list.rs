//! `exercise --list`: all exercises, and which are done.

use anyhow::Result;
use serde_json::{Value, json};

use crate::commands::{in_json, print};
use crate::desk::Desk;
use crate::set::Exercise;
use crate::shown;
use crate::verdict::{Status, Verdict};

pub type Judged<'a> = (&'a Exercise, Verdict);

pub fn run(desk: &Desk, as_json: bool) -> Result<()> {
    let (mut all, mut unknown): (Vec<Judged>, Vec<&Exercise>) = Default::default();
    for exercise in desk.exercises() {
        match desk.recall(exercise) {
            Some(verdict) => all.push((exercise, verdict)),
            None => unknown.push(exercise),
        }
    }
    all.extend(unknown.iter().copied().zip(desk.judge_all(&unknown)?));
    all.sort_by_key(|(exercise, _): &Judged| {
        desk.exercises()
            .position(|one: &Exercise| one.number == exercise.number)
    });
    if as_json {
        return print(&document(desk, &all).to_string());
    }
    let widest = |part: fn(&Exercise) -> &String| {
        let widths = desk
            .exercises()
            .map(|one: &Exercise| part(one).chars().count());
        widths.max().unwrap_or(0)
    };
    let names: usize = widest(|one: &Exercise| &one.name);
    let tasks: usize = widest(|one: &Exercise| &one.task);
    let topics: usize = widest(|one: &Exercise| &one.topic);
    for (
        Exercise {
            number,
            name,
            task,
            topic,
            ..
        },
        verdict,
    ) in &all
    {
        let status: &str = match verdict.status {
            Status::NotStarted => "",
            status => status.name(),
        };
        let row: String =
            format!("{number:>3}  {name:<names$}  {task:<tasks$}  {topic:<topics$}  {status}");
        print(row.trim_end())?;
    }
    let done: usize = all
        .iter()
        .filter(|(_, verdict): &&Judged| verdict.is_done())
        .count();
    print(&format!("\n{done} of {} are done.", all.len()))?;
    (desk.hand_in.notes().iter()).try_for_each(|note: &String| print(&format!("note: {note}")))
}

pub fn document(desk: &Desk, all: &[Judged]) -> Value {
    let entry = |(exercise, verdict): &Judged| {
        in_json(
            exercise,
            desk.language,
            Some(&shown(&desk.file(exercise))),
            verdict,
        )
    };
    json!({ "exercises": Vec::from_iter(all.iter().map(entry)), "notes": desk.hand_in.notes() })
}
