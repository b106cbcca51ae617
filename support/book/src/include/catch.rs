//! A classic mistake, from its test: the C and what it did on a GPU, then the Rust and its error.

use std::path::Path;

use anyhow::{Context, Result, bail};
use warpwise_source::Language;

use super::code::select;
use super::{fenced, signatures};
use crate::files;

const CASES: &str = "tests/safety/catches";
/// A host's mistake is in the first, and a kernel's in the second.
const IN_C: [&str; 2] = [
    "tests/safety/catches/mistakes.cu",
    "tests/kernels/c/mistakes.cu",
];

/// Each folder of cases, and what stops those in it.
const STOPPERS: [(&str, &str); 3] = [
    ("types", "The compiler refuses it"),
    ("build", "The build refuses it"),
    ("launcher", "The launcher refuses it, and nothing runs"),
];

pub fn render(root: &Path, lines: &[Vec<String>]) -> Result<String> {
    let [name] = &lines.concat()[..] else {
        bail!("expected the name of one mistake");
    };
    let function = |file: &str, language: Language| {
        let code: Result<String> = select(&files::read(root, file)?, language, &lines[0]);
        code.map(|code: String| signatures::narrowed(&code, language))
    };
    let c: String = function(IN_C[0], Language::C).or_else(|_| function(IN_C[1], Language::C))?;
    // Other tests find a line by its mark.
    let c: Vec<&str> = c
        .lines()
        .map(|line| line.split("// @").next().unwrap_or(line).trim_end())
        .collect();
    let recorded: Vec<(String, String)> = recorded(root)?;
    let (_, did) =
        (recorded.iter().find(|(case, _)| case == name)).context("it was not run on a GPU")?;
    let mut text: String = format!("{}\n\n**On a GPU,** {did}.", fenced("cpp", &c.join("\n")));

    for (folder, stopper) in STOPPERS {
        let case: String = format!("{CASES}/{folder}/{name}");
        if let Ok(error) = files::read(root, &format!("{case}.stderr")) {
            let rust: String = fenced("rust", &function(&format!("{case}.rs"), Language::Rust)?);
            text += &format!(
                "\n\n{rust}\n\n**{stopper}:**\n\n{}",
                fenced("text", &essence(&error))
            );
        }
    }
    Ok(text)
}

/// The name of each mistake, and what it did. The first is the `device`.
pub fn recorded(root: &Path) -> Result<Vec<(String, String)>> {
    let text: String = files::read(root, &format!("{CASES}/on-a-gpu.txt"))?;
    let pairs = text.lines().filter_map(|line: &str| line.split_once(": "));
    Ok(pairs
        .map(|(name, did)| (name.to_owned(), did.to_owned()))
        .collect())
}

/// Up to where the compiler turns to other places.
fn essence(error: &str) -> String {
    let own = error
        .lines()
        .take_while(|line| !line.starts_with("note:") && !line.starts_with("help:"));
    own.collect::<Vec<&str>>()
        .join("\n")
        .trim_end_matches([' ', '|', '\n'])
        .to_owned()
}
