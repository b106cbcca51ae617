//! Right kernels, and the lesson or exercise that runs and judges them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use host::COURSE;
use warpwise::{Gpu, Kernels, Ptx};
use warpwise_emulator::{Budgets, Finding, FindingKind, Tools};
use warpwise_harness::device::Device;
use warpwise_harness::files::Language;
use warpwise_harness::folder::Folder;
use warpwise_harness::lab::{Knob, Lesson, Outcome, Report, Row, Session, Settings, Variant};
use warpwise_nvidia::DeviceChoice;
use warpwise_tutor::answer::Answer;
use warpwise_tutor::compiler::{Built, Compiler};
use warpwise_tutor::judge::attempt_all;
use warpwise_tutor::set::Language::Rust;
use warpwise_tutor::set::{Exercise, Kind, Set};
use warpwise_tutor::verdict::Verdict;

/// Sizes that no block or tile divides.
const RAGGED_SIZE: usize = 1003;
const RAGGED_EXTENT: (u32, u32) = (131, 61);
const TINY_EXTENT: (u32, u32) = (35, 19);
/// More than any right kernel needs in a block, even when it is built with `-G`.
const MOST_INSTRUCTIONS: u64 = 10_000_000;

pub struct Subject {
    /// Such as `dot/shared/c`, or `exercise/scan`.
    pub name: String,
    pub ptx: String,
    judge: Judge,
}

enum Judge {
    Lesson(&'static Lesson, &'static str, Language),
    Exercise(&'static Exercise),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Plain,
    Check,
    /// Only at the ragged size, and with a tiny picture.
    QuickCheck,
    Gpu,
}

/// What came of all of a subject's cases, as far as the first fault or finding.
#[derive(Default)]
pub struct Run {
    pub is_wrong: bool,
    pub has_faulted: bool,
    /// On the emulator a fault is the last of them.
    pub findings: Vec<Finding>,
    pub kernels: Vec<String>,
}

/// Each variant that is meant to be right, with its module of those that `ptx_of` has.
pub fn lessons(language: Language, ptx_of: impl Fn(&str) -> Option<String>) -> Vec<Subject> {
    let mut subjects: Vec<Subject> = Vec::new();
    for &lesson in COURSE.lessons {
        let Some(ptx) = ptx_of(lesson.name) else {
            continue;
        };
        let right = lesson
            .rungs()
            .filter(|one: &&Variant| !one.broken_on_purpose);
        let newer: Option<String> = ptx_of(&format!("{}.sm80", lesson.name));
        let module_of = |variant: &Variant| {
            let has_it = |text: &String| text.contains(&format!("_{}(", variant.name));
            newer.clone().filter(has_it).unwrap_or_else(|| ptx.clone())
        };
        subjects.extend(right.map(|variant: &Variant| Subject {
            name: format!("{}/{}/{language}", lesson.name, variant.name).to_lowercase(),
            ptx: module_of(variant),
            judge: Judge::Lesson(lesson, variant.name, language),
        }));
    }
    subjects
}

/// In both languages, as `ptx/` has them.
pub fn committed_lessons() -> Vec<Subject> {
    let of = |language: Language| {
        lessons(language, |name: &str| {
            COURSE.files.ptx(name, language).map(Into::into)
        })
    };
    Language::BOTH.into_iter().flat_map(of).collect()
}

/// Those that are a kernel in Rust.
fn exercises() -> Result<Vec<&'static Exercise>> {
    let course: &Set = Box::leak(Box::new(Set::course()?));
    let is_kernel = |one: &&Exercise| one.kind != Kind::Program;
    Ok(course.in_language(Rust).filter(is_kernel).collect())
}

/// Leaves their PTX in `folder`, for `solutions`.
pub fn compile_solutions(folder: &Path) -> Result<()> {
    let solution = |one: &'static Exercise| Answer::shipped(one, Rust, &one.solution_file(Rust));
    let answers: Vec<Answer> = exercises()?.into_iter().map(solution).collect();
    fs::create_dir_all(folder)?;
    for (answer, compiled) in answers
        .iter()
        .zip(Compiler::default().compile_all(&answers))
    {
        let built: Built = compiled?.map_err(|verdict: Verdict| anyhow!(verdict.message))?;
        fs::write(
            folder.join(format!("{}.ptx", answer.exercise.name)),
            &*built.ptx,
        )?;
    }
    Ok(())
}

