//! Where a lesson does its work: the lab tries each variant in each language, and keeps the results.

mod compare;
mod lesson;
mod report;
mod session;
mod settings;
mod sum;
mod timing;
mod tracing;
mod trial;
mod verdict;

use std::cell::RefCell;
use std::path::PathBuf;

use anyhow::Result;
use image::RgbImage;
use warpwise::{Gpu, Kernels};
use warpwise_emulator::Tools;

pub use lesson::{Course, Knob, Lesson, Variant, Workload};
pub use report::{Outcome, Report, Row};
pub use session::Session;
pub use settings::Settings;
pub use sum::{ExactSum, roundings_in_grid};
pub use timing::{micros_since, once as time_by_events};
pub use tracing::Tracing;
pub use trial::Trial;
pub use verdict::Verdict;

use crate::files::Language;
use crate::folder::Folder;
use crate::picture::Animation;
use crate::progress::Progress;

pub struct Lab<'a> {
    pub gpu: &'a Gpu,
    pub settings: &'a Settings,
    session: &'a Session,
    lesson: &'a Lesson,
    progress: Progress,
    /// Those of the languages that were chosen, and none for the libraries.
    kernels: Vec<(Language, Kernels)>,
    report: &'a RefCell<Report>,
}

impl Lab<'_> {
    /// A default size: `full`, or `small` under the checker and the counters, which are slower.
    pub fn sized<T>(&self, full: T, small: T) -> T {
        if self.is_brief() { small } else { full }
    }

    /// Then times mean nothing, and pictures are too small to replace those of a plain run.
    fn is_brief(&self) -> bool {
        let Tools { check, profile } = self.session.device.tools;
        check || profile || self.session.substitute.is_some() || self.session.tracing.is_some()
    }

    pub fn is_bench(&self) -> bool {
        self.session.bench.is_some()
    }

    /// Adds a line under the lesson's table.
    pub fn note(&self, text: impl Into<String>) {
        self.report.borrow_mut().notes.push(text.into());
    }

    /// `note`, for a reader of the user's files to call.
    pub fn notes(&self) -> impl Fn(String) {
        |text: String| self.note(text)
    }

    /// Whether the user asked for a single variant.
    pub fn has_one_variant(&self) -> bool {
        self.session.variant.is_some()
    }

    /// A note about the times, which the emulator replaces with a warning.
    pub fn note_on_speed(&self, text: &str) {
        let emulated = "The point of this lesson is speed, which needs a real GPU to show.";
        self.note(if self.gpu.is_emulated() {
            emulated
        } else {
            text
        });
    }

    pub fn note_if_cut_down(&self, is_cut_down: bool, options_for_full_size: &str) {
        if is_cut_down {
            self.note(format!(
                "Cut down for the emulator. For the full size: {options_for_full_size}"
            ));
        }
    }

    pub fn save_animation(&self, name: &str, animation: Animation) -> Result<()> {
        self.save_with(|folder| folder.save_gif(name, &animation))
    }

    pub fn save(&self, name: &str, picture: &RgbImage) -> Result<()> {
        self.save_with(|folder| folder.save_png(name, picture))
    }

    /// Only a plain run writes pictures, and its report lists them.
    fn save_with(&self, write: impl FnOnce(&Folder) -> Result<PathBuf>) -> Result<()> {
        if self.is_brief() || self.is_bench() {
            return Ok(());
        }
        let path: PathBuf = write(&self.session.folder)?;
        self.report.borrow_mut().files.push(path);
        Ok(())
    }
}
