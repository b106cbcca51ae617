//! Writing the page of a trace, for `trace`, `launch` and `exec`.

use std::path::PathBuf;

use anyhow::Result;
use warpwise_emulator::Location;
use warpwise_emulator::trace::{Plan, Trace};
use warpwise_harness::error::bad_input;
use warpwise_harness::folder::Folder;
use warpwise_trace::Page;

use super::{counted, text};
use crate::sources::Sources;

/// The page, and then its record.
#[derive(Default)]
pub struct Written {
    pub files: Vec<PathBuf>,
    pub left_out: Vec<String>,
}

/// What was traced.
pub struct Subject<'a> {
    pub title: &'a str,
    /// How the names of its files start.
    pub stem: &'a str,
    pub launches: u64,
    pub sources: Sources<'a>,
}

impl Subject<'_> {
    /// Refuses a plan that named a launch or a block which turned out not to exist.
    pub fn write(&self, trace: Option<&Trace>, plan: &Plan, folder: &Folder) -> Result<Written> {
        let Some(trace) = trace else {
            let made: String = counted(self.launches, "kernel");
            return Err(match plan.launch {
                Some(number) => bad_input!(
                    "there is no launch {number} to trace: {} launches {made}",
                    self.title
                ),
                None => bad_input!(
                    "there is nothing to trace: {} launches no kernel",
                    self.title
                ),
            });
        };
        let is_outside =
            |index: &&[u32; 3]| (0..3).any(|axis: usize| index[axis] >= trace.grid[axis]);
        if let Some([x, y, z]) = plan.blocks.iter().find(is_outside) {
            let [width, height, depth]: [u32; 3] = trace.grid;
            return Err(bad_input!(
                "there is no block {x},{y},{z} to trace: the grid is {width},{height},{depth}, and blocks count from 0"
            ));
        }
        let page: Page =
            warpwise_trace::page(trace, self.title, self.launches, |location: &Location| {
                self.sources.place(location)
            });
        Ok(Written {
            files: vec![
                folder.save_text(&format!("{}-trace.html", self.stem), &page.html)?,
                folder.save_text(&format!("{}-trace.json", self.stem), &page.json)?,
            ],
            left_out: page.left_out,
        })
    }
}

impl Written {
    pub fn to_text(&self) -> String {
        let remarks = self
            .left_out
            .iter()
            .map(|sentence: &String| format!("  {sentence}\n"));
        format!(
            "To step through the kernel, open the page in a browser.\n{}{}",
            text::written(&self.files),
            remarks.collect::<String>()
        )
    }
}
