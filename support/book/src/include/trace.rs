//! A page to step through: `NAME DESCRIPTION`, and the command that writes it on the next line.
//!
//! The Markdown has only the command and an empty element. The page is made when the book is built.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::{Captures, Regex};

use super::{Sources, command, fenced};
use crate::files;
use crate::marker::{self, Block};
use crate::warpwise::Outcome;

struct Request<'a> {
    name: &'a str,
    description: &'a str,
    words: &'a [String],
    status: i32,
}

impl<'a> Request<'a> {
    fn new(lines: &'a [Vec<String>]) -> Result<Self> {
        let (first, words, status): (&Vec<String>, &Vec<String>, &str) = match lines {
            [first, words] => (first, words, "0"),
            [first, words, last] if last.len() == 2 && last[0] == "status" => {
                (first, words, &last[1])
            }
            _ => bail!(
                "expected `NAME DESCRIPTION`, a command on the next line, and perhaps `status N`"
            ),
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
        let status: i32 = status.parse().context("a status is a number")?;
        Ok(Self {
            name,
            description,
            words,
            status,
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
        Ok(())
    }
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
        r#"<div class="trace" style="max-width: 1200px">
<iframe src="{link}" loading="lazy" title="Step through the kernel: {name}" style="box-sizing: border-box; width: 100%; height: min(85vh, 820px); border: 1px solid gray; border-radius: 8px"></iframe>
<p><a href="{link}">Open this trace on a page of its own</a></p>
</div>"#
    )
}
