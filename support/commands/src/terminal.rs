//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use serde::Serialize;

/// Prints a line. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: impl Display) -> Result<()> {
    unless_pipe_closed(writeln!(io::stdout(), "{text}"))
}

pub fn print_json(document: &impl Serialize) -> Result<()> {
    let mut stdout = BufWriter::new(io::stdout());
    let written = serde_json::to_writer(&mut stdout, document).map_err(io::Error::from);
    unless_pipe_closed(
        written
            .and_then(|()| writeln!(stdout))
            .and_then(|()| stdout.flush()),
    )
}

fn unless_pipe_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints a line to standard error. If that fails there is nowhere left to say so.
pub fn warn(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}
