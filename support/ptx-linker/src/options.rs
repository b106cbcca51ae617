//! The options that `cuda_builder` gives its back end.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

/// PTX has had a memory model, and so atomic orderings, only since this architecture.
const OLDEST_ARCHITECTURE: u32 = 70;

pub struct Options {
    pub(crate) architecture: u32,
    pub(crate) flush_denormals: bool,
    pub(crate) fast_sqrt: bool,
    pub(crate) fast_division: bool,
    pub(crate) fuse_multiply_add: bool,
    pub(crate) override_libm: bool,
    pub(crate) line_info: bool,
}

impl Options {
    /// The architecture as rustc and LLVM name it.
    pub fn target_cpu(&self) -> String {
        format!("sm_{}", self.architecture)
    }
}

impl FromStr for Options {
    type Err = Error;

    /// Reads the value of the builder's `-Cllvm-args`, and refuses what cannot be honoured.
    fn from_str(text: &str) -> Result<Self> {
        let mut options = Self {
            architecture: 0,
            flush_denormals: false,
            fast_sqrt: false,
            fast_division: false,
            fuse_multiply_add: true,
            override_libm: false,
            line_info: false,
        };
        for option in text.split_whitespace() {
            match option {
                "-ftz=1" => options.flush_denormals = true,
                "-prec-sqrt=0" => options.fast_sqrt = true,
                "-prec-div=0" => options.fast_division = true,
                "-fma=0" => options.fuse_multiply_add = false,
                "--override-libm" => options.override_libm = true,
                "-generate-line-info" => options.line_info = true,
                "-opt=0" => bail!(
                    "kernels cannot be built unoptimised: leave the builder's `release` and `nvvm_opts` on"
                ),
                _ => {
                    let number = option
                        .strip_prefix("-arch=compute_")
                        .and_then(|n| n.parse().ok());
                    options.architecture =
                        number.with_context(|| format!("unknown builder option `{option}`"))?;
                }
            }
        }
        ensure!(
            options.architecture >= OLDEST_ARCHITECTURE,
            "set the builder's `arch` to Compute{OLDEST_ARCHITECTURE} or newer: \
             older GPUs have no atomic orderings"
        );
        Ok(options)
    }
}
