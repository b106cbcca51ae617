//! What building kernels takes, in each language.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use warpwise_build::internal::{Compiler, conda, llvm, rust_src};
use warpwise_nvidia::fetched::{NEWEST_GCC, VERSION, needs_older_gcc};
use warpwise_nvidia::toolkit::{Program, installed};

use super::{Finding, State};
use crate::repo::Repo;
use crate::toolkit;

const GET_CONDA: &str = "install micromamba, from https://mamba.readthedocs.io";

pub fn rust(repo: &Repo) -> Vec<Finding> {
    let sysroot = ask_rustc("--print=sysroot").map(PathBuf::from);
    let sources = match sysroot
        .as_ref()
        .and_then(|sysroot| rust_src::find(&repo.target, sysroot))
    {
        Some(folder) => Finding::new("rust-src", State::Ok, folder.display().to_string()),
        None if has_rustup() || conda::client().is_some() => Finding::new(
            "rust-src",
            State::Absent,
            "the first build of a Rust kernel fetches it",
        )
        .remedy("to have it now, run `rustup component add rust-src`"),
        None => Finding::new(
            "rust-src",
            State::Problem,
            "not found, and nothing can fetch it",
        )
        .remedy("install rustup, from https://rustup.rs, and run `rustup component add rust-src`"),
    };
    let llvm: Option<Finding> = sysroot.map(|sysroot: PathBuf| shared_llvm(repo, &sysroot));
    [toolchain(), sources].into_iter().chain(llvm).collect()
}

fn shared_llvm(repo: &Repo, sysroot: &Path) -> Finding {
    let (state, found): (State, String) = match llvm::find(&repo.target, sysroot) {
        Ok(Some(library)) => return Finding::new("LLVM", State::Ok, library.display().to_string()),
        Ok(None) if llvm::CAN_BE_FETCHED && conda::client().is_some() => (
            State::Absent,
            "the first build of a Rust kernel fetches it".into(),
        ),
        Ok(None) => (
            State::Problem,
            "no shared LLVM to build kernels with; the lessons run without".into(),
        ),
        Err(why) => (State::Problem, format!("{why:#}")),
    };
    Finding::new("LLVM", state, found).remedy(llvm::how_to_install())
}

fn toolchain() -> Finding {
    let finding = |state, found: String| Finding::new("toolchain", state, found);
    let wanted = Compiler::VERSION;
    let install = if has_rustup() {
        format!(
            "run `rustup toolchain install {wanted}`, and let no override or RUSTUP_TOOLCHAIN name another"
        )
    } else {
        format!("install rustup, from https://rustup.rs, which then fetches Rust {wanted}")
    };
    match ask_rustc("--version") {
        None => finding(State::Problem, "rustc does not run".into()).remedy(install),
        Some(version) if version.split_whitespace().nth(1) != Some(wanted) => finding(
            State::Problem,
            format!("{version}; building kernels takes exactly {wanted}"),
        )
        .remedy(install),
        Some(version) => finding(State::Ok, version),
    }
}

pub fn c(repo: &Repo) -> Vec<Finding> {
    let client = conda::client();
    let conda = match &client {
        Some(client) => Finding::new("conda", State::Ok, client),
        None => {
            let found = format!(
                "none of {}, which fetch missing tools",
                conda::CLIENTS.join(", ")
            );
            Finding::new("conda", State::Absent, found).remedy(GET_CONDA)
        }
    };
    vec![nvcc(repo, client.as_deref()), conda]
}

fn nvcc(repo: &Repo, client: Option<&str>) -> Finding {
    let finding = |state, found: String| Finding::new("nvcc", state, found);
    let (wanted, fetched) = (VERSION, toolkit::tools(repo).toolkit());
    if cfg!(target_os = "macos") {
        return finding(State::Absent, "there is none for macOS".into())
            .remedy("edit C kernels in a Linux container");
    }
    let fetch = match client {
        Some(client) => format!("none is needed: `cargo xtask build-ptx` fetches it with {client}"),
        None => format!("to edit C kernels, {GET_CONDA}"),
    };

    let installed: Vec<Program> = installed("nvcc").collect();
    let ours = installed
        .iter()
        .find(|one| one.release == wanted)
        .map(|one| &one.path);
    let ours = ours.or(conda::is_fetched(&fetched).then_some(&fetched));
    let lacks_gcc = || needs_older_gcc() && !conda::is_fetched(&toolkit::tools(repo).gcc());
    let lacking = match (ours, installed.first()) {
        (Some(_), _) if lacks_gcc() => {
            format!("{wanted} is here, but no g++ {NEWEST_GCC} or older for it")
        }
        (Some(place), _) => return finding(State::Ok, format!("{wanted}, {}", place.display())),
        (None, Some(Program { path, release })) => format!(
            "{} is {release}, which `bench` can use; building C kernels takes {wanted}",
            path.display()
        ),
        (None, None) => format!("building C kernels takes {wanted}; running them takes none"),
    };
    finding(State::Absent, lacking).remedy(fetch)
}

fn ask_rustc(question: &str) -> Option<String> {
    answer(Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg(question))
}

fn has_rustup() -> bool {
    answer(Command::new("rustup").arg("--version")).is_some()
}

fn answer(command: &mut Command) -> Option<String> {
    // Or rustup would fetch a toolchain that is missing.
    let output = command.env("RUSTUP_AUTO_INSTALL", "0").output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    output.status.success().then(|| text.trim().to_owned())
}
