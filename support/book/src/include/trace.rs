//! A page to step through: `NAME DESCRIPTION`, and the command that writes it on the next line.
//! Then perhaps `status N`, and a line `step N TEXT` for each step that the prose counts on.
//!
//! The Markdown has only the command and an empty element. The page is made when the book is built.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::{Sources, command, fenced};
use crate::files;
use crate::marker::{self, Block};
use crate::warpwise::Outcome;

struct Request<'a> {
    name: &'a str,
    description: &'a str,
    words: &'a [String],
    status: i32,
    /// A step, counted from 1 as the page does, and a part of its source line.
    steps: Vec<(usize, &'a str)>,
}

impl<'a> Request<'a> {
    fn new(lines: &'a [Vec<String>]) -> Result<Self> {
        let [first, words, rest @ ..] = lines else {
            bail!("expected `NAME DESCRIPTION`, and a command on the next line");
        };
        let [name, description] = &first[..] else {
            bail!("expected `NAME DESCRIPTION`, the latter in quotation marks");
        };
        let is_plain: bool = name
            .chars()
            .all(|c: char| c.is_ascii_alphanumeric() || c == '-');
        ensure!(
            is_plain,
            "a trace's name has only letters, digits and hyphens"
        );
        let (mut status, mut steps): (i32, Vec<(usize, &str)>) = (0, Vec::new());
        for line in rest {
            match &line[..] {
                [word, number] if word == "status" => {
                    status = number.parse().context("a status is a number")?;
                }
                [word, number, text] if word == "step" => {
                    steps.push((number.parse().context("a step is a number")?, text));
                }
                _ => bail!("after the command, expected `status N` or `step N TEXT`"),
            }
        }
        Ok(Self {
            name,
            description,
            words,
            status,
            steps,
        })
    }

    fn save(&self, sources: &Sources, html: &Path) -> Result<()> {
        let outcome: Outcome = sources.warpwise.run(self.words, self.status)?;
        let written: Vec<String> = files::below(outcome.out.path(), "", &["html"])?;
        let page: &String = written.first().context("it writes no trace")?;
        let folder: PathBuf = html.join("traces");
        fs::create_dir_all(&folder)?;
        fs::copy(
            outcome.out.path().join(page),
            folder.join(format!("{}.html", self.name)),
        )?;
        let json: PathBuf = outcome.out.path().join(page).with_extension("json");
        self.check_steps(&serde_json::from_slice(&fs::read(json)?)?)
    }

    fn check_steps(&self, record: &Value) -> Result<()> {
        for &(number, text) in &self.steps {
            let line: &str = source_line(record, number)
                .with_context(|| format!("the trace has no step {number}"))?;
            ensure!(
                line.contains(text),
                "step {number} is now at `{}`, not at `{text}`: mend the text that counts on it",
                line.trim()
            );
        }
        Ok(())
    }
}

fn source_line(record: &Value, number: usize) -> Option<&str> {
    let step: &Value = record["steps"].get(number.checked_sub(1)?)?;
    let lines: &Vec<Value> =
        record["files"][step["file"].as_u64()? as usize]["lines"].as_array()?;
    lines.iter().find(|line: &&Value| line[0] == step["line"])?[1].as_str()
}

pub fn render(lines: &[Vec<String>]) -> Result<String> {
    let Request {
        name,
        description,
        words,
        ..
    }: Request = Request::new(lines)?;
    let command: String = fenced("sh", &command::as_typed(words));
    Ok(format!(
        "{description}\n\n{command}\n\n<div data-trace=\"{name}\"></div>"
    ))
}

/// Makes the traces that `pages` include, and puts a frame for each into the built book.
pub fn embed(sources: &Sources, pages: &[String], html: &Path) -> Result<Vec<String>> {
    let (mut problems, mut names): (Vec<String>, BTreeSet<String>) = Default::default();
    for page in pages {
        // A marker that cannot be read has been reported already.
        let blocks: Vec<Block> =
            marker::blocks(&files::read(sources.root, page)?).unwrap_or_default();
        for block in blocks.iter().filter(|block: &&Block| block.kind == "trace") {
            let Ok(request) = Request::new(&block.lines) else {
                continue;
            };
            if !names.insert(request.name.to_owned()) {
                problems.push(format!(
                    "{page}:{}: another trace is called {}",
                    block.line, request.name
                ));
            } else if let Err(error) = request.save(sources, html) {
                problems.push(format!("{page}:{}: {error:#}", block.line));
            }
        }
    }
    let element: Regex = Regex::new(r#"<div data-trace="([\w-]+)">\s*</div>"#)?;
    for page in files::below(html, "", &["html"])? {
        let text: String = files::read(html, &page)?;
        if text.contains("<div data-trace=") {
            let framed = element.replace_all(&text, |found: &Captures| frame(&page, &found[1]));
            fs::write(html.join(&page), framed.as_bytes())?;
        }
    }
    Ok(problems)
}

fn frame(page: &str, name: &str) -> String {
    let link: String = files::link(page, &format!("traces/{name}.html"));
    format!(
        r#"<div class="trace">
<iframe src="{link}" loading="lazy" title="Step through the kernel: {name}"></iframe>
<p><a href="{link}">Open this trace on a page of its own</a></p>
</div>"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_held_to_its_source_line() {
        let record = serde_json::json!({
            "files": [{ "lines": [[4, "  let x = a[i];"], [5, "  b[i] = x;"]] }],
            "steps": [{ "file": 0, "line": 4 }, { "file": 0, "line": 5 }],
        });
        let check = |pin: &str| {
            let lines = ["name text", "warpwise trace dot", "status 1", pin];
            let lines = lines.map(|line| shlex::split(line).unwrap());
            Request::new(&lines)?.check_steps(&record)
        };
        check("step 2 'b[i] ='").unwrap();
        for (pin, cause) in [
            ("step 1 'b[i] ='", "step 1 is now at `let x = a[i];`"),
            ("step 3 x", "no step 3"),
            ("step 0 x", "no step 0"),
            ("steps 2", "expected `status N` or `step N TEXT`"),
        ] {
            assert!(check(pin).unwrap_err().to_string().contains(cause), "{pin}");
        }
    }
}
