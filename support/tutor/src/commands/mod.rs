//! The command line.

mod exercise;
mod grade;
mod prove;

use std::io::{self, Write};
use std::path::PathBuf;

use anstream::adapter::strip_str;
use anyhow::Result;
use clap::{Args, Parser};
use serde_json::{Value, json};

use crate::set::{Exercise, Language, Set};
use crate::verdict::Verdict;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
pub enum Task {
    Exercise(exercise::Options),
    Prove(prove::Options),
    Grade(grade::Options),
}

#[derive(Args)]
struct ChosenSet {
    /// A folder of exercises [default: exercises/course]
    #[arg(long, value_name = "DIR")]
    set: Option<PathBuf>,
}

/// Returns false if the exercise that it judged is not done, or the set is not proved.
pub fn run(task: Task) -> Result<bool> {
    match task {
        Task::Exercise(options) => exercise::run(&options),
        Task::Prove(options) => prove::run(&options),
        Task::Grade(options) => grade::run(&options).map(|()| true),
    }
}

impl ChosenSet {
    fn read(&self) -> Result<Set> {
        self.set.as_deref().map_or_else(Set::course, Set::read)
    }
}

/// Programs rely on these fields: add to them, but never rename or remove one.
fn in_json(
    exercise: &Exercise,
    language: Language,
    file: Option<&str>,
    verdict: &Verdict,
) -> Value {
    json!({
        "name": exercise.name,
        "number": exercise.number,
        "lesson": exercise.lesson,
        "language": language.name(),
        "file": file,
        "done": verdict.is_done(),
        "status": verdict.status.name(),
        "message": strip_str(&verdict.message).to_string(),
        "counters": verdict.counters,
    })
}

fn print(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}
