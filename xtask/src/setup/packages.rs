//! Tries both ways to get `warpwise`, and a new project, on the working tree as it is.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{dist, output_of, project};
use crate::repo::Repo;

/// Optimising takes most of a build's time, and only the emulator needs it to run small sizes.
const QUICKLY: [&str; 2] = [
    "--config=profile.release.opt-level=0",
    "--config=profile.release.package.warpwise-emulator.opt-level=1",
];

pub fn check(repo: &Repo) -> Result<()> {
    // Both build the same sources with the same profile, so the second finds most of its work done.
    // It is not the usual folder, whose build would otherwise pass for that of the checkout.
    let target = repo.target.0.join("packages");
    // Cargo assumes that files from a git URL never change, and would keep an earlier snapshot's build.
    let clean = [
        "clean",
        "--quiet",
        "--release",
        "--workspace",
        "--target-dir",
    ];
    output_of(repo.cargo().args(clean).arg(&target))?;
    let scratch = tempfile::tempdir()?;
    let program = format!("warpwise{}", env::consts::EXE_SUFFIX);

    let (snapshot, root) = (
        scratch.path().join("warpwise.git"),
        scratch.path().join("installed here"),
    );
    commit_working_tree(repo, &snapshot)?;
    let path = snapshot.to_string_lossy().replace('\\', "/");
    let url = format!("file:///{}", path.trim_start_matches('/'));
    let mut install = repo.cargo();
    install.args(["install", "--quiet", "--locked", "--git", &url, "host"]);
    output_of(
        install
            .args(QUICKLY)
            .arg("--root")
            .arg(&root)
            .arg("--target-dir")
            .arg(&target),
    )?;
    ensure!(
        fs::read_dir(root.join("bin"))?.count() == 1,
        "cargo installed more than {program}"
    );
    run_every_lesson(&root.join("bin").join(&program)).context("after `cargo install`")?;
    run_a_c_program(repo, &root.join("bin").join(&program)).context("after `cargo install`")?;
    project::check(repo, &root.join("bin").join(&program), &url, scratch.path())?;

    let archive = dist::pack(repo, &target, &QUICKLY)?;
    output_of(
        Command::new("tar")
            .current_dir(&scratch)
            .arg("-xzf")
            .arg(archive),
    )?;
    let unpacked = scratch.path().join(dist::name());
    for licence in ["LICENSE", "licences/cust-0.3.2/Cargo.toml"] {
        ensure!(
            unpacked.join(licence).is_file(),
            "the archive has no {licence}"
        );
    }
    run_a_c_program(repo, &unpacked.join(&program)).context("from the archive")?;
    run_every_lesson(&unpacked.join(program)).context("from the archive")
}

/// Into a new repository. The checkout's own may be shallow, be behind its files, or not be there.
fn commit_working_tree(repo: &Repo, snapshot: &Path) -> Result<()> {
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        // A hook that runs this has these set for the checkout's own repository.
        git.env_remove("GIT_INDEX_FILE")
            .env("GIT_DIR", snapshot)
            .env("GIT_WORK_TREE", &repo.root);
        for setting in ["user.name=xtask", "user.email=", "commit.gpgSign=false"] {
            git.args(["-c", setting]);
        }
        output_of(git.current_dir(&repo.root).args(arguments))
    };
    git(&["init", "--quiet", "--initial-branch=main"])?;
    git(&["add", "--all"])?;
    git(&["commit", "--quiet", "--no-verify", "--message=Snapshot"])?;
    Ok(())
}

/// With the tools that are fetched already, in place of the user's cache.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn run_a_c_program(repo: &Repo, program: &Path) -> Result<()> {
    let cache: tempfile::TempDir = tempfile::tempdir()?;
    std::os::unix::fs::symlink(repo.target.tool(""), cache.path().join("warpwise"))?;
    let source: std::path::PathBuf = repo.root.join("tests/programs/students/hello.cu");
    let mut exec: Command = Command::new(program);
    exec.args(["exec", "--check"]).arg(&source);
    let printed: String = output_of(exec.env("XDG_CACHE_HOME", cache.path()))?;
    ensure!(
        printed == fs::read_to_string(source.with_extension("out"))?,
        "`exec` prints {printed}"
    );
    Ok(())
}

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
fn run_a_c_program(_: &Repo, _: &Path) -> Result<()> {
    Ok(())
}

/// In an empty folder, with an empty environment.
fn run_every_lesson(program: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let warpwise = |arguments: &[&str]| {
        output_of(
            Command::new(program)
                .env_clear()
                .current_dir(&folder)
                .args(arguments),
        )
    };
    let listed: Value = serde_json::from_str(&warpwise(&["list", "--json"])?)?;
    let lessons = listed["lessons"]
        .as_array()
        .context("it lists no lessons")?;
    let small = ["run", "--json", "--size=100", "--width=64", "--height=64"];
    let run: Value = serde_json::from_str(&warpwise(&small)?)?;
    let results = run["results"].as_array().context("it gives no results")?;

    for name in lessons.iter().filter_map(|lesson| lesson["name"].as_str()) {
        let has_run =
            |row: &Value| row["lesson"] == name && row["ok"] == true && row["skipped"].is_null();
        ensure!(results.iter().any(has_run), "{name} did not run");
        let source = format!("originals/{name}.cu");
        ensure!(
            warpwise(&["show", name])?.contains(&source),
            "`show {name}` lacks {source}"
        );
    }
    eprintln!("{} runs all {} lessons", program.display(), lessons.len());
    Ok(())
}
