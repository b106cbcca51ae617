//! Answers that are whole programs. Those in Rust link to the libraries that `warpwise` is built from.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use warpwise_build::internal::{Compiler, Lints, Modules};

use crate::course::kernel_files::{self, Module, for_the_learner, sources_in};
use crate::course::say;
use crate::program::PREBUILT;
use crate::repo::Repo;

/// What a program can use, besides `kernels`.
const CRATES: [&str; 4] = ["bytemuck", "cust", "warpwise", "warpwise_kit"];
/// A contract names the kernel's module, so the crate and the module are called as on the GPU.
const KERNELS_CRATE: &str = "learners_kernel";

pub struct Host {
    pub warpwise: PathBuf,
    libraries: BTreeMap<String, PathBuf>,
}

impl Host {
    pub fn build(repo: &Repo) -> Result<Self> {
        // The tests have built all of it, with other features.
        let (arguments, name): (&str, &str) = match env::var_os(PREBUILT) {
            Some(_) => (
                "test --workspace --test exec --no-run",
                "warpwise-under-test",
            ),
            None => ("build --package host --bin warpwise", "warpwise"),
        };
        let warpwise: PathBuf = env::current_exe()?
            .with_file_name(name)
            .with_extension(env::consts::EXE_EXTENSION);
        if !warpwise.exists() {
            say(
                "Building `warpwise`, which runs whole programs. That takes a few minutes the first time.",
            );
        }
        let mut cargo: Command = repo.cargo();
        cargo
            .args(arguments.split(' '))
            .args(["--quiet", "--message-format=json-render-diagnostics"]);
        let output: Output = cargo.output().context("cannot run cargo")?;
        ensure!(
            output.status.success(),
            "cannot build `warpwise`:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );

        let mut libraries: BTreeMap<String, PathBuf> = BTreeMap::new();
        for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
            let message: Value = message?;
            let name: &str = message["target"]["name"].as_str().unwrap_or_default();
            let mut files = message["filenames"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_str);
            if let Some(file) =
                files.find(|file: &&str| file.ends_with(".rlib") && CRATES.contains(&name))
            {
                libraries.insert(name.to_owned(), file.into());
            }
        }
        Ok(Self {
            warpwise,
            libraries,
        })
    }

    /// The program, and the files that it was made from. `kernels` become a crate of that name, with
    /// their launchers and their `PTX`.
    pub fn compile(
        &self,
        repo: &Repo,
        answer: &Module,
        kernels: &Path,
        folder: &Path,
    ) -> Result<Option<(PathBuf, Vec<PathBuf>)>> {
        let library: PathBuf = self.compile_kernels(repo, kernels, folder)?;
        let (program, rule): (PathBuf, PathBuf) =
            (folder.join(&answer.name), folder.join("program.d"));
        let mut rustc: Command = self.rustc()?;
        rustc
            .arg(&answer.file)
            .args(["--crate-name=answer", "-Cdebuginfo=line-tables-only"]);
        rustc.arg(joined("--extern=kernels=", &library));
        rustc
            .arg(joined("--emit=link=", &program))
            .arg(joined("--emit=dep-info=", &rule));
        let output: Output = rustc.output().context("cannot run rustc")?;
        if !output.status.success() {
            eprint!(
                "{}",
                for_the_learner(&String::from_utf8_lossy(&output.stderr), &repo.root)
            );
            return Ok(None);
        }
        Ok(Some((program, sources_in(&rule)?)))
    }

    fn compile_kernels(&self, repo: &Repo, kernels: &Path, folder: &Path) -> Result<PathBuf> {
        let failure = || format!("cannot compile {}", kernels.display());
        let modules: Modules = kernel_files::build(repo, &[kernels.to_owned()], Lints::Rustc)?
            .with_context(failure)?;
        fs::write(
            folder.join("kernels.ptx"),
            String::from_iter(modules.into_values()),
        )?;
        // `warpwise` looks beside a program for the source of its kernels.
        fs::copy(kernels, folder.join("kernels.rs"))?;
        let (root, library): (PathBuf, PathBuf) =
            (folder.join("crate.rs"), folder.join("libkernels.rlib"));
        let text: String = format!(
            "#[path = {kernels:?}] mod kernels;
             pub use kernels::*;
             pub const PTX: warpwise::Ptx = warpwise::include_ptx!(\"kernels.ptx\");"
        );
        fs::write(&root, text)?;
        let mut rustc: Command = self.rustc()?;
        rustc.arg(root).args([
            "--crate-type=rlib",
            "--crate-name",
            KERNELS_CRATE,
            "-Awarnings",
            "-o",
        ]);
        let is_built: bool = rustc.arg(&library).stdout(io::stderr()).status()?.success();
        is_built.then_some(library).with_context(failure)
    }

    fn rustc(&self) -> Result<Command> {
        let mut rustc: Command = Command::new(Compiler::find()?.program("rustc"));
        let colours: String = env::var("CARGO_TERM_COLOR").unwrap_or("never".into());
        rustc
            .stdin(Stdio::null())
            .args(["--edition=2024", "--color", &colours]);
        rustc.arg(joined(
            "-Ldependency=",
            &self.warpwise.with_file_name("deps"),
        ));
        for (name, library) in &self.libraries {
            rustc.arg(joined(&format!("--extern={name}="), library));
        }
        Ok(rustc)
    }
}

fn joined(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].into_iter().collect()
}
