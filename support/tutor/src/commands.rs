//! The command line, and what each of its forms prints.

use std::io::{self, Write};
use std::path::PathBuf;

use anstream::adapter::strip_str;
use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::{Value, json};
use warpwise_words::terminal::can_be_cleared;

use crate::course::{self, Exercise};
use crate::desk::Desk;
use crate::verdict::{Status, Verdict};
use crate::{root, watch};

const ALL_DONE: &str =
    "All the exercises are done. Start a kernel of your own with `cargo xtask new NAME`.";

/// Judge your work on an exercise: build it, run it on the emulator, and say what is wrong.
#[derive(Parser)]
#[command(bin_name = "cargo xtask exercise")]
pub struct Options {
    /// The exercise [default: the first that is not done]
    name: Option<String>,
    /// Give a hint instead; --hint=2 gives a stronger one
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    #[arg(conflicts_with_all = ["watch", "list", "json"])]
    hint: Option<usize>,
    /// Judge again at each save. With no NAME, move on when an exercise is done
    #[arg(long, conflicts_with_all = ["list", "json"])]
    watch: bool,
    /// List all exercises, and which are done
    #[arg(long, conflicts_with = "name")]
    list: bool,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
    /// Where the work is [default: exercises]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

type Judged = (&'static Exercise, Verdict);

/// Returns false if the exercise that it judged is not done.
pub fn run(options: &Options) -> Result<bool> {
    let named = options.name.as_deref().map(course::find).transpose()?;
    let folder = options.folder.clone().unwrap_or(root().join("exercises"));
    if options.list {
        return list(&Desk::open(&folder)?, options.json).map(|()| true);
    }
    let desk = Desk::stock(&folder)?;
    if let Some(level) = options.hint {
        return hint(&desk, named, level).map(|()| true);
    }
    if options.watch {
        return keep_judging(&desk, named).map(|()| true);
    }

    let judged = match named {
        Some(exercise) => Some((exercise, desk.judge(exercise)?)),
        None => judge_next(&desk, |exercise, verdict| match options.json {
            true => Ok(()),
            false => print(&(in_words(&desk, exercise, verdict) + "\n")),
        })?,
    };
    match &judged {
        _ if options.json => print(&in_json(&desk, judged.as_slice()).to_string())?,
        Some((exercise, verdict)) => print(&in_words(&desk, exercise, verdict))?,
        None => print(ALL_DONE)?,
    }
    Ok(judged.is_none_or(|(_, verdict)| verdict.is_done()))
}

/// The first exercise that is not done. `on_pass` hears of those that newly pass on the way.
fn judge_next(
    desk: &Desk,
    on_pass: impl Fn(&Exercise, &Verdict) -> Result<()>,
) -> Result<Option<Judged>> {
    for exercise in course::all() {
        if desk.recall(exercise)?.is_some_and(|known| known.is_done()) {
            continue;
        }
        let verdict = desk.judge(exercise)?;
        if !verdict.is_done() {
            return Ok(Some((exercise, verdict)));
        }
        on_pass(exercise, &verdict)?;
    }
    Ok(None)
}

fn keep_judging(desk: &Desk, named: Option<&'static Exercise>) -> Result<()> {
    let mut passed = String::new();
    for exercise in named.map_or_else(|| course::all().collect(), |one| vec![one]) {
        if named.is_none() && desk.recall(exercise)?.is_some_and(|known| known.is_done()) {
            continue;
        }
        loop {
            let text = desk.read(exercise)?;
            let verdict = desk.judge(exercise)?;
            if can_be_cleared(&io::stdout()) {
                // Clears the screen, so that only the newest verdict shows.
                write!(io::stdout(), "\x1b[2J\x1b[H{passed}")?;
            }
            let words = in_words(desk, exercise, &verdict) + "\n";
            print(&words)?;
            if verdict.is_done() && named.is_none() {
                passed = words + "\n";
                break;
            }
            passed.clear();
            print(&format!(
                "Watching {}. Ctrl-C stops.\n",
                desk.path(exercise)
            ))?;
            watch::until_saved(desk, exercise, text.as_deref());
        }
    }
    print(ALL_DONE)
}

fn hint(desk: &Desk, named: Option<&'static Exercise>, level: usize) -> Result<()> {
    ensure!(
        (1..=2).contains(&level),
        "the hints are --hint and --hint=2"
    );
    let exercise = match named {
        Some(exercise) => Some(exercise),
        None => judge_next(desk, |_, _| Ok(()))?.map(|(exercise, _)| exercise),
    };
    let Some(exercise) = exercise else {
        return print(ALL_DONE);
    };
    let further = match level {
        1 => "For a stronger hint, use --hint=2.".to_owned(),
        _ => format!(
            "A solution is in exercises/solutions/{}.",
            exercise.file_name()
        ),
    };
    let (name, hint) = (exercise.name(), exercise.hints[level - 1]);
    print(&format!("A hint for {name}:\n\n{hint}\n\n{further}"))
}

fn list(desk: &Desk, as_json: bool) -> Result<()> {
    let (mut all, mut done) = (Vec::new(), 0);
    for exercise in course::all() {
        let verdict = desk
            .recall(exercise)?
            .map_or_else(|| desk.judge(exercise), Ok)?;
        if !as_json {
            let status = match verdict.status {
                Status::NotStarted => "",
                status => status.name(),
            };
            let (name, Exercise { task, topic, .. }) = (exercise.name(), exercise);
            let row = format!(
                "{:>3}  {name:<14} {:<9} {topic:<40} {status}",
                all.len() + 1,
                task.name()
            );
            print(row.trim_end())?;
        }
        done += usize::from(verdict.is_done());
        all.push((exercise, verdict));
    }
    match as_json {
        true => print(&in_json(desk, &all).to_string()),
        false => print(&format!("\n{done} of {} are done.", all.len())),
    }
}

fn in_words(desk: &Desk, exercise: &Exercise, verdict: &Verdict) -> String {
    let (name, message) = (exercise.name(), &verdict.message);
    let number = course::all()
        .take_while(|one| one.kernel != exercise.kernel)
        .count()
        + 1;
    let heading = format!(
        "Exercise {number} of {}, {name}: {}",
        course::all().count(),
        exercise.topic
    );
    let ending = match verdict.is_done() {
        true => format!(
            "Done! Compare yours with exercises/solutions/{}.",
            exercise.file_name()
        ),
        false => format!(
            "Not done yet. Edit {}, whose first lines set the task.\nFor a hint: cargo xtask exercise {name} --hint",
            desk.path(exercise)
        ),
    };
    format!("{heading}\n\n{message}\n\n{ending}")
}

/// Programs rely on these fields: add to them, but never rename or remove one.
fn in_json(desk: &Desk, all: &[Judged]) -> Value {
    let entry = |(exercise, verdict): &Judged| {
        json!({
            "name": exercise.name(),
            "file": desk.path(exercise),
            "done": verdict.is_done(),
            "status": verdict.status.name(),
            "message": strip_str(&verdict.message).to_string(),
        })
    };
    json!({ "exercises": all.iter().map(entry).collect::<Vec<_>>() })
}

fn print(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}
