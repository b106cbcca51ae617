//! A command that is really run. Lines after it may say `status N`, `expect TEXT`, `until TEXT`.

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

use super::fenced;
use crate::pasting::PROGRAM;
use crate::warpwise::Warpwise;

/// Longer commands are broken before an option.
const WIDTH: usize = 88;

pub fn alone(warpwise: &Warpwise, lines: &[Vec<String>]) -> Result<String> {
    run(warpwise, lines)?;
    Ok(fenced("sh", &as_typed(&lines[0])))
}

pub fn with_output(warpwise: &Warpwise, lines: &[Vec<String>]) -> Result<String> {
    let printed = run(warpwise, lines)?;
    if let Some(time) = Regex::new(r"\d[\d.]* (µs|ms|s)\b")?.find(&printed) {
        bail!(
            "it prints a time, {}, and the emulator's times mean nothing",
            time.as_str()
        );
    }
    let command: String = fenced("sh", &as_typed(&lines[0]));
    Ok(format!("{command}\n\n{}", fenced("text", &printed)))
}

fn run(warpwise: &Warpwise, lines: &[Vec<String>]) -> Result<String> {
    let (mut status, mut expected, mut until) = (0, Vec::new(), None);
    for line in &lines[1..] {
        match &line[..] {
            [key, number] if key == "status" => {
                status = number.parse().context("a status is a number")?;
            }
            [key, text] if key == "expect" => expected.push(text),
            [key, text] if key == "until" => until = Some(text),
            _ => bail!("expected `status N`, `expect TEXT` or `until TEXT`"),
        }
    }
    let printed = warpwise.run(&lines[0], status)?.printed;
    for text in expected.into_iter().chain(until) {
        ensure!(
            printed.contains(text),
            "it no longer prints `{text}`:\n{printed}"
        );
    }
    let shown = printed
        .lines()
        .take_while(|line| until.is_none_or(|text| !line.contains(text)));
    let shown = shown.collect::<Vec<_>>().join("\n");
    Ok(shown.trim_end().to_owned() + if until.is_some() { "\n…" } else { "" })
}

/// The first word is `warpwise`, which is on no reader's path.
pub fn as_typed(words: &[String]) -> String {
    let mut phrases = vec![PROGRAM.to_owned()];
    for word in &words[1..] {
        if word.starts_with("--") {
            phrases.push(String::new());
        }
        let is_plain = word
            .chars()
            .all(|c| c.is_alphanumeric() || "-_=,./".contains(c));
        let word = if is_plain {
            word.clone()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        };
        let last = phrases.len() - 1;
        phrases[last] += &format!(" {word}");
    }
    let (mut text, mut column) = (String::new(), 0);
    for phrase in phrases {
        if column > 0 && column + phrase.len() > WIDTH {
            text += " \\\n   ";
            column = 3;
        }
        text += &phrase;
        column += phrase.len();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_reads_back_the_same_words() {
        let mut words = vec!["warpwise".to_owned(), "it's".to_owned()];
        words.extend(
            ["--arg", "f32[]=1,2,3"]
                .repeat(8)
                .into_iter()
                .map(String::from),
        );
        let typed = as_typed(&words);
        assert!(typed.contains(" \\\n    --arg"));
        let arguments = typed.strip_prefix(PROGRAM).unwrap().replace("\\\n", "");
        assert_eq!(shlex::split(&arguments).unwrap(), words[1..]);
    }
}
