//! The tasks for learners: exercises, and kernels of their own.

mod answers;
mod kernel_files;
mod launch_file;
mod own_kernel;
mod trial;

use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context, Result};
use clap::Subcommand;

use crate::program;
use crate::repo::Repo;
use own_kernel::{Language, OwnKernel};

const BAD_INPUT: u8 = 2;

#[derive(Subcommand)]
pub enum Task {
    /// Judge your work on an exercise; with no name, on the next one
    #[command(disable_help_flag = true)]
    Exercise {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Prove a set of exercises: each starter fails, each solution passes, each dodge fails
    #[command(disable_help_flag = true)]
    Prove {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Judge a class: each folder in DIR
    #[command(disable_help_flag = true)]
    Grade {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Start a kernel of your own, in my-kernels/NAME/
    New {
        #[command(flatten)]
        kernel: OwnKernel,
        #[arg(long, default_value = "rust")]
        language: Language,
    },
    /// Build a kernel of your own, check it on the emulator, and run it on a GPU if there is one
    Try {
        #[command(flatten)]
        kernel: OwnKernel,
        #[command(flatten)]
        options: Box<trial::Options>,
    },
    /// How the tutor compiles. The exit status is 1 only if the files are at fault.
    #[command(hide = true)]
    BuildAnswers { folder: PathBuf },
}

pub fn run(repo: &Repo, task: Task) -> Result<ExitCode> {
    let outcome = match task {
        Task::Exercise { arguments } => call_tutor(repo, "exercise", &arguments),
        Task::Prove { arguments } => call_tutor(repo, "prove", &arguments),
        Task::Grade { arguments } => call_tutor(repo, "grade", &arguments),
        Task::New { kernel, language } => kernel.create(repo, language).map(|()| ExitCode::SUCCESS),
        Task::Try { kernel, options } => trial::run(repo, &kernel, *options),
        Task::BuildAnswers { folder } => {
            answers::build(repo, &folder).map(|is_built: bool| u8::from(!is_built).into())
        }
    };
    // Status 1 is kept for a kernel that is wrong.
    Ok(outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(BAD_INPUT)
    }))
}

/// The tutor is a program of its own, so that the other chores need not compile the emulator.
fn call_tutor(repo: &Repo, task: &str, arguments: &[OsString]) -> Result<ExitCode> {
    let status = Command::new(program::build(repo, "warpwise-tutor", "tutor")?)
        .env("WARPWISE_XTASK", env::current_exe()?)
        .arg(task)
        .args(arguments)
        .status();
    Ok(exit_code(status.context("cannot run the tutor")?))
}

/// Prints a line. A reader that has seen enough, such as `head`, is no error.
fn say(text: impl Display) {
    _ = writeln!(io::stdout(), "{text}");
}

fn exit_code(status: ExitStatus) -> ExitCode {
    match status.code() {
        Some(0) => ExitCode::SUCCESS,
        Some(1) => ExitCode::FAILURE,
        _ => ExitCode::from(BAD_INPUT),
    }
}
