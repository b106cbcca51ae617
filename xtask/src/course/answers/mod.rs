//! How the tutor compiles. It leaves `request.json` in a folder, and finds `reply.json` there.

mod c;
mod program;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use warpwise_build::internal::{Lints, Modules};

use super::kernel_files::{self, Module};
use super::say;
use crate::repo::Repo;

/// Returns false if the files are at fault. The compiler's messages go to standard error.
pub fn build(repo: &Repo, folder: &Path) -> Result<bool> {
    let request: Value = serde_json::from_slice(&fs::read(folder.join("request.json"))?)?;
    let Some(reply) = reply(repo, &request, folder)? else {
        return Ok(false);
    };
    fs::write(folder.join("reply.json"), reply.to_string())?;
    Ok(true)
}

fn reply(repo: &Repo, request: &Value, folder: &Path) -> Result<Option<Value>> {
    let is = |key: &str| request[key] == true;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let module = |file: &Value| Module {
        name: text(&file["name"]),
        file: dunce::simplified(text(&file["path"]).as_ref()).to_owned(),
        attributes: match file["is_safe"] == true {
            true => {
                r#"#[forbid(unsafe_code, reason = "this exercise is to be solved without `unsafe`")]"#
            }
            false => "",
        },
    };
    let files: &[Value] = request["files"].as_array().context("no files")?;
    let modules: Vec<Module> = files.iter().map(module).collect();
    if is("is_rust") {
        kernel_files::excuse(repo).into_iter().for_each(say);
    }
    if is("is_program") {
        let host: program::Host = program::Host::build(repo)?;
        let built: Option<(PathBuf, Vec<PathBuf>)> = match is("is_rust") {
            true => host.compile(
                repo,
                &modules[0],
                text(&request["kernels"]).as_ref(),
                folder,
            )?,
            false => c::wrap_program(repo, &modules[0], folder)?,
        };
        return Ok(built.map(|(program, sources): (PathBuf, Vec<PathBuf>)| {
            json!({ "modules": {}, "sources": texts(&sources), "program": program.to_string_lossy(),
                    "warpwise": host.warpwise.to_string_lossy() })
        }));
    }
    let built: Option<(Modules, Vec<PathBuf>)> = match (is("is_rust"), is("with_clippy")) {
        (true, true) => kernel_files::build_modules(repo, &modules, Lints::Clippy)?,
        (true, false) => kernel_files::build_modules(repo, &modules, Lints::Rustc)?,
        (false, _) => c::compile(repo, &modules, folder)?,
    };
    Ok(built.map(|(modules, sources): (Modules, Vec<PathBuf>)| json!({ "modules": modules, "sources": texts(&sources) })))
}

fn texts(paths: &[PathBuf]) -> Vec<String> {
    (paths
        .iter()
        .map(|path: &PathBuf| path.display().to_string()))
    .collect()
}
