//! NVIDIA's compiler and assembler, of the one release that the committed PTX is made with.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use warpwise_nvidia::fetched::{Tools, VERSION};
use warpwise_nvidia::toolkit::{Program, installed};

use crate::repo::Repo;

pub fn nvcc(repo: &Repo) -> Result<Command> {
    let mut nvcc: Command = tools(repo).nvcc(&find(repo, "nvcc")?)?;
    // These would add flags unseen.
    nvcc.env_remove("NVCC_PREPEND_FLAGS")
        .env_remove("NVCC_APPEND_FLAGS");
    Ok(nvcc)
}

/// Has `ptxas` assemble every PTX file in and below `folder`.
pub fn assemble_all(repo: &Repo, folder: &Path) -> Result<()> {
    let files = ptx_files(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    ensure!(!files.is_empty(), "{} holds no PTX", folder.display());
    let ptxas = find(repo, "ptxas")?;
    let scratch = tempfile::tempdir()?;
    for file in &files {
        let text: String = String::from_utf8_lossy(&fs::read(file)?).into_owned();
        let target: Option<&str> = (text.lines())
            .find_map(|line: &str| line.strip_prefix(".target ")?.split([',', ' ']).next());
        let mut command = Command::new(&ptxas);
        command.args(["--gpu-name", target.unwrap_or("sm_75"), "--output-file"]);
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

pub fn tools(repo: &Repo) -> Tools {
    Tools(repo.target.tool(""))
}

/// A program of the right release from `CUDA_PATH` or `PATH`, or else from conda-forge.
fn find(repo: &Repo, name: &str) -> Result<PathBuf> {
    match installed(name).find(|one: &Program| one.release == VERSION) {
        Some(program) => Ok(program.path),
        None => (tools(repo).fetch(name))
            .with_context(|| format!("{name} {VERSION} is in neither CUDA_PATH nor PATH")),
    }
}
