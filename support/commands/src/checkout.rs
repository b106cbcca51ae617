//! An installed `warpwise` has its own copy of the kernels, whatever folder it is run in.

use std::env;
use std::path::{Path, PathBuf};

use warpwise_harness::files::Files;
use warpwise_ptx_stamp::{RECORD, Stamp};
use warpwise_words::one_line;

/// What to tell someone who is in a checkout whose kernels are not this program's.
pub fn warning(files: Files) -> Option<String> {
    let here: PathBuf = env::current_dir().ok()?;
    let root: &Path = here
        .ancestors()
        .find(|folder: &&Path| folder.join(RECORD).is_file())?;
    let differing: Vec<String> = Stamp::take(root)
        .ok()?
        .differences(&Stamp::parse(files.text(RECORD)?));
    Some(one_line(&format!(
        "this used the kernels that are built into `warpwise`, not those of the checkout in {}, where {} \
         differs. To use those, run `cargo xtask build-ptx`, and then `cargo run -p host --` in place of `warpwise`",
        root.display(),
        differing.first()?
    )))
}

/// A command does this last, so that it stands beside the verdict.
pub fn warn(warning: Option<String>) {
    if let Some(warning) = warning {
        crate::terminal::warn(format_args!("warning: {warning}"));
    }
}
