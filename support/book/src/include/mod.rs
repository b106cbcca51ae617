//! What a page can include: one module for each kind of block.

pub mod catch;
mod code;
mod command;
mod exercises;
mod figures;
mod gains;
mod ladder;
mod picture;
mod ptx;
mod signatures;
pub mod trace;

use std::path::Path;

use anyhow::{Result, bail};

use crate::marker::Block;
use crate::warpwise::{Lesson, Warpwise};
use crate::{Mode, files};

pub struct Sources<'a> {
    pub mode: Mode,
    pub root: &'a Path,
    pub warpwise: &'a Warpwise<'a>,
    pub lessons: &'a [Lesson],
}

impl Sources<'_> {
    /// The Markdown that belongs in `block`.
    pub fn render(&self, page: &str, block: &Block) -> Result<String> {
        let lines = &block.lines;
        match block.kind.as_str() {
            "lessons" => Ok(self.index(page)),
            "exercises" => exercises::render(self, page, lines),
            kind if lines.is_empty() => bail!("`include {kind}` does not say what to include"),
            "code" => code::render(self.root, lines),
            "catch" => catch::render(self.root, lines),
            "ptx" => ptx::render(self.root, lines),
            "output" => command::with_output(self.warpwise, lines),
            "command" => command::alone(self.warpwise, lines),
            "picture" => picture::render(self, page, lines),
            "trace" => trace::render(lines),
            "ladder" => ladder::render(self.root, self.lessons, page, lines),
            "gains" => gains::render(self.root, self.lessons, lines),
            kind => {
                bail!(
                    "`{kind}` is none of code, catch, ptx, output, command, picture, trace, ladder, gains, lessons, exercises"
                )
            }
        }
    }

    fn index(&self, page: &str) -> String {
        let mut table = "| | lesson | about |\n|--:|---|---|".to_owned();
        for (number, lesson) in (1..).zip(self.lessons) {
            let (name, link) = (&lesson.name, files::link(page, &lesson.page()));
            table += &format!(
                "\n| {number} | [`{name}`]({link}) | {} |",
                cell(&lesson.summary)
            );
        }
        table
    }
}

fn fenced(language: &str, text: &str) -> String {
    let mut fence = "```".to_owned();
    while text.contains(&fence) {
        fence.push('`');
    }
    format!("{fence}{language}\n{text}\n{fence}")
}

/// Plain text as a cell of a table.
fn cell(text: &str) -> String {
    let mut cell = String::new();
    for character in text.chars() {
        if r"\|<*_[`".contains(character) {
            cell.push('\\');
        }
        cell.push(character);
    }
    cell
}
