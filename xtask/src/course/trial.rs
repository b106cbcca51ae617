//! `try`: hands a learner's own kernel to `warpwise launch`, first for checking and then for a GPU.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, Command, ExitCode, Output, Stdio};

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
    /// Also write a page in which to step through it
    #[arg(long)]
    trace: bool,
    /// A block for that page; repeat it for more [default: the first four]
    #[arg(long, value_name = "X[,Y[,Z]]")]
    trace_block: Vec<String>,
    /// The most steps for that page
    #[arg(long, value_name = "N")]
    trace_steps: Option<String>,
    /// Change one of the emulator's limits, such as block_instructions
    #[arg(long, value_name = "NAME=N")]
    budget: Vec<String>,
    /// Where to run after the check: a GPU if there is one, nowhere else, or the GPU of this number
    #[arg(long, value_name = "auto|emulator|N", default_value = "auto")]
    device: DeviceChoice,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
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
        if options.json {
            command.arg("--json").stdout(Stdio::piped());
        }
        command
    };

    let mut check = launcher();
    check.args(["--check", "--out"]).arg(&folder);
    check.args(options.profile.then_some("--profile"));
    check.args(options.trace.then_some("--trace"));
    check.args((options.trace_block.iter()).map(|one: &String| format!("--trace-block={one}")));
    check.args((options.trace_steps.iter()).map(|most: &String| format!("--trace-steps={most}")));
    check.args(options.budget.iter().map(|one| format!("--budget={one}")));
    let checked: Output = finish(&mut check)?;
    if checked.status.code() == Some(BAD_INPUT.into()) {
        eprintln!("help: the kernel's name, shape and arguments are set in {settings_name}");
    }
    // A GPU would say less about a mistake, and might never end.
    let on_gpu: Option<Output> = match options.device {
        _ if !checked.status.success() => None,
        DeviceChoice::Auto => on_a_gpu_if_any(launcher(), options.json)?,
        DeviceChoice::Gpu(number) => Some(finish(
            (launcher().arg(format!("--device={number}"))).stdout(Stdio::piped()),
        )?),
        DeviceChoice::Emulator => None,
    };
    if options.json {
        say_as_json(&checked, on_gpu.as_ref());
    } else if let Some(output) = &on_gpu {
        say(format_args!("\n{}", printed(output)));
    }
    Ok(exit_code(on_gpu.unwrap_or(checked).status))
}

/// Unlike `Command::output`, it captures only the streams that were piped.
fn finish(launcher: &mut Command) -> Result<Output> {
    (launcher.spawn().and_then(Child::wait_with_output)).context("cannot run warpwise")
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&output.stdout)
        .trim_end()
        .to_owned()
}

/// The emulator has taken the same launch, so a refusal now is about the GPU.
fn on_a_gpu_if_any(mut launcher: Command, is_json: bool) -> Result<Option<Output>> {
    let output: Output = launcher.arg("--device=0").stdin(Stdio::null()).output()?;
    let complaint: &str = &String::from_utf8_lossy(&output.stderr);
    if output.status.code() != Some(BAD_INPUT.into()) {
        eprint!("{complaint}");
        return Ok(Some(output));
    }
    // Any notes before the error have been given once already.
    let (_, reason): (&str, &str) = complaint.split_once("error: ").unwrap_or(("", complaint));
    let remark: String = format!("Not run on a GPU: {}", reason.trim());
    if is_json {
        eprintln!("{remark}");
    } else {
        say(remark);
    }
    Ok(None)
}

/// The check's document, with the GPU's as one more field. They are joined as text, since parsed
/// buffers would take many times the memory.
fn say_as_json(checked: &Output, on_gpu: Option<&Output>) {
    let on_gpu: Option<String> = on_gpu.map(printed).filter(|text: &String| !text.is_empty());
    if let Some(fields) = printed(checked).strip_suffix('}') {
        let on_gpu: &str = on_gpu.as_deref().unwrap_or("null");
        say(format_args!("{fields},\"gpu\":{on_gpu}}}"));
    }
}

/// With no file, the command line must say it all.
fn read(path: &Path) -> Result<Launch> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Launch::default()),
        text => Launch::parse(&text?),
    }
}
