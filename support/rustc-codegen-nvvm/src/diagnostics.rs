//! Makes our linker's errors read as the compiler's own.
//!
//! rustc buries what a linker says under its whole command line. But ours says what is wrong with a
//! kernel, such as a barrier that only some threads reach.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, ExitStatus, Stdio};

use serde_json::{Value, json};

/// Runs `rustc`, and passes on its messages, which cargo has asked to have as JSON.
pub fn relay(rustc: &mut Command) -> io::Result<ExitStatus> {
    let mut running: Child = rustc.stderr(Stdio::piped()).spawn()?;
    for line in running
        .stderr
        .take()
        .map(BufReader::new)
        .into_iter()
        .flat_map(BufRead::lines)
    {
        let line: String = line?;
        writeln!(io::stderr(), "{}", linkers_own(&line).unwrap_or(line))?;
    }
    running.wait()
}

fn linkers_own(line: &str) -> Option<String> {
    let diagnostic: Value = serde_json::from_str(line).ok()?;
    if !diagnostic["message"]
        .as_str()?
        .starts_with("linking with `")
    {
        return None;
    }
    // The last note is all that the linker printed.
    let said: &str = diagnostic["children"].as_array()?.last()?["message"]
        .as_str()?
        .trim();
    let title: &str = said.lines().next()?.trim_start_matches("error: ");
    let own: Value = json!({
        "$message_type": "diagnostic", "level": "error", "message": title, "code": null,
        "spans": [], "children": [], "rendered": format!("{said}\n\n"),
    });
    Some(own.to_string())
}
