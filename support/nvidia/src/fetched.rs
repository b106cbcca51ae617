//! The one release of the toolkit that is fetched where it is not installed.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result};
use warpwise_conda as conda;

/// The committed PTX is made with it. Every release writes different PTX, and older drivers refuse
/// that of newer releases.
pub const VERSION: &str = "12.0.76";
/// That release cannot parse the headers of a later GCC.
pub const NEWEST_GCC: u32 = 12;
const CURAND: &str = "10.3.2.106";

/// A folder for what is fetched.
pub struct Tools(pub PathBuf);

impl Tools {
    pub fn toolkit(&self) -> PathBuf {
        self.0.join(format!("cuda-{VERSION}"))
    }

    pub fn gcc(&self) -> PathBuf {
        self.0.join(format!("gcc-{NEWEST_GCC}"))
    }

    /// A program of the toolkit.
    pub fn fetch(&self, name: &str) -> Result<PathBuf> {
        let packages: [&str; 2] = [&format!("cuda-nvcc-impl={VERSION}"), "cuda-cudart-dev=12.0"];
        conda::fetch(&self.toolkit(), &packages)?;
        Ok(conda::program(&self.toolkit(), name))
    }

    /// Runs an nvcc of this release, with a host compiler that suits it.
    pub fn nvcc(&self, program: &Path) -> Result<Command> {
        let mut nvcc: Command = Command::new(program);
        if needs_older_gcc() {
            conda::fetch(&self.gcc(), &[&format!("gxx={NEWEST_GCC}")]).with_context(|| {
                format!("nvcc {VERSION} needs a g++ no newer than {NEWEST_GCC}")
            })?;
            nvcc.arg("-ccbin").arg(conda::program(&self.gcc(), "g++"));
        }
        Ok(nvcc)
    }

    /// The folder with cuRAND's headers, which hold all of its device functions.
    pub fn fetch_curand(&self) -> Result<PathBuf> {
        let environment: PathBuf = self.0.join(format!("curand-{CURAND}"));
        conda::fetch(
            &environment,
            &["--no-deps", &format!("libcurand-dev={CURAND}")],
        )?;
        Ok(environment.join("targets/x86_64-linux/include"))
    }
}

pub fn needs_older_gcc() -> bool {
    cfg!(target_os = "linux") && installed_gcc().is_none_or(|version: u32| version > NEWEST_GCC)
}

fn installed_gcc() -> Option<u32> {
    let output: Output = Command::new("g++").arg("-dumpversion").output().ok()?;
    str::from_utf8(&output.stdout)
        .ok()?
        .trim()
        .split('.')
        .next()?
        .parse()
        .ok()
}
