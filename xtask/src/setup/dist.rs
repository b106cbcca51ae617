//! An archive of `warpwise` for this platform, with the licences of all that it is built from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::output_of;
use crate::repo::Repo;

const README: &str = "\
Warpwise: classic CUDA programs as Rust kernels, beside their C originals.

Put the program anywhere. It needs no other file, no CUDA toolkit and no GPU.

    warpwise list        the lessons
    warpwise show dot    read one
    warpwise run dot     run it; pictures go to out/
    warpwise --help      everything else

LICENSE covers Warpwise. licences/ has a folder for each crate that it is built from, and one for
Rust's library. Where a crate ships no licence, its Cargo.toml names the licence and the authors,
and the standard text is in licences/rust/.
";

/// Builds in the folder `target` with cargo's `options`, and gives the path of the archive.
pub fn pack(repo: &Repo, target: &Path, options: &[&str]) -> Result<PathBuf> {
    let stale = warpwise_ptx_stamp::stale(&repo.root)?;
    ensure!(
        stale.is_empty(),
        "ptx/ is older than {}, so `warpwise` would refuse to run: run `cargo xtask build-ptx`",
        stale.join(", ")
    );
    let (program, crates) = build(repo, target, options)?;

    let dist = target.join("dist");
    fs::create_dir_all(&dist)?;
    let (draft, name) = (tempfile::tempdir_in(&dist)?, name());
    let folder = draft.path().join(&name);
    copy_into(&folder, &program)?;
    copy_into(&folder, &repo.root.join("LICENSE"))?;
    fs::write(folder.join("README.txt"), README)?;
    for source in &crates {
        let own = folder
            .join("licences")
            .join(source.file_name().unwrap_or_default());
        if copy_licences(source, &own)? == 0 {
            copy_into(&own, &source.join("Cargo.toml"))?;
        }
    }
    copy_rusts_licences(&folder.join("licences/rust"))?;

    // Windows, macOS and Linux all come with `tar`.
    let file = format!("{name}.tar.gz");
    output_of(
        Command::new("tar")
            .current_dir(&draft)
            .args(["-czf", &file, &name]),
    )?;
    fs::rename(draft.path().join(&file), dist.join(&file))?;
    Ok(dist.join(file))
}

/// Of the archive, and of the one folder in it.
pub fn name() -> String {
    let (version, processor, system) = (
        env!("CARGO_PKG_VERSION"),
        env::consts::ARCH,
        env::consts::OS,
    );
    format!("warpwise-{version}-{processor}-{system}")
}

/// Gives the program, and the folders of the other people's crates that were compiled for it.
fn build(repo: &Repo, target: &Path, options: &[&str]) -> Result<(PathBuf, BTreeSet<PathBuf>)> {
    let mut build = repo.cargo();
    build.args(["build", "--locked", "--release", "--package", "host"]);
    build
        .args(options)
        .arg("--message-format=json-render-diagnostics");
    let messages = output_of(build.arg("--target-dir").arg(target))?;

    let (mut program, mut crates) = (None, BTreeSet::new());
    for line in messages.lines() {
        let message: Value = serde_json::from_str(line)?;
        let text = |field: &str| message[field].as_str();
        program = text("executable").map(PathBuf::from).or(program);
        if text("package_id").is_some_and(|id| !id.starts_with("path+")) {
            let folder = text("manifest_path").and_then(|manifest| Path::new(manifest).parent());
            crates.extend(folder.map(Path::to_owned));
        }
    }
    Ok((program.context("cargo built no program")?, crates))
}

/// Not every distribution of Rust has these where rustup's does.
fn copy_rusts_licences(to: &Path) -> Result<()> {
    let sysroot = output_of(Command::new("rustc").arg("--print=sysroot"))?;
    let documents = Path::new(sysroot.trim()).join("share/doc/rust");
    for name in [
        "COPYRIGHT-library.html",
        "licenses/Apache-2.0.txt",
        "licenses/MIT.txt",
    ] {
        let path = documents.join(name);
        if path.exists() {
            copy_into(to, &path)?;
        } else {
            eprintln!("warning: the archive lacks Rust's {}", path.display());
        }
    }
    Ok(())
}

/// Gives how many there were.
fn copy_licences(from: &Path, to: &Path) -> Result<usize> {
    let mut count = 0;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if ["licen", "copying", "copyright", "notice"]
            .iter()
            .any(|word| name.contains(word))
        {
            copy_into(to, &entry.path())?;
            count += 1;
        }
    }
    Ok(count)
}

/// Copies a file, or a folder with all that it holds.
fn copy_into(folder: &Path, original: &Path) -> Result<()> {
    let copy = folder.join(original.file_name().unwrap_or_default());
    if original.is_dir() {
        return fs::read_dir(original)?.try_for_each(|entry| copy_into(&copy, &entry?.path()));
    }
    fs::create_dir_all(folder)?;
    fs::copy(original, copy).with_context(|| format!("cannot copy {}", original.display()))?;
    Ok(())
}
