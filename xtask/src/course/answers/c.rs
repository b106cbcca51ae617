//! Answers in CUDA C. A file of ours includes them, since nvcc hands the paths it gets to a shell.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use warpwise_build::internal::Modules;

use crate::course::kernel_files::{Module, for_the_learner};
use crate::repo::Repo;
use crate::toolkit;

/// Every answer has these, so that none gets one from a neighbour.
const INCLUDED_ALREADY: [&str; 6] = ["assert", "float", "limits", "math", "stdint", "stdio"];
const WRAPPER: &str = "answer.cu";

/// One module with no name, and the files that it was made from, but for the system's.
pub fn compile(
    repo: &Repo,
    files: &[Module],
    folder: &Path,
) -> Result<Option<(Modules, Vec<PathBuf>)>> {
    let mut flags: Vec<&str> = vec!["-ptx", "-O3", "-lineinfo", "-MD", "-o", "answer.ptx"];
    // Only a file that is at fault should be named.
    flags.extend((files.len() > 1).then_some("-w"));
    let with_ptx = |sources: Vec<PathBuf>| {
        let ptx: Vec<u8> = fs::read(folder.join("answer.ptx"))?;
        Ok((
            [(String::new(), String::from_utf8_lossy(&ptx).into())].into(),
            sources,
        ))
    };
    nvcc(repo, files, folder, &flags)?.map(with_ptx).transpose()
}

/// The file for `warpwise exec` to build, and those that it will read.
pub fn wrap_program(
    repo: &Repo,
    file: &Module,
    folder: &Path,
) -> Result<Option<(PathBuf, Vec<PathBuf>)>> {
    let sources: Option<Vec<PathBuf>> = nvcc(repo, std::slice::from_ref(file), folder, &["-M"])?;
    Ok(sources.map(|sources: Vec<PathBuf>| (folder.join(WRAPPER), sources)))
}

fn nvcc(
    repo: &Repo,
    files: &[Module],
    folder: &Path,
    flags: &[&str],
) -> Result<Option<Vec<PathBuf>>> {
    fs::write(folder.join(WRAPPER), wrapper(files)?)?;
    let mut nvcc: Command = toolkit::nvcc(repo)?;
    nvcc.current_dir(folder).args(flags);
    nvcc.args(["-arch=sm_75", "-MF", "answer.d", WRAPPER]);
    let output: Output = nvcc.output().context("cannot run nvcc")?;
    if output.status.success() {
        let rule: Vec<u8> = fs::read(folder.join("answer.d"))?;
        return Ok(Some(own_sources(&String::from_utf8_lossy(&rule), files)));
    }
    let said: Vec<u8> = [output.stderr, output.stdout].concat();
    let messages: &str = &String::from_utf8_lossy(&said);
    let is_blamed = |one: &Module| messages.contains(&*one.file.to_string_lossy());
    ensure!(
        messages.contains(WRAPPER) || files.iter().any(is_blamed),
        "nvcc failed:\n{}",
        messages.trim_end()
    );
    let told = messages
        .lines()
        .filter(|line: &&str| !line.contains(WRAPPER) || line.contains("error:"));
    eprint!(
        "{}",
        for_the_learner(&Vec::from_iter(told).join("\n"), &repo.root)
    );
    Ok(None)
}

/// Among several, a file's macros end with it.
fn wrapper(files: &[Module]) -> Result<String> {
    let both = |name: &str| format!("#include <{name}.h>\n#include <c{name}>\n");
    let mut text: String = INCLUDED_ALREADY.map(both).concat();
    for Module { file, .. } in files {
        let include: String = match file.display().to_string() {
            path if path.contains('"') => format!("#include <{path}>\n"),
            path => format!("#include \"{path}\"\n"),
        };
        if files.len() == 1 {
            return Ok(text + &include);
        }
        let source: String = fs::read_to_string(file)?;
        let each_macro = |verb: &str| -> String {
            let pragma = |name: &str| format!("#pragma {verb}_macro(\"{name}\")\n");
            source
                .lines()
                .filter_map(defined_name)
                .map(pragma)
                .collect()
        };
        let (before, after): (String, String) = (each_macro("push"), each_macro("pop"));
        text += &format!("{before}{include}{after}");
    }
    Ok(text)
}

fn defined_name(line: &str) -> Option<&str> {
    let rest: &str = line
        .split_once('#')?
        .1
        .trim_start()
        .strip_prefix("define")?;
    (rest
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_'))
    .next()
}

/// `rule` is for `make`, with one file a line, in the order of reading. Those before the first answer
/// are the system's, and so is all else in their folders.
fn own_sources(rule: &str, files: &[Module]) -> Vec<PathBuf> {
    let real = |path: &Path| dunce::canonicalize(path).unwrap_or(path.to_owned());
    let path = |line: &str| {
        real(
            line.trim()
                .trim_end_matches(" \\")
                .replace("\\ ", " ")
                .as_ref(),
        )
    };
    let all: Vec<PathBuf> = rule.trim().lines().skip(1).map(path).collect();
    let answers: Vec<PathBuf> = files.iter().map(|one: &Module| real(&one.file)).collect();
    let first: usize = (all.iter().position(|one: &PathBuf| answers.contains(one))).unwrap_or(0);
    let system: BTreeSet<&Path> =
        (all[..first].iter().filter_map(|one: &PathBuf| one.parent())).collect();
    let is_own = |one: &&PathBuf| !system.iter().any(|folder: &&Path| one.starts_with(folder));
    let own: BTreeSet<&PathBuf> = all[first..].iter().filter(is_own).collect();
    own.into_iter().cloned().collect()
}
