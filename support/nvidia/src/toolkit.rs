//! The programs of an installed CUDA toolkit.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const USUAL_PLACE: &str = "/usr/local/cuda/bin";

pub struct Program {
    pub path: PathBuf,
    /// Such as `12.0.76`.
    pub release: String,
}

impl Program {
    /// To tell the newer of two.
    pub fn numbers(&self) -> Vec<u32> {
        let parts = self.release.split('.');
        parts.map_while(|part: &str| part.parse().ok()).collect()
    }
}

/// Each program of this name in `CUDA_PATH`, on `PATH` and in the toolkit's usual place.
pub fn installed(name: &str) -> impl Iterator<Item = Program> {
    let named: Option<PathBuf> = env::var_os("CUDA_PATH").map(|root| Path::new(&root).join("bin"));
    let path: OsString = env::var_os("PATH").unwrap_or_default();
    let folders: Vec<PathBuf> = (named.into_iter().chain(env::split_paths(&path)))
        .chain([USUAL_PLACE.into()])
        .collect();
    folders.into_iter().filter_map(move |folder: PathBuf| {
        let path: PathBuf = folder.join(format!("{name}{}", env::consts::EXE_SUFFIX));
        let output: Output = Command::new(&path).arg("--version").output().ok()?;
        // It prints a line such as `Cuda compilation tools, release 12.0, V12.0.76`.
        let printed: String = String::from_utf8(output.stdout).ok()?;
        let release: &str = printed.split_once(", V")?.1.split_whitespace().next()?;
        Some(Program {
            path,
            release: release.to_owned(),
        })
    })
}
