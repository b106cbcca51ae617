//! Builds the right C kernels in more ways than are committed, and has the checker go through them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::{fs, path};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::ptx_folder::Modules;
use crate::repo::Repo;
use crate::{newer, ptx_folder, toolkit};

/// The tests take each folder in the one that this names for a build.
const BUILDS: &str = "WARPWISE_BUILDS";
const THOROUGH: &[&str] = &["no_false_alarm_at_any_size"];
/// With `-G`, the threads of the two tests that it skips take seconds to wait for each other.
const QUICK: &[&str] = &[
    "no_false_alarm_at_a_small_size",
    "--skip=a_lock_that_every_lane_takes",
    "--skip=each_block_waits_for_the_one_before",
];
const TEST_KERNELS: [&str; 2] = [
    "support/emulator/tests/kernels/course.cu",
    "support/emulator/tests/kernels/patterns.cu",
];

/// Without `nvcc`, it is the release that the committed PTX is made with.
pub fn look(repo: &Repo, nvcc: Option<PathBuf>, is_quick: bool) -> Result<()> {
    let nvcc: Option<PathBuf> = nvcc.map(path::absolute).transpose()?;
    let mut flags: Vec<&str> = vec!["-G", "-O3"];
    // That release's build with this flag is committed, and has its tests.
    flags.extend(nvcc.is_some().then_some("-lineinfo"));
    let modules: Modules = ptx_folder::read(&repo.ptx().join("c"), "ptx")?;
    let (mut oldest, mut newest): (Vec<String>, Vec<String>) =
        (TEST_KERNELS.map(Into::into).into(), Vec::new());
    for lesson in modules
        .keys()
        .filter(|name: &&String| !name.ends_with(newer::SUFFIX))
    {
        let needs_newer: bool = modules.contains_key(&format!("{lesson}{}", newer::SUFFIX));
        if needs_newer {
            &mut newest
        } else {
            &mut oldest
        }
        .push(format!("originals/{lesson}.cu"));
    }

    let builds: TempDir = tempfile::tempdir()?;
    let build = |flag: &str| -> Result<()> {
        let folder: PathBuf = builds.path().join(flag);
        fs::create_dir(&folder)?;
        for (architecture, sources) in [("-arch=sm_75", &oldest), (newer::FLAG, &newest)] {
            if sources.is_empty() {
                continue;
            }
            let mut command: Command = match &nvcc {
                Some(path) => Command::new(path),
                None => toolkit::nvcc(repo)?,
            };
            command.args(["-ptx", architecture, flag, "--output-directory"]);
            command.arg(&folder).args(sources).current_dir(&repo.root);
            let has_built: bool = command.status().context("cannot run nvcc")?.success();
            ensure!(has_built, "nvcc {flag} cannot compile the kernels");
        }
        Ok(())
    };
    thread::scope(|scope: &Scope| {
        let start = |&flag| scope.spawn(move || build(flag));
        let all: Vec<ScopedJoinHandle<Result<()>>> = flags.iter().map(start).collect();
        (all.into_iter()).try_for_each(|one| one.join().ok().context("a build panicked")?)
    })?;
    test(repo, builds.path(), is_quick)
}

fn test(repo: &Repo, builds: &Path, is_quick: bool) -> Result<()> {
    let mut cargo: Command = repo.cargo();
    // With `--workspace`, cargo builds nothing that the other tests do not need too.
    cargo.args(["test", "--workspace", "--test=emulator", "--test=mutants"]);
    cargo.args(["--", "--include-ignored", "course::", "patterns::"]);
    cargo.args(if is_quick { QUICK } else { THOROUGH });
    let is_clean: bool = cargo.env(BUILDS, builds).status()?.success();
    ensure!(is_clean, "a right kernel has a finding or a wrong result");
    Ok(())
}
