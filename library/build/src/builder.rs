//! Compiles a crate of Rust kernels through `cuda_builder`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{self, Command, Output, Stdio};
use std::{env, io, panic};

use anyhow::{Context, Result, anyhow, ensure};
use cuda_builder::{CudaBuilder, CudaBuilderError, DebugInfo, NvvmArch};
use rustc_codegen_nvvm::{Compiler, RECIPE, interpose};

use crate::target::Target;
use crate::{llvm, rust_src};

/// `cuda_builder` passes its own environment on to cargo, so it runs in a process of its own: this
/// program, with this argument before the crate's folder.
const AS_BUILDER: &str = "--warpwise-run-builder";

/// Variables that start so are about the host's build, and would mislead the GPU's.
const OF_THE_HOST: [&str; 7] = [
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_PROFILE_RELEASE_",
    "CLIPPY_ARGS",
    "OUT_DIR",
    "PROFILE",
    "RUSTC_WORKSPACE_WRAPPER",
];

/// The PTX of each top-level Rust module that has kernels: `ray_tracer` gives `ray-tracer`.
pub type Modules = BTreeMap<String, String>;

pub enum Lints {
    Rustc,
    /// Clippy too, with warnings as errors, on every crate of the kernel crate's workspace.
    Clippy,
}

/// If this program was started as a part of a build, plays that part and ends.
pub fn act_if_called() {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let outcome: Option<Result<bool>> = match &arguments[..] {
        [first, folder] if first == AS_BUILDER => Some(run_cuda_builder(Path::new(folder))),
        _ => rustc_codegen_nvvm::act_if_called(),
    };
    if let Some(outcome) = outcome {
        let outcome: Result<bool> = outcome.inspect_err(|error| eprintln!("error: {error:#}"));
        process::exit(if outcome.unwrap_or(false) { 0 } else { 1 });
    }
}

/// One run of `cuda_builder`, which has the build folder to itself.
pub struct Builder {
    pub command: Command,
    folder: PathBuf,
    _lock: File,
}

impl Builder {
    /// The whole path of a crate's folder, as rustc will write it.
    pub fn crate_in(folder: &Path) -> Result<PathBuf> {
        ensure!(
            folder.join("Cargo.toml").is_file(),
            "{} has no Cargo.toml",
            folder.display()
        );
        // On Windows the standard library's form, `\\?\C:\…`, is a prefix of no other path.
        Ok(dunce::canonicalize(folder)?)
    }

    /// For the crate in `folder`. The PTX will name lines of the files below `own_sources`, by their
    /// paths from `source_root`.
    pub fn new(
        target: &Target,
        folder: &Path,
        own_sources: &Path,
        source_root: &Path,
        lints: Lints,
    ) -> Result<Self> {
        let compiler: Compiler = Compiler::find()?;
        let llvm: PathBuf = llvm::find_or_fetch(target, compiler.sysroot())?;
        let core: PathBuf = rust_src::find_or_fetch(target, compiler.sysroot())?;
        let _lock: File = prepare(&target.gpu())?;

        let mut command: Command = Command::new(env::current_exe()?);
        command.arg(AS_BUILDER).arg(folder);
        for (variable, _) in env::vars_os() {
            if OF_THE_HOST
                .iter()
                .any(|start| variable.to_string_lossy().starts_with(start))
            {
                command.env_remove(variable);
            }
        }
        interpose(
            &mut command,
            &compiler,
            &llvm,
            own_sources,
            source_root,
            &target.gpu(),
        )?;
        // The only way to tell cargo of library sources that are outside the toolchain.
        command.env("__CARGO_TESTS_ONLY_SRC_ROOT", core);
        if let Lints::Clippy = lints {
            command.env("RUSTC_WORKSPACE_WRAPPER", compiler.program("clippy-driver"));
            command.env("CLIPPY_ARGS", "-Dwarnings");
        }
        Ok(Self {
            command,
            folder: folder.to_owned(),
            _lock,
        })
    }

    /// Gives the modules, and the files that they were made from. The compiler's messages go to
    /// standard error.
    pub fn run(mut self) -> Result<(Modules, Vec<PathBuf>)> {
        let output: Output = self
            .command
            .stderr(Stdio::inherit())
            .output()
            .context("cannot run cuda_builder")?;
        ensure!(
            output.status.success(),
            "cannot compile the kernels in {}",
            self.folder.display()
        );
        self.built(&output)
    }

    /// As `run`, given the `output` of the command's success.
    pub fn built(self, output: &Output) -> Result<(Modules, Vec<PathBuf>)> {
        let file: &Path = Path::new(
            str::from_utf8(&output.stdout)?
                .lines()
                .last()
                .unwrap_or_default(),
        );
        let read = |file: &Path| {
            fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
        };
        let (linked, rule): (String, String) = (read(file)?, read(&file.with_extension("d"))?);
        let modules = warpwise_ptx_linker::split(&linked).into_iter();
        let modules = modules.map(|(name, ptx)| (name.replace('_', "-"), ptx.to_owned()));
        Ok((modules.collect(), prerequisites(&rule)))
    }
}

/// Cargo writes a rule for `make`, in which a backslash keeps a space inside a path.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule: String = rule.replace(r"\ ", "\0");
    let paths = rule.split_ascii_whitespace().skip(1);
    paths
        .map(|path: &str| path.replace('\0', " ").into())
        .collect()
}

/// Prints the path of the linked PTX as its last line. If it fails, cargo has said why.
fn run_cuda_builder(folder: &Path) -> Result<bool> {
    let builder: CudaBuilder = CudaBuilder::new(folder)
        .arch(NvvmArch::Compute75)
        .debug(DebugInfo::LineTables);
    // The builder panics if cargo builds no PTX, which the error below explains better.
    panic::set_hook(Box::new(|_| ()));
    let outcome: Result<PathBuf, CudaBuilderError> = panic::catch_unwind(|| builder.build()).map_err(|_| {
        anyhow!("cargo built no PTX. A kernel crate needs a valid Cargo.toml with `crate-type = [\"cdylib\"]`")
    })?;
    Ok(outcome
        .inspect(|file: &PathBuf| println!("{}", file.display()))
        .is_ok())
}

/// Removes what cargo would wrongly take for fresh. The folder is ours while the result is alive.
fn prepare(build_folder: &Path) -> Result<File> {
    let created: io::Result<()> = fs::create_dir_all(build_folder);
    created.with_context(|| format!("cannot create {}", build_folder.display()))?;
    let lock: File = File::create(build_folder.join("warpwise.lock"))?;
    lock.lock()?;

    let (recipe, compiled): (PathBuf, PathBuf) = (
        build_folder.join("recipe"),
        build_folder.join("nvptx64-nvidia-cuda"),
    );
    if fs::read_to_string(&recipe).ok().as_deref() != Some(RECIPE) {
        if compiled.exists() {
            fs::remove_dir_all(&compiled)?;
        }
        fs::write(recipe, RECIPE)?;
    }
    // Cargo does not see the linker change either. Linking again is cheap.
    for entry in fs::read_dir(compiled.join("release/deps"))
        .into_iter()
        .flatten()
    {
        let path: PathBuf = entry?.path();
        if path.extension().is_some_and(|extension| extension == "ptx") {
            fs::remove_file(path)?;
        }
    }
    Ok(lock)
}
