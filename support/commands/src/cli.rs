//! The command line.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Arg, Args, Parser, Subcommand};

use crate::budget::Budget;
use crate::trace_options::{Amount, TraceOptions};
use warpwise_harness::error::bad_input;
use warpwise_harness::files::Language;
use warpwise_harness::lab::Settings;
use warpwise_nvidia::DeviceChoice;

/// Learn GPU programming: the classic CUDA programs in Rust, beside their C originals.
///
/// With no command, this is `run`.
#[derive(Parser)]
#[command(name = "warpwise", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: LessonArguments,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the lessons and their variants
    List(ListArguments),
    /// Print a lesson's kernels, C beside Rust
    Show(ShowArguments),
    /// Run lessons in both languages, check the results and compare them
    Run(LessonArguments),
    /// Run lessons on the emulator, and report races and other mistakes
    Check(LessonArguments),
    /// Run lessons on the emulator, and count what makes them slow on a GPU
    Profile(LessonArguments),
    /// Run a lesson on the emulator, and write a page in which to step through its kernel
    Trace(TraceArguments),
    /// Time lessons carefully on a real GPU, beside NVIDIA's libraries
    Bench(LessonArguments),
    /// Run one kernel of any PTX file
    Launch(LaunchArguments),
    /// Build and run a whole CUDA C program, or run one that is built
    Exec(ExecArguments),
    /// Start a GPU project of your own
    New(NewArguments),
}

#[derive(Args)]
pub struct ExecArguments {
    /// Source files, or one program on Warpwise's library or the driver API
    #[arg(value_name = "FILE.cu|PROGRAM", required = true)]
    pub files: Vec<PathBuf>,
    /// A flag for nvcc. Those with one dash, such as -DN=4 or -O2, can also stand alone
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    pub nvcc: Vec<String>,
    /// Run on the emulator, and report the mistakes of the kernels and of the host
    #[arg(long)]
    pub check: bool,
    /// Run on the emulator, and count what would make its kernels slow on a GPU
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    pub trace: TraceOptions,
    #[command(flatten)]
    pub device: DeviceArguments,
    /// The folder for the page of --trace [default: out]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write the report there too, as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    pub arguments: Vec<OsString>,
}

/// Puts `--nvcc` before each of nvcc's flags in a call of `exec`, and before its value.
fn with_nvcc_flags_marked(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    const WITH_VALUE: &str = "-D -I -L -U -l -x -Xcompiler -Xlinker -Xptxas -arch -ccbin -code -gencode -include -isystem -maxrregcount -o -rdc -std";
    let (mut marked, mut is_value): (Vec<OsString>, bool) = (Vec::new(), false);
    for word in words {
        let text: &str = word.to_str().unwrap_or_default();
        let is_flag: bool = text.starts_with('-') && !text.starts_with("--") && text != "-h";
        let is_open: bool = marked
            .get(1)
            .is_some_and(|command: &OsString| command == "exec")
            && !marked.contains(&"--".into())
            && !marked.ends_with(&["--nvcc".into()]);
        if is_open && (is_flag || is_value) {
            marked.push("--nvcc".into());
        }
        is_value = !is_value && WITH_VALUE.split(' ').any(|flag: &str| flag == text);
        marked.push(word);
    }
    marked
}

#[derive(Args)]
pub struct NewArguments {
    /// A folder that is empty, or not there yet
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Depend on the Warpwise at this URL [default: the source that this program was built from]
    #[arg(long, value_name = "URL")]
    pub git: Option<String>,
}

