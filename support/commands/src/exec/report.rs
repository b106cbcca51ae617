//! Telling what was seen of a program. Standard output is the program's alone.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use serde_json::Value;
use warpwise_emulator::FindingKind::{Crash, Leak, LostOutput, ShortCopy};
use warpwise_emulator::trace::Trace;
use warpwise_emulator::{Finding, Profile, HostLabel, Label, SourceLine};
use warpwise_harness::error::bad_input;
use warpwise_harness::folder::Folder;
use warpwise_stand_in::{Ending, Report};

use crate::cli::ExecArguments;
use crate::launch::outcome::Outcome;
use crate::report::trace::Subject;
use crate::report::{diagnostic, json, one_line};
use crate::sources::Sources;
use crate::terminal::warn;

/// Where `--report` goes. It is tried before the program runs.
pub enum ReportFile {
    InFolder(Folder, String),
    /// A pipe or a device, which must not be replaced.
    Stream(PathBuf),
}

impl ReportFile {
    pub fn new(arguments: &ExecArguments) -> Result<Option<Self>> {
        let Some(path) = &arguments.report else {
            return Ok(None);
        };
        let real: PathBuf = path.canonicalize().unwrap_or(path.clone());
        let is_same = |file: &PathBuf| file.canonicalize().is_ok_and(|file: PathBuf| file == real);
        let is_source: bool = path.extension() == Some("cu".as_ref());
        let name: Option<&str> = real.file_name().and_then(std::ffi::OsStr::to_str);
        match name {
            _ if is_source || arguments.files.iter().any(is_same) => {
                Err(bad_input!("--report would overwrite {}", path.display()))
            }
            Some(_) if path.exists() && !path.is_file() && !path.is_dir() => {
                Ok(Some(Self::Stream(path.clone())))
            }
            Some(name) if !path.is_dir() => {
                let folder: PathBuf = Path::new(".").join(real.with_file_name(""));
                Ok(Some(Self::InFolder(
                    Folder::new(Some(&folder), None)?,
                    name.to_owned(),
                )))
            }
            _ => Err(bad_input!(
                "--report takes a file's name, not {}",
                path.display()
            )),
        }
    }

    fn write(&self, text: &str) -> Result<()> {
        match self {
            Self::InFolder(folder, name) => folder.save_text(name, text).map(drop),
            Self::Stream(path) => fs::write(path, text)
                .map_err(|why: std::io::Error| bad_input!("cannot write {}: {why}", path.display())),
        }
    }
}

/// `own_status` is the program's.
pub fn tell(
    arguments: &ExecArguments,
    device: &str,
    mut report: Report,
    (ending, own_status): (&Ending, u8),
    (file, folder): (Option<ReportFile>, &Folder),
) -> Result<()> {
    let sources: Sources = Sources::NamedBy {
        path: &arguments.files[0],
        ptx: "",
    };
    report.notes.extend(cut_short(ending));
    let has_crashed: bool = report.notes.iter().any(|note: &Finding| note.kind == Crash);
    let is_whole: bool = report.refusal.is_none() && !has_crashed;
    // The program might yet have seen to these.
    (report.notes).retain(|note: &Finding| is_whole || !matches!(note.kind, Leak | LostOutput | ShortCopy));
    let here: PathBuf = env::current_dir().unwrap_or_default();
    let traced = (report.trace.iter_mut()).flat_map(|trace: &mut Trace| &mut trace.findings);
    let traced = traced.map(|(finding, _): &mut (Finding, _)| finding);
    let all = report.findings.iter_mut().chain(&mut report.notes);
    for finding in all.chain(&mut report.refusal).chain(traced)
    {
        sources.name_shared_array(finding);
        let in_kernel = finding
            .labels
            .iter_mut()
            .map(|label: &mut Label| &mut label.location.source);
        let on_host = finding
            .host
            .iter_mut()
            .map(|label: &mut HostLabel| &mut label.source);
        in_kernel
            .chain(on_host)
            .flatten()
            .for_each(|source: &mut SourceLine| shorten(source, &here));
    }
    for line in report
        .profile
        .iter_mut()
        .flat_map(|profile: &mut Profile| &mut profile.lines)
    {
        line.location
            .source
            .iter_mut()
            .for_each(|source: &mut SourceLine| shorten(source, &here));
    }
    for step in report.trace.iter_mut().flat_map(|trace: &mut Trace| &mut trace.steps) {
        (step.location.source.iter_mut()).for_each(|source: &mut SourceLine| shorten(source, &here));
    }
    let mut outcome: Outcome = Outcome {
        device: device.to_owned(),
        findings: report.findings,
        notes: report.notes,
        profile: report.profile,
        ..Outcome::default()
    };

    if report.refusal.is_none() || !outcome.findings.is_empty() {
        warn(outcome.to_text(sources, arguments.check && is_whole));
    }
    if let Some(refusal) = &report.refusal {
        warn(diagnostic::render(refusal, sources, false));
    }
    if let Some(plan) = arguments.trace.plan() {
        let title: &str = &arguments.files[0].display().to_string();
        let subject: Subject = Subject { title, stem: "exec", launches: report.launches, sources };
        // The program has run, and its status stands.
        match subject.write(report.trace.as_ref(), &plan, folder) {
            Ok(written) => {
                warn(written.to_text().trim_end());
                outcome.files.extend(written.files);
            }
            Err(why) => warn(format_args!("warning: {}", one_line(&why.to_string()))),
        }
    }
    if let Some(file) = file {
        let mut document: Value = serde_json::to_value(outcome.to_json())?;
        document["status"] = own_status.into();
        document["refusal"] = report.refusal.as_ref().map(json::finding).into();
        file.write(&format!("{document}\n"))?;
    }
    Ok(())
}

/// Compilers write whole paths.
fn shorten(source: &mut SourceLine, here: &Path) {
    if let Ok(relative) = Path::new(&*source.file).strip_prefix(here) {
        source.file = relative.to_string_lossy().into();
    }
}

fn cut_short(ending: &Ending) -> Option<Finding> {
    let message: String = match ending {
        Ending::Interrupted(_) => "the program was interrupted".to_owned(),
        Ending::Ended(status) if status.signal().is_some() => {
            format!("the program was ended by {status}")
        }
        Ending::Ended(_) => return None,
    };
    Some(Finding::new(
        Crash,
        message,
        "this report covers only what ran",
    ))
}
