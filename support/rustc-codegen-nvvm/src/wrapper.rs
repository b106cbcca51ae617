//! What cargo runs in place of rustc: turns `cuda_builder`'s command line into one for rustc's own
//! NVPTX back end.

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::{env, io};

use anyhow::{Context, Result};
use warpwise_ptx_linker::Options;

use crate::{cuda_std, diagnostics, linker, variable};

pub const ROLE: &str = "wrapper";

const TARGET: &str = "nvptx64-nvidia-cuda";

const FLAGS: [&str; 8] = [
    "-Zunstable-options",
    // The linker makes one `trap` of a panic, and no file name ends up in the code.
    "-Cpanic=abort",
    "-Zlocation-detail=none",
    // Both would copy barriers. LLVM runs in the linker, after barriers are protected.
    "-Zmir-enable-passes=-JumpThreading",
    "-Cno-prepopulate-passes",
    // Kernels with the same body must both exist.
    "-Zmerge-functions=disabled",
    // The PTX must not depend on how the work was divided.
    "-Ccodegen-units=1",
    "-Clink-self-contained=no",
];

/// What `#[kernel]` and `asm!` need, so that a kernel crate need not ask.
const KERNEL_FLAGS: [&str; 2] = [
    "-Zcrate-attr=feature(abi_ptx, asm_experimental_arch)",
    r#"--check-cfg=cfg(target_arch, values("nvptx"))"#,
];

/// Cargo's first argument to a wrapper is the program to run.
pub fn is_compiler_call(arguments: &[String]) -> bool {
    let program = arguments
        .first()
        .and_then(|first| Path::new(first).file_stem());
    program.is_some_and(|name| name == "rustc" || name == "clippy-driver")
}

/// Whether the compiler succeeds.
pub fn run(arguments: &[String]) -> Result<bool> {
    let (program, arguments) = arguments.split_first().context("no compiler to run")?;
    let mut rustc = Command::new(program);
    // Build scripts and procedural macros run on the host.
    let status: io::Result<ExitStatus> = if value_of("--target", arguments) == Some(TARGET) {
        adapt(arguments, &mut rustc)?;
        diagnostics::relay(&mut rustc)
    } else {
        rustc.args(arguments).status()
    };
    let status: ExitStatus = status.with_context(|| format!("cannot run {program}"))?;
    Ok(status.success())
}

fn adapt(arguments: &[String], rustc: &mut Command) -> Result<()> {
    let (mut kept, builder_options) = sift(arguments);
    let options: Options = builder_options.parse()?;

    if value_of("--crate-name", arguments) == Some("cuda_std") {
        let out = value_of("--out-dir", arguments).context("cargo gave no `--out-dir`")?;
        let root = kept
            .iter_mut()
            .find(|argument| argument.ends_with("lib.rs"));
        let root = root.context("cargo gave no source file for cuda_std")?;
        *root = cuda_std::edited_copy(Path::new(root), Path::new(out))?
            .display()
            .to_string();
    }
    rustc.args(kept).args(FLAGS);
    rustc.arg(format!("-Ctarget-cpu={}", options.target_cpu()));

    // Cargo's own value hashes the folder of `rust-src` and the kind of host, and it decides the
    // order of symbols.
    if let (Ok(name), Ok(version)) = (env::var("CARGO_PKG_NAME"), env::var("CARGO_PKG_VERSION")) {
        rustc.arg(format!("-Cmetadata={name}-{version}"));
    }
    if may_hold_kernel_code(arguments) {
        rustc.args(KERNEL_FLAGS);
    }
    // Code without lines takes the line of the call that it is inlined into, as we want.
    let is_kernel_crate = env::var_os("CARGO_PRIMARY_PACKAGE").is_some();
    rustc.arg(if is_kernel_crate {
        "-Cdebuginfo=line-tables-only"
    } else {
        "-Cdebuginfo=none"
    });

    rustc.arg(format!("-Clinker={}", env::current_exe()?.display()));
    rustc
        .env(variable::ROLE, linker::ROLE)
        .env(variable::OPTIONS, builder_options);
    Ok(())
}

/// The user's own crates, whose lints cargo does not cap, and those from a registry or from git that
/// build on `cuda_std` or the kit. Others, such as `core`, may already ask for the same features.
fn may_hold_kernel_code(arguments: &[String]) -> bool {
    let names_gpu_crate = |pair: &[String]| {
        let is_it = |name: &&str| pair[1].split('=').next() == Some(name);
        pair[0] == "--extern" && ["cuda_std", "warpwise_kit"].iter().any(is_it)
    };
    value_of("--cap-lints", arguments).is_none() || arguments.windows(2).any(names_gpu_crate)
}

/// The arguments that rustc can take as they are, and the options meant for the back end.
fn sift(arguments: &[String]) -> (Vec<String>, String) {
    let (mut kept, mut options) = (Vec::new(), Vec::new());
    let mut rest = arguments;
    while let [first, others @ ..] = rest {
        rest = others;
        match (first.as_str(), others) {
            // `core` now refuses this feature, which would also drop the messages.
            ("--cfg", [cfg, after @ ..]) if cfg == r#"feature="panic_immediate_abort""# => {
                rest = after
            }
            ("-C", [option, after @ ..]) if option.starts_with("metadata=") => rest = after,
            _ if first.starts_with("-Zcodegen-backend=") => {}
            _ => match first.strip_prefix("-Cllvm-args=") {
                Some(option) => options.push(option),
                None => kept.push(first.clone()),
            },
        }
    }
    (kept, options.join(" "))
}

fn value_of<'a>(option: &str, arguments: &'a [String]) -> Option<&'a str> {
    let pair = arguments.windows(2).find(|pair| pair[0] == option)?;
    Some(&pair[1])
}
