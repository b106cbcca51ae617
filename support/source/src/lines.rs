//! Where items and statements start and end, in a file that is formatted: each starts on a line of
//! its own, and goes on in lines that are indented further.

use std::ops::Range;

use crate::code::{Language, code_of, depth_after};
use crate::names;

/// Its methods count lines from 0.
pub struct Lines<'a> {
    pub text: Vec<&'a str>,
    code: Vec<String>,
    /// The brackets that are open before each line, and then after the last.
    depths: Vec<usize>,
    language: Language,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, language: Language) -> Self {
        let code: Vec<String> = code_of(text).lines().map(str::to_owned).collect();
        let mut depths: Vec<usize> = vec![0];
        for (at, line) in code.iter().enumerate() {
            depths.push(line.chars().fold(depths[at], depth_after));
        }
        Self {
            text: text.lines().collect(),
            code,
            depths,
            language,
        }
    }

    /// The lines that define `name`, at any depth, with the comments and attributes above them.
    pub fn definition(&self, name: &str) -> Result<Range<usize>, String> {
        let defines = |&at: &usize| {
            self.is_head(at) && names::defined_by(&self.code_from(at), self.language) == Some(name)
        };
        match Vec::from_iter((0..self.text.len()).filter(defines))[..] {
            [at] => Ok(self.whole(at, at)),
            [] => Err(format!("nothing defines `{name}`")),
            _ => Err(format!("`{name}` is defined more than once")),
        }
    }

    /// The statements of `item` from the first that contains `from` to the next that contains `to`.
    pub fn part(&self, item: Range<usize>, from: &str, to: &str) -> Result<Range<usize>, String> {
        let find = |start: usize, text: &str| {
            (start..item.end)
                .find(|&at: &usize| self.text[at].contains(text) && !self.is_comment(at))
        };
        let first: usize = find(item.start, from).ok_or(format!("no line contains `{from}`"))?;
        let last: usize =
            find(first, to).ok_or(format!("no line after `{from}` contains `{to}`"))?;
        Ok(self.whole(first, last))
    }

    /// The lines of each top-level item, and its code without its attributes. A comment that opens
    /// the file and belongs to no item comes first.
    pub(crate) fn top_level(&self) -> Vec<(Range<usize>, String)> {
        let mut items: Vec<(Range<usize>, String)> = Vec::new();
        let mut done: usize = (0..self.text.len())
            .take_while(|&at: &usize| self.is_comment(at))
            .count();
        match self.text.get(done).map_or("", |line: &&str| line.trim()) {
            "" | "#pragma once" if done > 0 => items.push((0..done, String::new())),
            _ => done = 0,
        }
        while let Some(at) =
            (done..self.text.len()).find(|&at: &usize| self.depths[at] == 0 && self.is_head(at))
        {
            let Range { start, end } = self.whole(at, at);
            items.push((start.max(done)..end, self.code_from(at)));
            done = end;
        }
        items
    }

    fn code_from(&self, head: usize) -> String {
        self.code[head..self.end(head, head)].join("\n")
    }

    fn whole(&self, first: usize, last: usize) -> Range<usize> {
        self.start(first)..self.end(first, last)
    }

    /// The first of the comments, attributes and template lines above `head`.
    fn start(&self, mut head: usize) -> usize {
        // An attribute may have several lines, and all but its first lie deeper.
        while let Some(above) = (0..head).rfind(|&at: &usize| self.depths[at] <= self.depths[head])
            && (self.is_comment(above) || self.is_prefix(above))
        {
            head = above;
        }
        head
    }

    /// Just after the first line from `last` on that closes all that has been opened since `first`.
    fn end(&self, first: usize, last: usize) -> usize {
        let indent = |at: usize| self.text[at].len() - self.text[at].trim_start_matches(' ').len();
        let goes_on = |&at: &usize| {
            self.depths[at] > self.depths[first]
                || indent(at) > indent(first)
                || matches!(self.text[at].trim(), "where" | "{")
        };
        last + 1 + (last + 1..self.text.len()).take_while(goes_on).count()
    }

    fn is_head(&self, at: usize) -> bool {
        !self.code[at].trim().is_empty() && !self.is_prefix(at)
    }

    /// Whether it belongs to the item below.
    fn is_prefix(&self, at: usize) -> bool {
        let code: &str = self.code[at].trim();
        code.starts_with("#[") || (code.starts_with("template") && code.ends_with('>'))
    }

    fn is_comment(&self, at: usize) -> bool {
        self.text[at].trim_start().starts_with("//")
    }
}
