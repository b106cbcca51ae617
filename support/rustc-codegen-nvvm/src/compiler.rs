//! The Rust toolchain that compiles kernels.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub struct Compiler {
    sysroot: PathBuf,
}

impl Compiler {
    /// The adapter uses unstable flags and this release's LLVM, so it accepts no other.
    pub const VERSION: &str = "1.95.0";

    /// The toolchain that cargo uses, if it is the tested one.
    pub fn find() -> Result<Self> {
        refuse_untested(&ask_rustc("--version")?)?;
        let sysroot = PathBuf::from(ask_rustc("--print=sysroot")?);
        Ok(Self { sysroot })
    }

    pub fn sysroot(&self) -> &Path {
        &self.sysroot
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.sysroot
            .join("bin")
            .join(format!("{name}{}", env::consts::EXE_SUFFIX))
    }
}

fn ask_rustc(question: &str) -> Result<String> {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let output = Command::new(&rustc).arg(question).output();
    let output = output.with_context(|| format!("cannot run {}", rustc.display()))?;
    ensure!(
        output.status.success(),
        "rustc failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

fn refuse_untested(version_line: &str) -> Result<()> {
    let tested = Compiler::VERSION;
    ensure!(
        version_line.split_whitespace().nth(1) == Some(tested),
        "kernels are tested only with Rust {tested}, and this is {version_line}. \
         Get it with `rustup toolchain install {tested} --component rust-src`"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_tested_release_is_accepted() {
        refuse_untested("rustc 1.95.0 (59807616e 2026-04-14)").unwrap();
        for other in [
            "rustc 1.96.0 (0 2026-05-28)",
            "rustc 1.95.0-nightly (0 2026-02-01)",
            "",
        ] {
            let error = refuse_untested(other).unwrap_err().to_string();
            assert!(error.contains("rustup toolchain install 1.95.0"), "{error}");
        }
    }
}
