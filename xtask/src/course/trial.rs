//! `try`: hands a learner's own kernel to `warpwise launch`, first for checking and then for a GPU.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result};
use clap::Args;
use warpwise_nvidia::DeviceChoice;

use super::launch_file::{self, Launch};
use super::own_kernel::{OwnKernel, shown};
use super::{BAD_INPUT, exit_code, say};
use crate::program;
use crate::repo::Repo;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    launch: Launch,
    /// Also count what would make it slow on a GPU
    #[arg(long)]
    profile: bool,
    /// Change one of the emulator's limits, such as block_instructions
    #[arg(long, value_name = "NAME=N")]
    budget: Vec<String>,
    /// Where to run after the check: a GPU if there is one, nowhere else, or the GPU of this number
    #[arg(long, value_name = "auto|emulator|N", default_value = "auto")]
    device: DeviceChoice,
}

pub fn run(repo: &Repo, kernel: &OwnKernel, options: Options) -> Result<ExitCode> {
    let folder = kernel.find(repo)?;
    let settings = folder.join(launch_file::NAME);
    let settings_name = shown(repo, &settings);
    let stored = read(&settings).with_context(|| format!("cannot read {settings_name}"))?;
    let launch = options.launch.or(stored);
    let entry = (launch.kernel.as_ref())
        .with_context(|| format!("{settings_name} needs a line `kernel NAME`"))?;

    let ptx = folder.join("kernel.ptx");
    fs::write(&ptx, kernel.compile(repo)?)
        .with_context(|| format!("cannot write {}", shown(repo, &ptx)))?;
    let warpwise = program::build(repo, "host", "warpwise")?;
    let launcher = || {
        let mut command = Command::new(&warpwise);
        command.arg("launch").arg(&ptx).arg(entry);
        command.args(launch.options());
        command
    };

    let mut check = launcher();
    check.arg("--check");
    if options.profile {
        check.args(["--profile", "--out"]).arg(&folder);
    }
    check.args(options.budget.iter().map(|one| format!("--budget={one}")));
    let checked = check.status().context("cannot run warpwise")?;
    if checked.code() == Some(BAD_INPUT.into()) {
        eprintln!("help: the kernel's name, shape and arguments are set in {settings_name}");
    }
    // A GPU would say less about a mistake, and might never end.
    match options.device {
        DeviceChoice::Auto if checked.success() => on_a_gpu_if_any(launcher()),
        DeviceChoice::Gpu(number) if checked.success() => {
            say("");
            let status = launcher().arg(format!("--device={number}")).status()?;
            Ok(exit_code(status))
        }
        _ => Ok(exit_code(checked)),
    }
}

/// The emulator has taken the same launch, so a refusal now is about the GPU.
fn on_a_gpu_if_any(mut launcher: Command) -> Result<ExitCode> {
    let output = launcher.arg("--device=0").stdin(Stdio::null()).output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.code() == Some(BAD_INPUT.into()) {
        let reason = complaint.trim().trim_start_matches("error: ");
        say(format_args!("Not run on a GPU: {reason}"));
        return Ok(ExitCode::SUCCESS);
    }
    say(format_args!(
        "\n{}",
        String::from_utf8_lossy(&output.stdout).trim_end()
    ));
    eprint!("{complaint}");
    Ok(exit_code(output.status))
}

/// With no file, the command line must say it all.
fn read(path: &Path) -> Result<Launch> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Launch::default()),
        text => Launch::parse(&text?),
    }
}
