//! What a terminal can be sent besides text.

use std::env;
use std::ffi::OsString;
use std::io::IsTerminal;

pub fn has_colours(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && colours_are_wanted()
}

pub fn can_be_cleared(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && !is_dumb()
}

/// For text that another program passes on to a terminal.
pub fn colours_are_wanted() -> bool {
    !is_dumb() && env::var_os("NO_COLOR").is_none()
}

fn is_dumb() -> bool {
    env::var_os("TERM").is_some_and(|name: OsString| name == "dumb")
}