#[derive(Args)]
pub struct ListArguments {
    /// Print one JSON document instead of text
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct ShowArguments {
    /// One of those that `list` names
    pub lesson: String,
    /// Print only the kernels that this variant launches
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Print their PTX instead of their source
    #[arg(long)]
    pub ptx: bool,
}

#[derive(Args)]
pub struct LessonArguments {
    /// The lessons to run [default: all]
    #[arg(value_name = "LESSON")]
    pub lessons: Vec<String>,
    #[command(flatten)]
    pub device: DeviceArguments,
    /// The folder for pictures [default: out]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    pub json: bool,
    /// Run only this variant
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Run only this language
    #[arg(long)]
    pub language: Option<Language>,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
#[command(mut_arg("lessons", |lesson: Arg| lesson.help("One of those that `list` names")))]
#[command(mut_arg("out", |out: Arg| out.help("The folder for the page [default: out]")))]
pub struct TraceArguments {
    #[command(flatten)]
    pub lesson: LessonArguments,
    /// Which of the cases that `run` shows [default: the first]
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// Look for races and other mistakes, however large the launch
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub amount: Amount,
}

#[derive(Args)]
pub struct LaunchArguments {
    #[arg(value_name = "FILE.ptx")]
    pub file: PathBuf,
    /// The kernel's name, as in the source or in the PTX
    pub kernel: String,
    /// Blocks in the grid
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1")]
    pub grid: Shape,
    /// Threads in a block
    #[arg(long, value_name = "X[,Y[,Z]]", default_value = "1")]
    pub block: Shape,
    /// Dynamic shared memory for each block
    #[arg(long, value_name = "BYTES", default_value = "0")]
    pub shared: u32,
    /// One for each parameter: i32=5, f32[]=1,2,3, f32[]=@FILE, f32[256]=0 (filled), f32[256]
    /// (uninitialised), f32[256]+3=0 (a pointer to element 3), or a struct {i32=5;f32=2}. A Rust
    /// slice is a buffer and its u64 length
    #[arg(long, value_name = "VALUE")]
    pub arg: Vec<OsString>,
    /// Set a __constant__ or __device__ variable, as in FILTER=f32[]=1,2,1
    #[arg(long, value_name = "NAME=VALUE")]
    pub symbol: Vec<OsString>,
    /// Run on the emulator, and report races and other mistakes
    #[arg(long)]
    pub check: bool,
    /// Run on the emulator, and count what would make it slow on a GPU
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    pub trace: TraceOptions,
    #[command(flatten)]
    pub device: DeviceArguments,
    /// The folder for the picture of --profile and the page of --trace [default: out]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print one JSON document instead of text
    #[arg(long)]
    pub json: bool,
}

/// The width, height and depth of a grid or a block.
#[derive(Clone, Copy)]
pub struct Shape(pub (u32, u32, u32));

impl FromStr for Shape {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sizes = text.split(',').map(|size| size.trim().parse());
        match sizes.collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[x]) => Ok(Self((x, 1, 1))),
            Ok(&[x, y]) => Ok(Self((x, y, 1))),
            Ok(&[x, y, z]) => Ok(Self((x, y, z))),
            _ => Err("expected one to three 32-bit counts, such as 16,16"),
        }
    }
}

#[derive(Args)]
pub struct DeviceArguments {
    /// Where to run: a GPU if there is one, the emulator, or the GPU of this number
    #[arg(long, value_name = "auto|emulator|N", default_value = "auto")]
    pub device: DeviceChoice,
    /// Run on the emulator with one of its limits changed, such as block_instructions
    #[arg(long, value_name = "NAME=N")]
    pub budget: Vec<Budget>,
}

pub fn parse() -> Result<Command> {
    match Cli::try_parse_from(with_nvcc_flags_marked(env::args_os())) {
        Ok(cli) => Ok(cli.command.unwrap_or(Command::Run(cli.run))),
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::DisplayHelp | ErrorKind::DisplayVersion
            ) =>
        {
            error.exit()
        }
        Err(error) => {
            // Clap's first paragraph is the cause. The rest is usage.
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").lines();
            let cause: Vec<_> = cause
                .take_while(|line| !line.is_empty())
                .map(str::trim)
                .collect();
            Err(bad_input!("{} (see --help)", cause.join(" ")))
        }
    }
}
