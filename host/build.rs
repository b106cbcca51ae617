//! Embeds `ptx/` and the lessons' sources, and notes which have changed since the PTX was built.

use std::path::PathBuf;
use std::{env, fs, io};

use warpwise_ptx_stamp::{RECORD, sources_in};

fn main() -> io::Result<()> {
    let folder = |variable: &str| PathBuf::from(env::var_os(variable).unwrap_or_default());
    let root: PathBuf = folder("CARGO_MANIFEST_DIR").join("..");
    let lessons: [PathBuf; 2] = ["ptx", "host/src/lessons"].map(|folder: &str| root.join(folder));
    for input in warpwise_ptx_stamp::inputs(&root).iter().chain(&lessons) {
        println!("cargo::rerun-if-changed={}", input.display());
    }

    let stale: Vec<String> = warpwise_ptx_stamp::stale(&root)?;
    if let Some(source) = stale.first() {
        // `warpwise` refuses to run then, but the examples cannot tell.
        println!("cargo::warning=ptx/ is older than {source}: run `cargo xtask build-ptx`");
    }
    let mut names: Vec<String> =
        Vec::from_iter(root.join(RECORD).is_file().then(|| RECORD.to_owned()));
    for folder in ["ptx", "host/src/lessons", "kernels-gpu/src", "originals"] {
        names.extend(sources_in(&root, folder)?);
    }
    let pair = |name: &String| format!("({name:?}, include_str!({:?}))", root.join(name));
    let all: String = names.iter().map(pair).collect::<Vec<String>>().join(", ");
    let code: String = format!("Files {{ all: &[{all}], stale: &{stale:?} }}");
    fs::write(folder("OUT_DIR").join("files.rs"), code)
}
