use std::cell::RefCell;

use anyhow::Result;
use warpwise::{Gpu, Kernels, Ptx};

use super::tracing::{Traced, Tracing};
use super::{Lab, Lesson, Report, Settings};
use crate::bench::Bench;
use crate::device::{Device, explain};
use crate::error::BadInput;
use crate::files::{Files, Language};
use crate::folder::Folder;
use crate::progress::Progress;

/// What all the lessons of one command share.
pub struct Session {
    pub device: Device,
    pub files: Files,
    pub folder: Folder,
    pub settings: Settings,
    pub variant: Option<String>,
    pub language: Option<Language>,
    pub bench: Option<Bench>,
    /// PTX to try in place of the chosen language's, at the sizes of `check`.
    pub substitute: Option<String>,
    pub tracing: Option<Tracing>,
}

impl Session {
    /// A lesson's failure goes into its report, so that the others still run. Only bad input is
    /// an error here.
    pub fn run(&self, lesson: &Lesson) -> Result<Report> {
        let report: RefCell<Report> = RefCell::new(Report::new(lesson));
        let outcome: Result<()> = (self.device.open())
            .and_then(|gpu: Gpu| self.run_on(&gpu, lesson, &report).map_err(explain));

        let mut report = report.into_inner();
        match outcome {
            Err(error) if error.is::<BadInput>() => return Err(error),
            Err(error) if error.is::<Traced>() => {}
            Err(error) => report.failure = Some(format!("{error:#}")),
            Ok(()) => {}
        }
        Ok(report)
    }

    fn run_on(&self, gpu: &Gpu, lesson: &Lesson, report: &RefCell<Report>) -> Result<()> {
        let progress: Progress = Progress::watching(gpu);
        progress.start(lesson.name);
        let mut kernels: Vec<(Language, Kernels)> = Vec::new();
        for language in [Language::Rust, Language::C, Language::Library] {
            if self
                .language
                .is_none_or(|chosen| [chosen, Language::Library].contains(&language))
            {
                kernels.push((language, self.load(gpu, lesson, language)?));
            }
        }
        let lab: Lab = Lab {
            gpu,
            settings: &self.settings,
            session: self,
            progress,
            lesson,
            kernels,
            report,
        };
        let outcome: Result<()> = (lesson.run)(&lab);
        report.borrow_mut().kernels = gpu.driver().launched_kernels();
        outcome
    }

    fn load(&self, gpu: &Gpu, lesson: &Lesson, language: Language) -> Result<Kernels> {
        let bench: Option<&Bench> = self.bench.as_ref().filter(|_| language == Language::C);
        let rebuilt: Option<&str> = bench.and_then(|bench: &Bench| bench.c_ptx(lesson.name));
        let substitute: Option<&str> =
            (self.substitute.as_deref()).filter(|_| self.language == Some(language));
        let text: Option<&str> = (substitute.or(rebuilt)).or(self.files.ptx(lesson.name, language));
        // SAFETY: the Rust is as the build wrote it, and each original has the same kernels in C.
        // Only `support/mutants` has substitutes, and gives them a GPU only in a process of their own.
        let ptx: Ptx = unsafe {
            match language {
                Language::C => Ptx::twins(text.as_slice()),
                _ => Ptx::new(text.as_slice()),
            }
        };
        Ok(gpu.load(ptx)?)
    }
}
