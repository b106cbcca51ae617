//! `new`: writes a project of your own, from `../template/`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use warpwise_harness::error::bad_input;

use crate::cli::NewArguments;
use crate::terminal::print;

/// A file of the project, and its template. Cargo would take a `Cargo.toml` for one of our packages,
/// and git a `.gitignore` for ours, so those end in `.in`.
macro_rules! file {
    ($name:literal $(+ $ending:literal)?) => {
        ($name, include_str!(concat!("../template/", $name $(, $ending)?)))
    };
}

const FILES: [(&str, &str); 11] = [
    file!("Cargo.toml" + ".in"),
    file!("README.md"),
    file!(".gitignore" + ".in"),
    file!("host/Cargo.toml" + ".in"),
    file!("host/build.rs"),
    file!("host/src/main.rs"),
    file!("kernels/Cargo.toml" + ".in"),
    file!("kernels/src/lib.rs"),
    file!("kernels/src/julia.rs"),
    // So it starts with the versions that we test. Cargo drops the entries that it does not need.
    ("Cargo.lock", include_str!("../../../Cargo.lock")),
    (
        "rust-toolchain.toml",
        include_str!("../../../rust-toolchain.toml"),
    ),
];

/// Where the crates are that the template names as `@folder`.
const CRATES: [&str; 5] = [
    "library/build",
    "library/kit",
    "library/warpwise",
    "support/find-cuda-helper",
    "support/rustc-codegen-nvvm",
];

pub fn new(NewArguments { folder, git }: &NewArguments) -> Result<bool> {
    let sources: Vec<String> =
        (CRATES.iter().map(|place| source_of(place, git.as_deref()))).collect::<Result<_>>()?;
    let name: std::path::Display<'_> = folder.display();
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(true) => {}
        Ok(false) => {
            return Err(bad_input!(
                "{name} is not empty, and is left as it is: name another folder"
            ));
        }
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(bad_input!("cannot use {name} as a folder: {error}")),
    }
    for (file, template) in FILES {
        let lines = template
            .lines()
            .map(|line: &str| filled_in(line, &sources) + "\n");
        let path: PathBuf = folder.join(file);
        create(&path, &lines.collect::<String>())
            .map_err(|why| bad_input!("cannot write {}: {why}", path.display()))?;
    }
    print(format_args!(
        "Wrote a project in {name}. In that folder:\n  \
         cargo run    draws a Julia set to julia.png\n  \
         cargo test   checks it against the CPU, and for races\n\
         The first build takes a few minutes. Its README.md says what is where."
    ))?;
    Ok(true)
}

/// What stands in a manifest's braces for the crate at `place`.
fn source_of(place: &str, git: Option<&str>) -> Result<String> {
    // JSON's strings are TOML's too.
    let quoted = |text: &str| Value::from(text).to_string();
    if let Some(url) = git {
        if !url.contains("://") || url.contains(char::is_control) {
            return Err(bad_input!(
                "--git takes a URL such as https://…, ssh://… or file:///…, not {url:?}"
            ));
        }
        return Ok(format!("git = {}", quoted(url)));
    }
    let root: Option<&Path> = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    let folder: Option<PathBuf> = root
        .map(|root: &Path| root.join(place))
        .filter(|folder| folder.is_dir());
    match folder.as_deref().and_then(Path::to_str) {
        Some(folder) => Ok(format!("path = {}", quoted(folder))),
        None => Err(bad_input!(
            "the source that this program was built from is not on this machine: give --git URL"
        )),
    }
}

fn filled_in(line: &str, sources: &[String]) -> String {
    let replace = |(place, source): (&&str, &String)| {
        let (before, after): (&str, &str) = line.split_once(&format!("@{place}"))?;
        Some(format!("{before}{source}{after}"))
    };
    CRATES
        .iter()
        .zip(sources)
        .find_map(replace)
        .unwrap_or(line.to_owned())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