pub fn solutions(folder: &Path) -> Result<Vec<Subject>> {
    let subject = |exercise: &'static Exercise| {
        let file: PathBuf = folder.join(format!("{}.ptx", exercise.name));
        Ok(Subject {
            name: format!("exercise/{}", exercise.name),
            ptx: fs::read_to_string(&file)
                .with_context(|| format!("cannot read {}", file.display()))?,
            judge: Judge::Exercise(exercise),
        })
    };
    exercises()?.into_iter().map(subject).collect()
}

impl Subject {
    /// With `ptx` in place of its own.
    pub fn run(&self, ptx: &str, way: Way) -> Result<Run> {
        let choice: DeviceChoice = match way {
            Way::Gpu => DeviceChoice::Gpu(0),
            _ => DeviceChoice::Emulator,
        };
        let budgets: Budgets = Budgets {
            block_instructions: MOST_INSTRUCTIONS,
            waiting_instructions: MOST_INSTRUCTIONS / 10,
            // The same mutant must give the same result each time.
            workers: 1,
            ..Budgets::default()
        };
        let (check, profile): (bool, bool) = (matches!(way, Way::Check | Way::QuickCheck), false);
        let (device, gpu): (Device, Gpu) = Device::find(choice, budgets, Tools { check, profile })?;
        match self.judge {
            Judge::Exercise(exercise) => run_exercise(&gpu, exercise, ptx),
            Judge::Lesson(lesson, variant, language) => {
                drop(gpu);
                let session: Session = Session {
                    tracing: None,
                    device,
                    files: COURSE.files,
                    folder: Folder::new(None, None)?,
                    settings: ragged(lesson, way),
                    variant: Some(variant.into()),
                    language: Some(language),
                    bench: None,
                    substitute: Some(ptx.into()),
                };
                run_lesson(session, lesson, way)
            }
        }
    }
}

fn ragged(lesson: &Lesson, way: Way) -> Settings {
    let (width, height): (u32, u32) = match way {
        Way::QuickCheck => TINY_EXTENT,
        _ => RAGGED_EXTENT,
    };
    // These multiply the work of every cell of a picture.
    let counts_data =
        |knob: &Knob| matches!(knob, Knob::Size(unit, _) if !["spheres", "terms"].contains(unit));
    let has_extent: bool = lesson.takes("--width");
    Settings {
        size: (lesson.knobs.iter().any(counts_data)).then_some(RAGGED_SIZE as u64),
        width: has_extent.then_some(width),
        height: has_extent.then_some(height),
        block: None,
        seed: None,
        input: None,
    }
}

/// At the ragged size, and then at the sizes of `check`.
fn run_lesson(mut session: Session, lesson: &Lesson, way: Way) -> Result<Run> {
    let mut run: Run = Run::default();
    loop {
        let report: Report = session.run(lesson)?;
        let has_failed = |row: &Row| matches!(row.outcome, Outcome::Failed(_));
        run.has_faulted = report.rows.iter().any(has_failed);
        for row in report.rows {
            run.is_wrong |= row.outcome.verdict().is_some_and(|verdict| !verdict.ok);
            run.findings.extend(row.findings);
        }
        run.kernels.extend(report.kernels);
        if let Some(failure) = report.failure {
            // Or else a mutant that cannot even be loaded would count as wrong.
            let has_no_cause: bool = session.device.is_emulated() && run.findings.is_empty();
            ensure!(
                run.is_wrong || (run.has_faulted && !has_no_cause),
                "{failure}"
            );
        }
        let is_last: bool =
            way == Way::QuickCheck || session.settings.options_given().next().is_none();
        if is_last || run.has_faulted || !run.findings.is_empty() {
            return Ok(run);
        }
        let settings: &mut Settings = &mut session.settings;
        (settings.size, settings.width, settings.height) = (None, None, None);
    }
}

fn run_exercise(gpu: &Gpu, exercise: &Exercise, ptx: &str) -> Result<Run> {
    let modules: [&str; 1] = [ptx];
    // SAFETY: no launcher is called on it.
    let kernels: Kernels = gpu.load(unsafe { Ptx::new(&modules) })?;
    let mut run: Run = Run::default();
    for (watched, is_wrong) in attempt_all(gpu, &kernels, exercise)? {
        run.is_wrong |= is_wrong;
        run.has_faulted |= watched.fault.is_some();
        run.findings.extend(watched.seen.findings);
    }
    run.kernels.push(exercise.kernel());
    Ok(run)
}

impl Run {
    /// As the record has it.
    pub fn result(&self) -> &'static str {
        let is_hang = |finding: &Finding| finding.kind == FindingKind::Hang;
        match (self.has_faulted, self.is_wrong) {
            (true, _) if self.findings.iter().any(is_hang) => "hang",
            (true, _) => "fault",
            (false, true) => "wrong",
            (false, false) => "right",
        }
    }
}
