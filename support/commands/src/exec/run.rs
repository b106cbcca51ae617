//! From the command line to the program's end.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use warpwise_harness::folder::Folder;
use warpwise_emulator::trace::Plan;
use warpwise_emulator::{Budgets, Tools};
use warpwise_harness::device::Device;
use warpwise_harness::error::bad_input;
use warpwise_nvidia::DeviceChoice;
use warpwise_stand_in::{Ending, Report, Settings, Stage};

use super::build::{Build, Built};
use super::report::{ReportFile, tell};
use crate::cli::ExecArguments;
use crate::device;

const SOURCES: [&str; 5] = ["cu", "c", "cc", "cpp", "cxx"];
/// For a built program, which uses only the driver.
const RUNTIME_VERSION: u32 = 13_000;

/// Gives the status to exit with.
pub fn exec(arguments: &ExecArguments) -> Result<u8> {
    let ExecArguments { check, profile, .. }: ExecArguments = *arguments;
    let tools: Tools = Tools { check, profile };
    let trace: Option<Plan> = arguments.trace.plan();
    let (choice, budgets): (DeviceChoice, Budgets) =
        device::choose(&arguments.device, tools, trace.is_some(), Budgets::impatient())?;
    let file: Option<ReportFile> = ReportFile::new(arguments)?;
    let folder: Folder = Folder::new(arguments.out.as_deref(), None)?;
    let device: Device = Device::find(choice, budgets.clone(), tools)?.0;
    let build: Option<Build> = match &arguments.files[..] {
        [program] if !is_source(program) && arguments.nvcc.is_empty() => None,
        [program] if !is_source(program) => {
            return Err(bad_input!(
                "{} is no source file, so {} cannot go to nvcc; a program's own arguments follow --",
                program.display(),
                arguments.nvcc[0]
            ));
        }
        _ => Some(Build::new(arguments, device.is_emulated())?),
    };

    let stage: Stage = Stage::new().context("cannot make a folder to work in")?;
    let (program, runtime_version): (PathBuf, u32) =
        match build.map(|build: Build| build.run(&stage)).transpose()? {
            None => (built_program(&arguments.files[0]), RUNTIME_VERSION),
            Some(Built::Program(program, version)) => (program, version),
            Some(Built::Interrupted(signal)) => return Ok(status_after(signal)),
        };
    let mut command: Command = Command::new(&program);
    // A program on our library then takes whichever driver it finds for NVIDIA's.
    command
        .args(&arguments.arguments)
        .env("WARPWISE_DEVICE", "0");
    let (ending, report): (Ending, Report) = match choice {
        _ if device.is_emulated() => stage.emulate(
            &mut command,
            Settings {
                budgets,
                tools,
 trace,
                runtime_version,
            },
        ),
        DeviceChoice::Gpu(number) => stage.run(only_on(number, &mut command)).map(with_no_report),
        _ => stage.run(&mut command).map(with_no_report),
    }
    .map_err(|error: std::io::Error| {
        bad_input!("cannot run {}: {error}", arguments.files[0].display())
    })?;

    let own: u8 = match ending {
        Ending::Interrupted(signal) => status_after(signal),
        Ending::Ended(status) => status
            .signal()
            .map_or(status.code().unwrap_or(1) as u8, status_after),
    };
    let status: u8 = match (&report.refusal, report.findings.is_empty()) {
        (Some(_), _) => 2,
        (None, false) => 1,
        (None, true) => own,
    };
    tell(arguments, &device.name, report, (&ending, own), (file, &folder))?;
    Ok(status)
}

fn is_source(file: &Path) -> bool {
    SOURCES
        .iter()
        .any(|source: &&str| file.extension() == Some(source.as_ref()))
}

/// A file of that name in this folder comes before a command on `PATH`.
fn built_program(name: &Path) -> PathBuf {
    match name.is_file() {
        true => Path::new(".").join(name),
        false => name.to_owned(),
    }
}

/// Makes the GPU of this number the only one that the program sees.
fn only_on(number: u32, command: &mut Command) -> &mut Command {
    const VISIBLE: &str = "CUDA_VISIBLE_DEVICES";
    let listed: Option<OsString> = (env::var(VISIBLE).ok())
        .and_then(|all: String| all.split(',').nth(number as usize).map(OsString::from));
    command.env(VISIBLE, listed.unwrap_or(number.to_string().into()))
}

fn with_no_report(ending: Ending) -> (Ending, Report) {
    (ending, Report::default())
}

/// As a shell reports it.
fn status_after(signal: i32) -> u8 {
    128 + signal as u8
}
