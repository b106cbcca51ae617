//! Tries `warpwise new` as a user would: outside the checkout, with the library from a git URL.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use warpwise_ptx_stamp::sources_in;

use super::output_of;
use crate::repo::Repo;

const HOMEWORK: &str = "tests/homework";

/// Makes two neighbours write one pixel.
const RACE: [&str; 2] = [
    "*pixel = ",
    "*unsafe { &mut *(&raw mut *pixel).sub(x as usize % 2) } = ",
];

pub fn check(repo: &Repo, warpwise: &Path, url: &str, scratch: &Path) -> Result<()> {
    let folder: PathBuf = scratch.join("my project");
    output_of(
        Command::new(warpwise)
            .arg("new")
            .arg(&folder)
            .args(["--git", url]),
    )?;
    let cargo = |arguments: &[&str]| {
        let mut cargo: Command = repo.cargo();
        cargo
            .current_dir(&folder)
            .args(arguments)
            .env("CARGO_TERM_QUIET", "true");
        // A user has neither of these.
        cargo
            .env_remove("CARGO_TARGET_DIR")
            .env_remove("CARGO_INCREMENTAL");
        cargo
    };

    let start: Instant = Instant::now();
    output_of(&mut cargo(&["run"]))?;
    eprintln!(
        "a new project draws its picture after {:.0?}",
        start.elapsed()
    );
    ensure!(
        fs::read(folder.join("julia.png"))?.starts_with(b"\x89PNG"),
        "julia.png is no PNG"
    );
    output_of(&mut cargo(&["test"]))?;

    let kernel: PathBuf = folder.join("kernels/src/julia.rs");
    let right: String = fs::read_to_string(&kernel)?;
    fs::write(&kernel, right.replace(RACE[0], RACE[1]))?;
    let start: Instant = Instant::now();
    let verdict: Output = cargo(&["test", "has_no_race"]).output()?;
    let said: String = String::from_utf8([verdict.stdout, verdict.stderr].concat())?;
    let is_shown: bool = ["error[race]", "kernels/src/julia.rs", RACE[1]]
        .iter()
        .all(|part| said.contains(part));
    ensure!(
        !verdict.status.success() && is_shown,
        "its test missed a planted race:\n{said}"
    );
    eprintln!(
        "its test shows a planted race after {:.1?}",
        start.elapsed()
    );
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        let test: Command = cargo(&["test", "agrees_with_the_cpu"]);
        check_under_exec(warpwise, &test)?;
    }
    fs::write(&kernel, right)?;

    for file in sources_in(&repo.root, HOMEWORK)? {
        let copy: PathBuf = folder.join(Path::new(&file).strip_prefix(HOMEWORK)?);
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        // A plain copy may keep the file's date, by which cargo would take it for built.
        fs::write(copy, fs::read(repo.root.join(file))?)?;
    }
    output_of(&mut cargo(&["test"])).context("the homework fails")?;
    output_of(&mut cargo(&["fmt", "--all", "--check"]))?;
    output_of(&mut cargo(&[
        "clippy",
        "--workspace",
        "--all-targets",
        "--",
        "-Dwarnings",
    ]))?;
    eprintln!("it does the homework of {HOMEWORK}/");
    Ok(())
}

/// This test asks for no checking, so only `exec` can find the race.
fn check_under_exec(warpwise: &Path, test: &Command) -> Result<()> {
    let mut exec: Command = Command::new(warpwise);
    exec.args(["exec", "--check"])
        .arg(test.get_program())
        .arg("--")
        .args(test.get_args());
    for (variable, value) in test.get_envs() {
        match value {
            Some(value) => exec.env(variable, value),
            None => exec.env_remove(variable),
        };
    }
    let verdict: Output = exec
        .current_dir(test.get_current_dir().unwrap_or(".".as_ref()))
        .output()?;
    let said: String = String::from_utf8(verdict.stderr)?;
    let parts: [&str; 3] = ["error[race]", RACE[1], "julia(launch, C"];
    ensure!(
        verdict.status.code() == Some(1) && parts.iter().all(|part: &&str| said.contains(part)),
        "`exec` missed a planted race, or its launch:\n{said}"
    );
    Ok(())
}
