//! A copy of an answer that prints nothing, with every other line where it was.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;
use warpwise_source::code_of;

use crate::answer::{Answer, text_of};
use crate::set::Language;

/// `None` if it prints nothing as it is. `sources` are all its files.
pub fn copy<'a>(answer: &Answer<'a>, sources: &[PathBuf]) -> Result<Option<(TempDir, Answer<'a>)>> {
    let (scratch, mut prints): (TempDir, bool) = (tempfile::tempdir()?, false);
    let folder: PathBuf = scratch.path().canonicalize()?;
    let twin = |file: &Path| Some(folder.join(file.strip_prefix(&answer.folder).ok()?));
    for source in sources {
        let Some((text, file)) = text_of(source).ok().zip(twin(&source.canonicalize()?)) else {
            return Ok(None);
        };
        let quiet: String = silenced(&text, answer.language);
        prints |= quiet != text;
        fs::create_dir_all(file.with_file_name(""))?;
        fs::write(file, quiet)?;
    }
    let file: Option<PathBuf> = twin(&answer.file.canonicalize()?).filter(|_| prints);
    Ok(file.map(|file: PathBuf| {
        (
            scratch,
            Answer::read(answer.exercise, answer.language, &file, &folder),
        )
    }))
}

fn silenced(text: &str, language: Language) -> String {
    let (calls, nothing): (&[&str], &str) = match language {
        Language::Rust => (&["print!", "println!"], "{}"),
        Language::C => (&["printf"], "((void)0)"),
    };
    // The two have the same characters in the same places, though not the same bytes.
    let [text, code]: [Vec<char>; 2] =
        [text, &code_of(text)].map(|all: &str| all.chars().collect());
    let is_in_path = |c: &&char| c.is_alphanumeric() || "_:!".contains(**c);
    let (mut quiet, mut at): (String, usize) = (String::new(), 0);
    while at < text.len() {
        let path: Vec<char> = code[at..].iter().take_while(is_in_path).copied().collect();
        let is_call: bool = (String::from_iter(&path).rsplit("::").next())
            .is_some_and(|name: &str| calls.contains(&name));
        let len: usize = match is_call
            .then(|| bracketed(&code[at + path.len()..]))
            .flatten()
        {
            Some(arguments) => {
                let call: &[char] = &text[at..at + path.len() + arguments];
                quiet += nothing;
                quiet.extend(call.iter().filter(|&&c: &&char| c == '\n'));
                call.len()
            }
            None => {
                quiet.extend(&text[at..at + path.len().max(1)]);
                path.len().max(1)
            }
        };
        at += len;
    }
    quiet
}

/// The length of the brackets that `code` starts with, and all in them.
fn bracketed(code: &[char]) -> Option<usize> {
    let mut depth: usize = 0;
    for (len, c) in (1..).zip(code) {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 1 => return Some(len),
            ')' | ']' | '}' => depth = depth.checked_sub(1)?,
            _ if depth == 0 && !c.is_whitespace() => return None,
            _ => {}
        }
    }
    None
}
