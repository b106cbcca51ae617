use std::path::{Path, PathBuf};

use crate::llvm::Line;
use crate::options::Options;

pub struct Job<'a> {
    /// The Rust toolchain that wrote the inputs.
    pub sysroot: &'a Path,
    /// Bitcode files and `.rlib` archives of them.
    pub inputs: &'a [PathBuf],
    /// The kernel crate. Source lines name its files and no others.
    pub crate_folder: &'a Path,
    /// What the paths of those files are relative to.
    pub source_root: &'a Path,
    pub options: Options,
}

impl Job<'_> {
    pub(crate) fn is_own(&self, line: &Line) -> bool {
        line.number != 0 && line.file.starts_with(self.crate_folder)
    }
}
