//! A build script's side of it: what cargo tells the script, and what the script tells cargo.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::builder::{Builder, Lints, Modules};
use crate::target::Target;

pub fn run(folder: &Path) -> Result<()> {
    let (package, out): (PathBuf, PathBuf) =
        (from_cargo("CARGO_MANIFEST_DIR")?, from_cargo("OUT_DIR")?);
    let folder: PathBuf = Builder::crate_in(&package.join(folder))?;
    let name: String = folder.file_name().unwrap_or_default().display().to_string();

    // `warpwise::check` looks for a kernel's file from the host's folder upwards.
    let mut above = folder.ancestors().skip(1);
    let source_root: &Path = above
        .find(|root: &&Path| package.starts_with(root))
        .unwrap_or(&folder);
    let mut builder: Builder = Builder::new(
        &target_around(&out),
        &folder,
        &folder,
        source_root,
        Lints::Rustc,
    )?;
    builder.command.env("CARGO_TERM_QUIET", "true");
    let (modules, sources): (Modules, Vec<PathBuf>) = builder.run()?;

    let manifests = folder
        .ancestors()
        .flat_map(|above: &Path| ["Cargo.toml", "Cargo.lock"].map(|file| above.join(file)));
    for input in sources
        .into_iter()
        .chain(manifests)
        .filter(|input: &PathBuf| input.exists())
    {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    write(&modules, &out, &name).with_context(|| format!("cannot write to {}", out.display()))
}

/// `NAME.rs` is what `warpwise::include_kernels!` reads.
fn write(modules: &Modules, out: &Path, name: &str) -> Result<()> {
    fs::create_dir_all(out.join(name))?;
    let mut list: String = String::new();
    for (module, ptx) in modules {
        let file: PathBuf = out.join(name).join(format!("{module}.ptx"));
        fs::write(&file, ptx)?;
        list += &format!("::core::include_str!({file:?}), ");
    }
    Ok(fs::write(
        out.join(format!("{name}.rs")),
        format!("&[{list}]"),
    )?)
}

/// Cargo tags the folder that all its profiles share.
fn target_around(out: &Path) -> Target {
    let tagged: Option<&Path> = out
        .ancestors()
        .find(|folder: &&Path| folder.join("CACHEDIR.TAG").is_file());
    Target(tagged.unwrap_or(out).to_owned())
}

fn from_cargo(variable: &str) -> Result<PathBuf> {
    let folder: PathBuf = env::var_os(variable)
        .context("`warpwise_build::compile` belongs in a build script")?
        .into();
    dunce::canonicalize(&folder).with_context(|| format!("cannot find {}", folder.display()))
}
