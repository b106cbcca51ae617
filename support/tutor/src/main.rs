use std::io::{Error, ErrorKind};
use std::process::ExitCode;

use clap::Parser;
use warpwise_tutor::{Task, run};

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            // A reader that has seen enough, such as `head`, wants no more words.
            if error.downcast_ref().map(Error::kind) != Some(ErrorKind::BrokenPipe) {
                eprintln!("error: {error:#}");
            }
            ExitCode::from(2)
        }
    }
}
