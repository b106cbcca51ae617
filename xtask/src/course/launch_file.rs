//! `launch.txt`: how to launch a learner's own kernel. Learners keep these files, so a setting may
//! be added but never changed.

use std::ffi::{OsStr, OsString};

use anyhow::{Result, bail};
use clap::Args;

pub const NAME: &str = "launch.txt";
pub const TEMPLATE: &str = include_str!("templates/launch.txt");

/// The values are those of `warpwise launch`, which checks them.
#[derive(Args, Debug, Default, PartialEq)]
pub struct Launch {
    /// Which of the file's kernels to launch
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// Blocks in the grid
    #[arg(long, value_name = "X[,Y[,Z]]")]
    grid: Option<String>,
    /// Threads in a block
    #[arg(long, value_name = "X[,Y[,Z]]")]
    block: Option<String>,
    /// Dynamic shared memory for each block
    #[arg(long, value_name = "BYTES")]
    shared: Option<String>,
    /// One for each parameter, in place of all those in launch.txt: f32=2, f32[]=1,2,3, f32[8]
    #[arg(long, value_name = "VALUE")]
    arg: Vec<OsString>,
    /// Set a variable in constant or global memory, in place of all those in launch.txt
    #[arg(long, value_name = "NAME=VALUE")]
    symbol: Vec<OsString>,
    /// Write a buffer to a .npy, .csv or .png file, in place of all those in launch.txt
    #[arg(long, value_name = "NAME=FILE")]
    save: Vec<OsString>,
    /// Compare a buffer with a file, in place of all those in launch.txt
    #[arg(long, value_name = "NAME=FILE")]
    expect: Vec<OsString>,
    /// How far an element may be from what is expected: 0.01, rel=1e-5, or abs=0.01,rel=1e-5
    #[arg(long, value_name = "BOUNDS")]
    tolerance: Option<String>,
}

impl Launch {
    pub fn parse(text: &str) -> Result<Self> {
        let mut launch = Self::default();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let line = without_comment(line).trim();
            let (setting, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            let value = value.trim().to_owned();
            let is_empty = value.is_empty();
            let mut earlier = None;
            match setting {
                "" => continue,
                "kernel" => earlier = launch.kernel.replace(value),
                "grid" => earlier = launch.grid.replace(value),
                "block" => earlier = launch.block.replace(value),
                "shared" => earlier = launch.shared.replace(value),
                "arg" => launch.arg.push(value.into()),
                "symbol" => launch.symbol.push(value.into()),
                "save" => launch.save.push(value.into()),
                "expect" => launch.expect.push(value.into()),
                "tolerance" => earlier = launch.tolerance.replace(value),
                _ => bail!(
                    "line {number}: {setting:?} is none of kernel, grid, block, shared, arg, symbol, save, expect and tolerance"
                ),
            }
            if is_empty {
                bail!("line {number}: `{setting}` needs a value");
            } else if earlier.is_some() {
                bail!("line {number}: `{setting}` is given twice");
            }
        }
        Ok(launch)
    }

    /// These settings, and those of `stored` where these are silent.
    pub fn or(self, stored: Self) -> Self {
        let either = |given: Vec<OsString>, stored: Vec<OsString>| {
            if given.is_empty() { stored } else { given }
        };
        Self {
            kernel: self.kernel.or(stored.kernel),
            grid: self.grid.or(stored.grid),
            block: self.block.or(stored.block),
            shared: self.shared.or(stored.shared),
            arg: either(self.arg, stored.arg),
            symbol: either(self.symbol, stored.symbol),
            save: either(self.save, stored.save),
            expect: either(self.expect, stored.expect),
            tolerance: self.tolerance.or(stored.tolerance),
        }
    }

    /// As options of `warpwise launch`.
    pub fn options(&self) -> Vec<OsString> {
        let mut options: Vec<OsString> = Vec::new();
        for (name, value) in [
            ("grid", &self.grid),
            ("block", &self.block),
            ("shared", &self.shared),
            ("tolerance", &self.tolerance),
        ] {
            options.extend(
                value
                    .iter()
                    .map(|value: &String| option(name, value.as_ref())),
            );
        }
        for (name, values) in [
            ("arg", &self.arg),
            ("symbol", &self.symbol),
            ("save", &self.save),
            ("expect", &self.expect),
        ] {
            options.extend(values.iter().map(|value: &OsString| option(name, value)));
        }
        options
    }
}

fn option(name: &str, value: &OsStr) -> OsString {
    let mut option: OsString = format!("--{name}=").into();
    option.push(value);
    option
}

/// A `#` inside a word, as in a file's name, starts no comment.
fn without_comment(line: &str) -> &str {
    let mut starts = line.match_indices('#').map(|(position, _)| position);
    let start = starts.find(|&at| at == 0 || line[..at].ends_with(char::is_whitespace));
    &line[..start.unwrap_or(line.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_as_editors_save_it() {
        let text =
            "\u{feff}# why\r\nkernel add\r\n\r\n  grid\t2, 3 # blocks\r\narg f32[]=@my run#2.csv";
        let launch = Launch::parse(text).unwrap();
        assert_eq!(launch.kernel.as_deref(), Some("add"));
        assert_eq!(
            launch.options(),
            ["--grid=2, 3", "--arg=f32[]=@my run#2.csv"]
        );
    }

    #[test]
    fn a_bad_line_is_named() {
        for (text, cause) in [
            ("grid 1\ngird 2", "line 2: \"gird\" is none of"),
            ("block # none", "line 1: `block` needs a value"),
            ("grid 1\n\ngrid 2", "line 3: `grid` is given twice"),
        ] {
            let error = Launch::parse(text).unwrap_err().to_string();
            assert!(error.starts_with(cause), "{error}");
        }
    }

    #[test]
    fn the_command_line_replaces_whole_settings() {
        let stored = Launch::parse("grid 1\nblock 2\narg u8=1\narg u8=2").unwrap();
        let given = Launch::parse("block 3\narg u8=4").unwrap();
        assert_eq!(
            given.or(stored).options(),
            ["--grid=1", "--block=3", "--arg=u8=4"]
        );
    }
}
