//! The command line.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, anyhow};
use clap::{Parser, Subcommand};
use warpwise_mutants::mutant::{self, Mutant};
use warpwise_mutants::record::{self, Record, Row};
use warpwise_mutants::subject::{self, Run, Subject, Way};
use warpwise_mutants::{gpu, on_all_cores};
use warpwise_tutor::root;

/// Measures the checker: breaks right kernels, and counts how many it finds.
#[derive(Parser)]
struct Options {
    /// A folder with the PTX of the exercises' solutions [default: compile them]
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Run the mutants on the emulator, update docs/results/mutants.csv, and print its table
    Measure {
        /// Keep the recorded results of those whose names contain none of these
        only: Vec<String>,
        /// Also fill in what the record lacks from GPU 0 and compute-sanitizer
        #[arg(long)]
        gpu: bool,
    },
    /// Print what these mutants change, and what the checker finds in them
    Show { names: Vec<String> },
    #[command(hide = true)]
    Work { names: Vec<String> },
}

fn main() -> Result<()> {
    let Options { solutions, task } = Options::parse();
    let compile = || {
        let folder: PathBuf = root().join("target/solutions");
        subject::compile_solutions(&folder).map(|()| folder)
    };
    let solutions: PathBuf = solutions.map_or_else(compile, Ok)?;
    let mut subjects: Vec<Subject> = subject::committed_lessons();
    subjects.extend(subject::solutions(&solutions)?);
    match task {
        Task::Measure { only, gpu } => {
            let file: PathBuf = root().join(record::FILE);
            let mut record: Record = emulate(&subjects, &only, &file)?;
            if gpu {
                record = gpu::measure(record, &file, &solutions)?;
            }
            print!("{}", record.table());
            Ok(())
        }
        Task::Show { names } => (names.iter()).try_for_each(|name: &String| show(&subjects, name)),
        Task::Work { names } => gpu::work(&subjects, &names),
    }
}

/// What a GPU said of a mutant is kept for as long as its kernel stays the same.
fn emulate(subjects: &[Subject], only: &[String], file: &Path) -> Result<Record> {
    let earlier: Record = Record::read(file)?;
    let record: Mutex<Record> = Mutex::new(Record {
        machine: earlier.machine.clone(),
        ..Record::default()
    });
    on_all_cores(&mutant::sample(subjects)?, |mutant: &Mutant| {
        let name: String = mutant.name();
        let mut row: Row = earlier.rows.get(&name).cloned().unwrap_or_default();
        let is_named: bool = only.iter().any(|part: &String| name.contains(part));
        if only.is_empty() || is_named || row.check.is_empty() {
            // The row stays empty, which a test of the record refuses, but the rest is not lost.
            (row.emulate(mutant)).unwrap_or_else(|error| eprintln!("error: {error:#}"));
        }
        let mut record = record.lock().map_err(|_| anyhow!("a thread panicked"))?;
        record.rows.insert(name, row);
        Ok(())
    })?;
    let record: Record = record.into_inner()?;
    record.write(file)?;
    Ok(record)
}

fn show(subjects: &[Subject], name: &str) -> Result<()> {
    let mutant: Mutant = mutant::named(subjects, name)?;
    let run: Run = mutant.subject.run(&mutant.ptx(), Way::Check)?;
    println!("{name} {}\nresult: {}", mutant.change(), run.result());
    for finding in run.findings {
        println!("{}: {finding}", finding.kind.name());
    }
    Ok(())
}
