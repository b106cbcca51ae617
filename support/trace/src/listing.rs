//! The source that a page shows: the functions in which its steps are.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde_json::{Value, json};
use warpwise_emulator::Location;
use warpwise_findings::Place;
use warpwise_source::Item;

/// Of a longer function, and of PTX, only the lines around those that ran are shown.
const LONGEST_ITEM: usize = 200;
const LINES_AROUND: usize = 2;
const LONGEST_LINE: usize = 240;

/// An index into the listing's files, and a line's number.
pub type Line = (usize, usize);

struct File<'a> {
    name: String,
    text: Cow<'a, str>,
    used: BTreeSet<usize>,
}

pub struct Listing<'a> {
    files: Vec<File<'a>>,
    /// By the line of the PTX.
    lines: BTreeMap<u32, Line>,
    /// The functions that hold a line that ran.
    items: Vec<Item>,
}

impl<'a> Listing<'a> {
    pub fn new<'l>(
        locations: impl Iterator<Item = &'l Location>,
        place_of: &dyn Fn(&Location) -> Place<'a>,
    ) -> Self {
        let (mut files, mut lines): (Vec<File>, BTreeMap<u32, Line>) = Default::default();
        for location in locations {
            lines.entry(location.ptx_line).or_insert_with(|| {
                let Place {
                    file: name,
                    line,
                    text,
                }: Place = place_of(location);
                let known: Option<usize> = files.iter().position(|file: &File| file.name == name);
                let index: usize = known.unwrap_or_else(|| {
                    files.push(File {
                        name,
                        text: text.unwrap_or_default(),
                        used: BTreeSet::new(),
                    });
                    files.len() - 1
                });
                files[index].used.insert(line);
                (index, line)
            });
        }
        let items: Vec<Item> = files.iter().flat_map(File::items).collect();
        Self {
            files,
            lines,
            items,
        }
    }

    /// `location` is one of those that the listing was made from.
    pub fn line_of(&self, location: &Location) -> Line {
        self.lines[&location.ptx_line]
    }

    /// Rust gives a kernel's last instruction the line of its attribute. This is its closing brace.
    pub fn end_of(&self, (file, line): Line) -> Line {
        let item: Option<&Item> =
            (self.items.iter()).find(|item: &&Item| item.holds(&self.files[file].name, line));
        let is_at_head = |item: &&Item| {
            let text: &str = item
                .text
                .lines()
                .nth(line - item.first_line)
                .unwrap_or_default();
            text.trim_start().starts_with("#[") && item.text.lines().count() <= LONGEST_ITEM
        };
        (
            file,
            item.filter(is_at_head)
                .map_or(line, |item: &Item| *lines_of(item).end()),
        )
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The source's name for a kernel whose own may be mangled, and its function.
    pub fn kernel(&self, symbol: &str) -> Option<(&str, &Item)> {
        let named = (self.items.iter()).flat_map(|item: &Item| {
            item.names
                .iter()
                .map(move |name: &String| (name.as_str(), item))
        });
        named
            .filter(|(name, _): &(&str, &Item)| {
                *name == symbol || symbol.contains(&format!("{}{name}", name.len()))
            })
            .max_by_key(|(name, _): &(&str, &Item)| name.len())
    }

    pub fn to_json(&self) -> Value {
        let file = |file: &File| {
            let text: Vec<&str> = file.text.lines().collect();
            let around = |&line: &usize| match self
                .items
                .iter()
                .find(|item: &&Item| item.holds(&file.name, line))
            {
                Some(item) if item.text.lines().count() <= LONGEST_ITEM => lines_of(item),
                _ => line.saturating_sub(LINES_AROUND).max(1)..=text.len().min(line + LINES_AROUND),
            };
            let shown: BTreeSet<usize> = file
                .used
                .iter()
                .flat_map(around)
                .chain(file.used.clone())
                .collect();
            let line = |number: usize| {
                json!([
                    number,
                    clipped(text.get(number.wrapping_sub(1)).unwrap_or(&""))
                ])
            };
            json!({ "name": file.name, "lines": shown.into_iter().map(line).collect::<Value>() })
        };
        self.files.iter().map(file).collect()
    }
}

impl File<'_> {
    fn items(&self) -> Vec<Item> {
        if self.name.ends_with(".ptx") {
            return Vec::new();
        }
        let mut items: Vec<Item> = Item::all_in(&self.name, &self.text);
        items.retain(|item: &Item| self.used.range(lines_of(item)).next().is_some());
        items
    }
}

fn lines_of(item: &Item) -> RangeInclusive<usize> {
    item.first_line..=item.first_line + item.text.lines().count().saturating_sub(1)
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}
