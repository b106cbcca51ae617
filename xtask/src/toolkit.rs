//! NVIDIA's compiler and assembler, of the one release that the committed PTX is made with.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use warpwise_build::internal::conda;
use warpwise_nvidia::toolkit::{Program, installed};

use crate::repo::Repo;

/// Every release writes different PTX, and older drivers refuse the PTX of newer releases.
pub const VERSION: &str = "12.0.76";
/// That release cannot parse the headers of a later GCC.
pub const NEWEST_GCC: u32 = 12;

pub fn nvcc(repo: &Repo) -> Result<Command> {
    let mut nvcc = Command::new(find(repo, "nvcc")?);
    // These would add flags unseen.
    nvcc.env_remove("NVCC_PREPEND_FLAGS")
        .env_remove("NVCC_APPEND_FLAGS");
    if needs_older_gcc() {
        nvcc.arg("-ccbin").arg(fetch_gcc(repo)?);
    }
    Ok(nvcc)
}

/// Has `ptxas` assemble every PTX file in and below `folder`.
pub fn assemble_all(repo: &Repo, folder: &Path) -> Result<()> {
    let files = ptx_files(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    ensure!(!files.is_empty(), "{} holds no PTX", folder.display());
    let ptxas = find(repo, "ptxas")?;
    let scratch = tempfile::tempdir()?;
    for file in &files {
        let mut command = Command::new(&ptxas);
        command.args(["--gpu-name=sm_75", "--output-file"]);
        let status = command
            .arg(scratch.path().join("out.cubin"))
            .arg(file)
            .status()?;
        ensure!(status.success(), "ptxas refuses {}", file.display());
    }
    eprintln!("ptxas accepts all {} modules", files.len());
    Ok(())
}

fn ptx_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            files.extend(ptx_files(&entry.path())?);
        } else if entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "ptx")
        {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// Where the right release goes when it is fetched.
pub fn environment(repo: &Repo) -> PathBuf {
    repo.target.tool(&format!("cuda-{VERSION}"))
}

pub fn gcc_environment(repo: &Repo) -> PathBuf {
    repo.target.tool(&format!("gcc-{NEWEST_GCC}"))
}

pub fn needs_older_gcc() -> bool {
    cfg!(target_os = "linux") && installed_gcc().is_none_or(|version| version > NEWEST_GCC)
}

/// A program of the right release from `CUDA_PATH` or `PATH`, or else from conda-forge.
fn find(repo: &Repo, name: &str) -> Result<PathBuf> {
    if let Some(program) = installed(name).find(|one: &Program| one.release == VERSION) {
        return Ok(program.path);
    }

    let environment = environment(repo);
    conda::fetch(
        &environment,
        &[&format!("cuda-nvcc-impl={VERSION}"), "cuda-cudart-dev=12.0"],
    )
    .with_context(|| format!("{name} {VERSION} is in neither CUDA_PATH nor PATH"))?;
    Ok(conda::program(&environment, name))
}

fn installed_gcc() -> Option<u32> {
    let version = printed_by(Command::new("g++").arg("-dumpversion"))?;
    version.trim().split('.').next()?.parse().ok()
}

fn fetch_gcc(repo: &Repo) -> Result<PathBuf> {
    let environment = gcc_environment(repo);
    conda::fetch(&environment, &[&format!("gxx={NEWEST_GCC}")])
        .with_context(|| format!("nvcc {VERSION} needs a g++ no newer than {NEWEST_GCC}"))?;
    Ok(conda::program(&environment, "g++"))
}

fn printed_by(command: &mut Command) -> Option<String> {
    String::from_utf8(command.output().ok()?.stdout).ok()
}
