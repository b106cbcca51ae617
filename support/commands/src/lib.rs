//! The `warpwise` program, but for its lessons. Each command is a module, and answers whether all
//! was well.

mod allocator;
mod bench;
mod budget;
mod checkout;
mod cli;
mod device;
mod exec;
mod launch;
mod list;
mod new;
mod plan;
mod report;
mod run;
mod show;
mod sources;
mod terminal;
mod trace;
mod trace_options;

use std::process::ExitCode;

use anyhow::Result;
use warpwise_harness::error::BadInput;
use warpwise_harness::lab::Course;
use warpwise_words::one_line;

use cli::Command;
use run::Mode;
use terminal::warn;

/// Runs the program on this process's arguments.
pub fn main(course: Course) -> ExitCode {
    // `exec` passes on a status of its program's.
    let mut failure: u8 = 1;
    let all_well: Result<bool> = cli::parse().and_then(|command: Command| match command {
        Command::List(arguments) => list::list(course.lessons, &arguments),
        Command::Show(arguments) => show::show(course, &arguments),
        Command::Run(arguments) => run::run(course, &arguments, Mode::Run),
        Command::Check(arguments) => run::run(course, &arguments, Mode::Check),
        Command::Profile(arguments) => run::run(course, &arguments, Mode::Profile),
        Command::Trace(arguments) => trace::trace(course, &arguments),
        Command::Bench(arguments) => bench::bench(course, &arguments),
        Command::Launch(arguments) => launch::launch(&arguments),
        Command::Exec(arguments) => exec::exec(&arguments).map(|status: u8| {
            failure = status;
            status == 0
        }),
        Command::New(arguments) => new::new(&arguments),
    });
    match all_well {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(failure),
        Err(error) if error.is::<BadInput>() => {
            warn(format_args!("error: {}", one_line(&format!("{error:#}"))));
            ExitCode::from(2)
        }
        Err(error) => {
            warn(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
