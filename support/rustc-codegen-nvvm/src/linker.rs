//! What rustc runs in place of a linker.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use warpwise_ptx_linker::{Job, link};

use crate::{required, variable};

pub const ROLE: &str = "linker";

pub fn run(arguments: &[String]) -> Result<()> {
    let arguments: Vec<String> = match arguments {
        [only] if only.starts_with('@') => from_file(&fs::read_to_string(&only[1..])?),
        all => all.to_vec(),
    };
    let mut inputs = Vec::new();
    let mut output = None;
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "-o" => output = arguments.next(),
            // The builder's options and the `#[kernel]` attributes say all of this too.
            "--export-symbol" | "--target" | "--target-cpu" | "-L" => _ = arguments.next(),
            "--debug" | "-O3" => {}
            option if option.starts_with('-') => {
                bail!("the kernel linker has no option `{option}`")
            }
            input => inputs.push(PathBuf::from(input)),
        }
    }
    let output = output.context("the kernel linker needs `-o`")?;

    let ptx = link(&Job {
        llvm: Path::new(&required(variable::LLVM)?),
        inputs: &inputs,
        crate_folder: Path::new(&required(variable::OWN_SOURCES)?),
        source_root: Path::new(&required(variable::SOURCE_ROOT)?),
        options: required(variable::OPTIONS)?.parse()?,
    })?;
    fs::write(output, ptx).with_context(|| format!("cannot write {output}"))
}

/// A command line that is too long, as most are on Windows, comes in a file. It has one argument a
/// line, with a backslash before each space and backslash.
fn from_file(text: &str) -> Vec<String> {
    let unescaped = |line: &str| {
        let parts = line.split(r"\\").map(|part: &str| part.replace('\\', ""));
        parts.collect::<Vec<String>>().join(r"\")
    };
    text.lines().map(unescaped).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_of_arguments_keeps_the_paths_of_windows() {
        let file = [r"-o", r"C:\\My\ Work\\\ a.ptx", ""].join("\n");
        assert_eq!(super::from_file(&file), ["-o", r"C:\My Work\ a.ptx"]);
    }
}
