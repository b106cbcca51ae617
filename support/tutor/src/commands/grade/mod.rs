//! `grade`: judges a class.

mod class;
mod sheets;

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use clap::{Args, value_parser};
use warpwise_words::one_line;

use super::{ChosenSet, print};
use crate::answer::Answer;
use crate::compiler::Compiler;
use crate::cores::on_all_cores;
use crate::judge::judge_all;
use crate::set::{Exercise, Kind, Language, Set};
use crate::verdict::{Status, Verdict};
use class::{Class, Student};
use sheets::{Cell, Grades, Mark, Row};

/// Judge each folder in DIR, and write a table, CSV and JSON.
///
/// This compiles and runs what was handed in, with your rights. It is no sandbox: use a container
/// or an account that holds nothing else. See docs/teaching.md.
#[derive(Args)]
pub struct Options {
    /// It has a folder for each student
    #[arg(value_name = "DIR")]
    class: PathBuf,
    #[command(flatten)]
    set: ChosenSet,
    /// Count only answers in this language [default: either]
    #[arg(long)]
    language: Option<Language>,
    /// Where to write the grades
    #[arg(long, value_name = "DIR", default_value = "out/grades")]
    out: PathBuf,
    /// Stop a compiler or a program after this many seconds
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = value_parser!(u32).range(1..))]
    patience: u32,
    /// Print the JSON instead of the table
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let set: &Set = &options.set.read()?;
    let languages: Vec<Language> = options
        .language
        .map_or(Language::BOTH.into(), |only: Language| vec![only]);
    let is_set = |one: &&Exercise| {
        languages
            .iter()
            .any(|language: &Language| one.has(*language))
    };
    let exercises: Vec<&Exercise> = set.exercises.iter().filter(is_set).collect();
    ensure!(
        !exercises.is_empty(),
        "the set has no exercise in that language"
    );
    (exercises.iter().copied()).try_for_each(Exercise::check_record)?;
    let class: Class = Class::find(set, &options.class)?;
    fs::create_dir_all(&options.out)
        .with_context(|| format!("cannot create {}", options.out.display()))?;

    eprintln!("note: handed-in code is compiled and run with your rights; this is no sandbox");
    warm_up(&class, &languages)?;
    let compiler: Compiler = Compiler {
        patience: Some(Duration::from_secs(options.patience.into())),
        ..Compiler::default()
    };
    let finished: AtomicUsize = AtomicUsize::new(0);
    let rows: Vec<Row> = on_all_cores(&class.students, |student: &Student| {
        let row: Row = grade(student, &exercises, &languages, &compiler);
        let (count, all): (usize, usize) =
            (1 + finished.fetch_add(1, Relaxed), class.students.len());
        eprintln!("judged {count} of {all}: {}", one_line(&student.name));
        row
    });

    let grades: Grades = Grades {
        exercises,
        rows,
        notes: class.notes,
    };
    let files: Vec<PathBuf> = grades.write(&options.out)?;
    if options.json {
        return print(&grades.json().to_string());
    }
    print(&grades.table())?;
    (files.iter()).try_for_each(|file: &PathBuf| print(&format!("Wrote {}", file.display())))
}

/// A first build takes longer than any patience, and a missing tool should be told of only once.
fn warm_up(class: &Class, languages: &[Language]) -> Result<()> {
    let mut warm: Vec<(Language, bool)> = Vec::new();
    for answer in class
        .students
        .iter()
        .flat_map(|one: &Student| one.hand_in.answers())
    {
        let (exercise, language): (&Exercise, Language) = (answer.exercise, answer.language);
        let tools: (Language, bool) = (language, exercise.kind == Kind::Program);
        if languages.contains(&language) && answer.is_started() && !warm.contains(&tools) {
            warm.push(tools);
            let starter: Answer =
                Answer::shipped(exercise, language, &exercise.starter_file(language));
            _ = Compiler::default().compile(&starter)?;
        }
    }
    Ok(())
}

fn grade<'a>(
    student: &Student,
    exercises: &[&'a Exercise],
    languages: &[Language],
    compiler: &Compiler,
) -> Row<'a> {
    let started = student
        .hand_in
        .answers()
        .filter(|one: &&Answer| one.is_started())
        .cloned();
    let (answers, others): (Vec<Answer>, Vec<Answer>) =
        started.partition(|one: &Answer| languages.contains(&one.language));
    let not_judged = |why: Error| Status::NotJudged.because(format!("error: {why:#}"));
    let verdicts: Vec<Verdict> = (judge_all(&answers, compiler).into_iter())
        .map(|verdict: Result<Verdict>| verdict.unwrap_or_else(not_judged))
        .collect();

    let cell = |&exercise: &&'a Exercise| {
        let judged = (answers.iter().zip(&verdicts))
            .filter(|(one, _): &(&Answer, &Verdict)| one.exercise.number == exercise.number);
        let mut marks: Vec<Mark> = judged
            .map(|(answer, verdict): (&Answer, &Verdict)| Mark {
                language: answer.language,
                file: Some(answer.path()),
                verdict: verdict.clone(),
            })
            .collect();
        let first: Option<&Language> = languages.iter().find(|one: &&Language| exercise.has(**one));
        if let (true, Some(&language)) = (marks.is_empty(), first) {
            let file: Option<String> = student.hand_in.answer(exercise, language).map(Answer::path);
            marks.push(Mark {
                language,
                file,
                verdict: Status::NotStarted.because(""),
            });
        }
        marks.sort_by_key(|mark: &Mark| !mark.verdict.is_done());
        Cell { exercise, marks }
    };
    let mut notes: Vec<String> = student.notes();
    let others: Vec<PathBuf> = others.into_iter().map(|one: Answer| one.file).collect();
    notes.extend(
        student
            .hand_in
            .passed_over(&others, "--language asks for another"),
    );
    Row {
        name: student.name.clone(),
        cells: exercises.iter().map(cell).collect(),
        notes,
    }
}
