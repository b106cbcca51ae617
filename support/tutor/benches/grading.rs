//! How long `grade` takes on a class whose answers all differ:
//!
//! `cargo bench --profile dev -p warpwise-tutor --bench grading -- [FOLDERS [rust|c]]`
//!
//! The profile is the one that `cargo xtask grade` runs. Of each ten answers, seven are right, two are
//! the starter or a dodge, and one does not compile.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};
use serde_json::Value;
use tempfile::TempDir;
use warpwise_tutor::set::{Dodge, Exercise, Kind, Language, Set};

const ANSWERS: usize = 23;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args()
        .skip(1)
        .filter(|one: &String| one != "--bench")
        .collect();
    let folders: usize = arguments
        .first()
        .map_or(Ok(60), |count: &String| count.parse())?;
    let language: Language = if arguments.contains(&"c".into()) {
        Language::C
    } else {
        Language::Rust
    };
    let course: Set = Set::course()?;
    let mut exercises: Vec<&Exercise> = course.in_language(language).collect();
    exercises.retain(|one: &&Exercise| one.kind == Kind::Kernel);
    exercises.sort_by_key(|one: &&Exercise| one.number);
    exercises.truncate(ANSWERS);

    // The first class is only there to build whatever has not been built.
    grade(&exercises[..1], language, 1)?;
    let (start, before): (Instant, f64) = (Instant::now(), cpu_seconds());
    grade(&exercises, language, folders)?;
    let (wall, cpu): (f64, f64) = (start.elapsed().as_secs_f64(), cpu_seconds() - before);
    println!(
        "{folders} folders of {} answers in {}: {wall:.0} s, and {cpu:.1} s of CPU, which is {:.2} s an answer",
        exercises.len(),
        language.title(),
        cpu / (folders * exercises.len()) as f64
    );
    Ok(())
}

fn grade(exercises: &[&Exercise], language: Language, folders: usize) -> Result<()> {
    let (class, out): (TempDir, TempDir) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let mut right: u64 = 0;
    for student in 0..folders {
        right += hand_in(
            &class.path().join(format!("student {student}")),
            student,
            exercises,
            language,
        )?;
    }
    let mut xtask: Command = Command::new(env!("CARGO"));
    xtask.env("WARPWISE_BIN", env!("CARGO_BIN_EXE_tutor"));
    xtask
        .args(["xtask", "grade", "--json", "--out"])
        .args([out.path(), class.path()]);
    let grades: Value = serde_json::from_slice(&xtask.stderr(Stdio::inherit()).output()?.stdout)?;
    let students = grades["students"].as_array().into_iter().flatten();
    let done: u64 = students
        .filter_map(|one: &Value| one["done"].as_u64())
        .sum();
    ensure!(
        done == right,
        "{done} answers passed, but {right} are right"
    );
    Ok(())
}

/// Gives the number of right answers.
fn hand_in(
    folder: &Path,
    student: usize,
    exercises: &[&Exercise],
    language: Language,
) -> Result<u64> {
    fs::create_dir(folder)?;
    let mut right: u64 = 0;
    for (index, exercise) in exercises.iter().enumerate() {
        let (solution, starter): (&Path, &Path) = (
            &exercise.solution_file(language),
            &exercise.starter_file(language),
        );
        let dodge: Option<&Dodge> = exercise.version(language).dodges.first();
        let text: String = match (3 * student + index) % 10 {
            3 => fs::read_to_string(starter)?,
            6 => fs::read_to_string(dodge.map_or(starter, |one: &Dodge| &one.file))?,
            9 => fs::read_to_string(solution)?.replace("\n}", "\nmisspelt;}"),
            _ => {
                right += 1;
                fs::read_to_string(solution)?
            }
        };
        fs::write(
            folder.join(exercise.file_name(language)),
            format!("{text}// By student {student}.\n"),
        )?;
    }
    Ok(right)
}

/// Of all the processes that have been waited for.
#[cfg(unix)]
fn cpu_seconds() -> f64 {
    // SAFETY: it is all numbers, for which zeros will do.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: it writes only to `usage`.
    unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) };
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    seconds(usage.ru_utime) + seconds(usage.ru_stime)
}

#[cfg(not(unix))]
fn cpu_seconds() -> f64 {
    f64::NAN
}
