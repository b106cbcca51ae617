//! The machine's own CUDA compiler.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cust::device::DeviceAttribute::{ComputeCapabilityMajor, ComputeCapabilityMinor};
use tempfile::TempDir;
use warpwise::Gpu;
use warpwise_nvidia::toolkit::{self, Program};

use crate::error::bad_input;
use crate::files::Files;

pub struct Nvcc {
    pub version: String,
    program: PathBuf,
    architecture: String,
    workshop: TempDir,
}

impl Nvcc {
    /// The newest that is installed, with a copy of the originals.
    pub fn find(gpu: &Gpu, files: Files) -> Result<Self> {
        let found: Option<Program> = toolkit::installed("nvcc").max_by_key(Program::numbers);
        let Program { path, release } = found.ok_or_else(|| {
            bad_input!("bench needs nvcc, to build the C side and NVIDIA's libraries: install the CUDA toolkit, or use `run`, which times without it")
        })?;

        let workshop = TempDir::new()?;
        for (name, text) in files.all {
            if let Some(name) = name.strip_prefix("originals/") {
                let file: PathBuf = workshop.path().join(name);
                fs::create_dir_all(file.parent().unwrap_or(workshop.path()))?;
                fs::write(file, text)?;
            }
        }
        let [major, minor] = [ComputeCapabilityMajor, ComputeCapabilityMinor]
            .map(|part| gpu.device().get_attribute(part));
        Ok(Self {
            version: format!("nvcc {release}"),
            program: path,
            architecture: format!("-arch=sm_{}{}", major?, minor?),
            workshop,
        })
    }

    pub fn ptx(&self, lesson: &str) -> Result<String> {
        let ptx = self.compile(&format!("{lesson}.cu"), &format!("{lesson}.ptx"), &["-ptx"])?;
        Ok(fs::read_to_string(ptx)?)
    }

    pub fn shared_library(&self, source: &str) -> Result<PathBuf> {
        fs::write(self.workshop.path().join("peers.cu"), source)?;
        let name = format!("peers.{}", env::consts::DLL_EXTENSION);
        let relocatable = if cfg!(windows) {
            "-Xcompiler=/MD"
        } else {
            "-Xcompiler=-fPIC"
        };
        self.compile("peers.cu", &name, &["-shared", relocatable, "-lcublas"])
    }

    fn compile(&self, source: &str, output: &str, flags: &[&str]) -> Result<PathBuf> {
        let mut nvcc = Command::new(&self.program);
        nvcc.current_dir(&self.workshop)
            .args(["-O3", &self.architecture, source, "-o", output]);
        let finished = nvcc.args(flags).output().context("cannot run nvcc")?;
        let log = String::from_utf8_lossy(&finished.stderr);
        ensure!(
            finished.status.success(),
            "{} cannot build {source}:\n{log}",
            self.version
        );
        Ok(self.workshop.path().join(output))
    }
}
