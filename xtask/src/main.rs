//! The project's chores: `cargo xtask --help`.

mod book;
mod build_ptx;
mod course;
mod false_alarms;
mod newer;
mod originals;
mod portable;
mod program;
mod ptx_folder;
mod repo;
mod setup;
mod test_kernels;
mod toolkit;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use warpwise_build::internal::{Lints, act_if_called};

use repo::Repo;

/// The chores of Warpwise.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Compile the kernels of both languages into ptx/
    BuildPtx {
        /// Write nothing, and fail unless all committed PTX is what a fresh build gives
        #[arg(long)]
        check: bool,
    },
    /// Compile the kernels of the end-to-end tests into tests/kernels/ptx/
    BuildTestPtx,
    /// Compile any kernel crate, to one PTX file for each of its top-level modules
    BuildCrate {
        /// The folder of its Cargo.toml
        folder: PathBuf,
        /// Where to write the PTX
        #[arg(long)]
        out: PathBuf,
    },
    /// Pass PTX through NVIDIA's assembler
    CheckPtx {
        /// Where to look for PTX [default: ptx/]
        folder: Option<PathBuf>,
    },
    /// Lint the kernels and their helpers as they are compiled for the GPU
    ClippyKernels,
    /// Build the right C kernels with and without -G, and fail if the checker blames any
    FalseAlarms {
        /// The compiler [default: the release that ptx/ is made with]
        #[arg(long, value_name = "PATH")]
        nvcc: Option<PathBuf>,
        /// Run each lesson at one small size only, and leave out the slowest test kernels
        #[arg(long)]
        quick: bool,
    },
    #[command(flatten)]
    Course(course::Task),
    #[command(flatten)]
    Book(book::Task),
    #[command(flatten)]
    Setup(setup::Task),
}

fn main() -> ExitCode {
    act_if_called();
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    let repo = Repo::find()?;
    let done = match task {
        Task::Course(task) => return course::run(&repo, task),
        Task::Book(task) => return book::run(&repo, task),
        Task::Setup(task) => return setup::run(&repo, task),
        Task::BuildPtx { check: false } => build_ptx::build(&repo),
        Task::BuildPtx { check: true } => {
            build_ptx::check(&repo).and_then(|()| test_kernels::check(&repo))
        }
        Task::BuildTestPtx => test_kernels::build(&repo),
        Task::BuildCrate { folder, out } => {
            ptx_folder::write(&out, &repo.compile(&folder, Lints::Rustc)?)
        }
        Task::CheckPtx { folder } => toolkit::assemble_all(&repo, &folder.unwrap_or(repo.ptx())),
        Task::FalseAlarms { nvcc, quick } => false_alarms::look(&repo, nvcc, quick),
        Task::ClippyKernels => repo.compile(&repo.kernels(), Lints::Clippy).map(drop),
    };
    done.map(|()| ExitCode::SUCCESS)
}
