//! `prove`: holds a set of exercises to what it says of itself.

use std::path::PathBuf;

use anstream::adapter::strip_str;
use anyhow::{Result, ensure};
use clap::Args;
use warpwise_words::counted;

use super::{ChosenSet, print};
use crate::answer::Answer;
use crate::compiler::{Compiled, Compiler};
use crate::judge::{judge_compiled, record};
use crate::set::{Dodge, Exercise, Language, Set};
use crate::verdict::{Status, Verdict};

/// Prove a set of exercises: each starter fails, each solution passes, and each dodge fails.
#[derive(Args)]
pub struct Options {
    /// The exercises [default: all]
    names: Vec<String>,
    #[command(flatten)]
    set: ChosenSet,
    /// Only this language [default: both]
    #[arg(long)]
    language: Option<Language>,
    /// Write each exercise's expected.txt afresh, if its solutions agree
    #[arg(long, conflicts_with = "language")]
    record: bool,
    /// Print every verdict in full, with its counters
    #[arg(long)]
    verbose: bool,
}

/// What a file must get. `None` is any failure.
type Claim = Option<Status>;

pub fn run(options: &Options) -> Result<bool> {
    let set: &Set = &options.set.read()?;
    let mut exercises: Vec<&Exercise> =
        (options.names.iter().map(|name: &String| set.find(name))).collect::<Result<_>>()?;
    if exercises.is_empty() {
        exercises.extend(&set.exercises);
    }
    if !options.record {
        (exercises.iter().copied()).try_for_each(Exercise::check_record)?;
    }
    let is_wanted = |language: &Language| {
        options
            .language
            .is_none_or(|only: Language| only == *language)
    };
    let (mut answers, mut claims): (Vec<Answer>, Vec<Claim>) = Default::default();
    for exercise in &exercises {
        for language in exercise.languages().filter(is_wanted) {
            for (file, claim) in claims_of(exercise, language) {
                answers.push(Answer::shipped(exercise, language, &file));
                claims.push(claim);
            }
        }
    }
    ensure!(
        !answers.is_empty(),
        "there is nothing to prove in that language"
    );

    let compiler: Compiler = Compiler::default();
    let compiled: Vec<Result<Compiled>> = compiler.compile_all(&answers);
    for ((answer, claim), compiled) in answers.iter().zip(&claims).zip(&compiled) {
        if let (true, Some(Status::Done), Ok(Ok(built))) = (options.record, claim, compiled) {
            // The first solution's record stands, and the other is then judged by it.
            answer.exercise.adopt(record(answer, &built.ptx)?);
        }
    }
    let verdicts: Vec<Result<Verdict>> = judge_compiled(&answers, compiled, &compiler);

    let (mut faults, mut unsolved): (u64, Vec<u32>) = (0, Vec::new());
    for ((answer, claim), verdict) in answers.iter().zip(claims).zip(verdicts) {
        let verdict: Verdict = verdict.unwrap_or_else(|why: anyhow::Error| {
            Status::NotJudged.because(format!("error: {why:#}"))
        });
        if !tell(answer, claim, &verdict, options.verbose)? {
            faults += 1;
            unsolved.extend((claim == Some(Status::Done)).then_some(answer.exercise.number));
        }
    }
    for exercise in exercises
        .iter()
        .filter(|one: &&&Exercise| options.record && !unsolved.contains(&one.number))
    {
        exercise.record()?.write(&exercise.folder)?;
    }
    let (files, all): (String, String) = (
        counted(answers.len() as u64, "file"),
        counted(exercises.len() as u64, "exercise"),
    );
    print(&match faults {
        0 => format!("\nProved: {files} of {all}."),
        _ => format!("\nNot proved: {faults} of {files} did not get what they must."),
    })?;
    Ok(faults == 0)
}

fn claims_of(exercise: &Exercise, language: Language) -> Vec<(PathBuf, Claim)> {
    let dodges = exercise.version(language).dodges.iter();
    let own: [(PathBuf, Claim); 2] = [
        (
            exercise.starter_file(language),
            exercise.version(language).starter_status,
        ),
        (exercise.solution_file(language), Some(Status::Done)),
    ];
    let dodges = dodges.map(|dodge: &Dodge| (dodge.file.clone(), Some(dodge.status)));
    own.into_iter().chain(dodges).collect()
}

/// Whether the claim holds.
fn tell(answer: &Answer, claim: Claim, verdict: &Verdict, is_verbose: bool) -> Result<bool> {
    let holds: bool = match claim {
        Some(status) => verdict.status == status,
        None => ![Status::Done, Status::NotJudged].contains(&verdict.status),
    };
    let line: String = format!("{}: {}", answer.path(), verdict.status.name());
    match holds {
        true => print(&format!("ok     {line}"))?,
        false => print(&format!(
            "FAULT  {line}, but it must {}",
            claim.map_or("fail".into(), |one: Status| format!("be {}", one.name()))
        ))?,
    }
    if is_verbose || !holds {
        let mut text: String = strip_str(&verdict.message).to_string();
        if let Some(counters) = &verdict.counters {
            text += &format!("\n\ncounters: {}", serde_json::to_string(counters)?);
        }
        let indent = |line: &str| format!("       {line}").trim_end().to_owned() + "\n";
        print(&text.lines().map(indent).collect::<String>())?;
    }
    Ok(holds)
}
