use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::llvm::Line;
use crate::options::Options;

pub struct Job<'a> {
    /// The shared library, from `llvm_search`.
    pub llvm: &'a Path,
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

    /// How the PTX and errors name a file: with `/` on every platform.
    pub(crate) fn name_of(&self, file: &Path) -> String {
        let inside: &Path = file.strip_prefix(self.source_root).unwrap_or(file);
        inside.display().to_string().replace(MAIN_SEPARATOR, "/")
    }
}
