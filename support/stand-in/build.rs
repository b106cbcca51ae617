//! Compiles `library/`, which this crate carries inside it. So `warpwise` stays one file.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=library");
    println!("cargo::rerun-if-changed=src/wire.rs");
    let (target, out): (String, PathBuf) = (env::var("TARGET")?, env::var("OUT_DIR")?.into());
    if !(target.starts_with("x86_64") && target.contains("linux")) {
        return Ok(());
    }
    let names: String = fs::read_to_string("library/exports.txt")?;
    let numbered = names.split_whitespace().enumerate();
    let exports: String = numbered
        .map(|(number, name): (usize, &str)| format!("{number} {name} "))
        .collect();
    fs::write(out.join("exports.rs"), format!("exports! {{ {exports} }}"))?;

    let mut rustc: Command = Command::new(env::var("RUSTC")?);
    rustc.args([
        "library/lib.rs",
        "--edition=2024",
        "--crate-type=cdylib",
        "--target",
        &target,
    ]);
    // A program may ask for it by several names, and must get it once.
    rustc.args([
        "-Copt-level=1",
        "-Cpanic=abort",
        "-Cforce-unwind-tables",
        "-Cstrip=symbols",
        "-Clink-arg=-Wl,-soname,libcuda.so.1",
    ]);
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    match rustc
        .arg("-o")
        .arg(out.join("library.so"))
        .status()?
        .success()
    {
        true => Ok(()),
        false => Err("cannot compile library/lib.rs".into()),
    }
}
