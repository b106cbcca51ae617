//! Stands in for rust-cuda's compiler back end, which needs a nightly of 2021 and LLVM 7.
//!
//! The real one is a library that rustc loads. This one is a program around rustc: cargo runs it
//! in place of rustc, and rustc runs it again in place of a linker. Any program can be that one,
//! if its `main` starts with [`act_if_called`].

mod compiler;
mod cuda_std;
mod diagnostics;
mod linker;
mod wrapper;

use std::path::Path;
use std::process::Command;
use std::{env, fs, iter};

use anyhow::{Context, Result};

pub use compiler::Compiler;

/// The variables by which the adapter's processes instruct each other.
mod variable {
    pub const ROLE: &str = "WARPWISE_ROLE";
    pub const LLVM: &str = "WARPWISE_CHOSEN_LLVM";
    pub const OWN_SOURCES: &str = "WARPWISE_OWN_SOURCES";
    pub const SOURCE_ROOT: &str = "WARPWISE_SOURCE_ROOT";
    pub const OPTIONS: &str = "WARPWISE_BUILDER_OPTIONS";
}

/// The code that decides how dependencies are compiled. Cargo cannot see when it changes, so
/// whoever keeps a build folder must compare this, and start afresh when it differs.
pub const RECIPE: &str = concat!(include_str!("wrapper.rs"), include_str!("cuda_std.rs"));

/// Makes `cuda_builder`, if `command` runs it, compile through the current program.
///
/// The PTX names only source files below `own_sources`, and those relative to `source_root`.
/// Everything is built in `build_folder`.
pub fn interpose(
    command: &mut Command,
    compiler: &Compiler,
    llvm: &Path,
    own_sources: &Path,
    source_root: &Path,
    build_folder: &Path,
) -> Result<()> {
    // The builder insists on finding the back end's file, which the wrapper then never loads.
    let (prefix, suffix) = (env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
    fs::write(
        build_folder.join(format!("{prefix}rustc_codegen_nvvm{suffix}")),
        "",
    )?;
    let inherited = env::var_os(LIBRARY_PATH).unwrap_or_default();
    let inherited = env::split_paths(&inherited).filter(|folder| folder.is_absolute());
    let library_path = env::join_paths(iter::once(build_folder.to_owned()).chain(inherited))?;

    command
        .env(LIBRARY_PATH, library_path)
        .env("CARGO_TARGET_DIR", build_folder)
        // Our linker does what link-time optimisation would.
        .env("CARGO_PROFILE_RELEASE_LTO", "off")
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTC", compiler.program("rustc"))
        .env("RUSTC_WRAPPER", env::current_exe()?)
        .env(variable::ROLE, wrapper::ROLE)
        .env(variable::LLVM, llvm)
        .env(variable::OWN_SOURCES, own_sources)
        .env(variable::SOURCE_ROOT, source_root);
    Ok(())
}

const LIBRARY_PATH: &str = cfg_select! {
    windows => "PATH",
    target_os = "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
    _ => "LD_LIBRARY_PATH",
};

/// If cargo or rustc started this program as a part of the compiler, plays that part, and tells
/// whether it succeeded.
pub fn act_if_called() -> Option<Result<bool>> {
    let role = env::var(variable::ROLE).ok()?;
    let arguments: Vec<String> = env::args_os()
        .skip(1)
        .map(|one| one.to_string_lossy().into())
        .collect();
    match role.as_str() {
        // The process that runs the builder has this role too, to hand it on to cargo.
        wrapper::ROLE if wrapper::is_compiler_call(&arguments) => Some(wrapper::run(&arguments)),
        linker::ROLE => Some(linker::run(&arguments).map(|()| true)),
        _ => None,
    }
}

fn required(variable: &str) -> Result<String> {
    env::var(variable).with_context(|| format!("the compiler adapter needs `{variable}`"))
}
