//! Compiles the kernels of the CUDA C originals with nvcc.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::ptx_folder::{self, Modules};
use crate::repo::Repo;
use crate::{newer, portable, toolkit};

const FOLDER: &str = "originals";
const OLDEST: &str = "-arch=sm_75";
const OPTIMISED: [&str; 2] = ["-O3", "-lineinfo"];

/// The `built` modules that none of the `stale` files can have changed.
pub fn still_fresh(mut built: Modules, stale: &[String]) -> Modules {
    for path in stale {
        match path.split('/').collect::<Vec<_>>()[..] {
            [FOLDER, file] if let Some(lesson) = file.strip_suffix(".cu") => {
                built.retain(|name: &String, _: &mut String| newer::lesson_of(name) != lesson)
            }
            // Any original may include a header, and xtask decides how all are compiled.
            [FOLDER | "xtask", ..] => built.clear(),
            _ => {}
        }
    }
    built
}

/// The modules of each original that has kernels. nvcc is needed only for those not in `fresh`.
pub fn build(repo: &Repo, fresh: Modules) -> Result<Modules> {
    let mut sources = ptx_folder::read(&repo.root.join(FOLDER), "cu")?;
    sources.retain(|_: &String, source: &mut String| defines_kernel(source));
    let mut modules: Modules = fresh;
    modules.retain(|name: &String, _: &mut String| sources.contains_key(newer::lesson_of(name)));
    for lesson in sources.into_keys() {
        if modules.contains_key(&lesson) {
            continue;
        }
        let ptx: String = compile(repo, FOLDER, &lesson)?;
        let stubs: Vec<&str> = newer::stubs(&ptx);
        if !stubs.is_empty() {
            let whole: String = compile_for(newer::FLAG, repo, FOLDER, &lesson, &OPTIMISED)?;
            let kept: String = newer::keep(&whole, |kernel: &str| stubs.contains(&kernel));
            modules.insert(lesson.clone() + newer::SUFFIX, kept);
        }
        modules.insert(
            lesson,
            newer::keep(&ptx, |kernel: &str| !stubs.contains(&kernel)),
        );
    }
    Ok(modules)
}

/// Only a kernel with C linkage has a name that the host can ask for.
fn defines_kernel(source: &str) -> bool {
    let code = source.lines().filter_map(|line| line.split("//").next());
    let words: Vec<_> = code.flat_map(str::split_whitespace).collect();
    words.contains(&"__global__") && words.windows(2).any(|pair| pair == ["extern", "\"C\""])
}

/// `folder` is relative to the repository, and `name` has no extension.
pub fn compile(repo: &Repo, folder: &str, name: &str) -> Result<String> {
    compile_with(repo, folder, name, &OPTIMISED)
}

pub fn compile_with(repo: &Repo, folder: &str, name: &str, flags: &[&str]) -> Result<String> {
    compile_for(OLDEST, repo, folder, name, flags)
}

fn compile_for(
    architecture: &str,
    repo: &Repo,
    folder: &str,
    name: &str,
    flags: &[&str],
) -> Result<String> {
    let source = format!("{folder}/{name}.cu");
    let scratch = tempfile::tempdir()?;
    let output = scratch.path().join("out.ptx");
    let mut nvcc = toolkit::nvcc(repo)?;
    nvcc.current_dir(&repo.root)
        .args(["-ptx", architecture])
        .args(flags)
        .arg(&source)
        .arg("-o")
        .arg(&output);
    ensure!(
        nvcc.status().context("cannot run nvcc")?.success(),
        "nvcc cannot compile {source}"
    );
    Ok(portable::ptx(
        &fs::read_to_string(output)?,
        &repo.root.join(folder),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_kernels_with_c_linkage_count() {
        assert!(defines_kernel("extern \"C\"\n__global__ void add() {}"));
        assert!(!defines_kernel("__global__ void mangled() {}"));
        assert!(!defines_kernel(
            "int main() {} // no extern \"C\" __global__ here"
        ));
    }

    #[test]
    fn a_program_spoils_its_own_module_and_a_header_spoils_all() {
        let fresh_after = |path: &str| {
            let built = ["dot", "dot.sm80", "pi"].map(|name| (name.to_owned(), String::new()));
            still_fresh(built.into(), &[path.to_owned()])
                .into_keys()
                .collect::<Vec<_>>()
        };
        assert_eq!(
            fresh_after("kernels-gpu/src/dot.rs"),
            ["dot", "dot.sm80", "pi"]
        );
        assert_eq!(fresh_after("originals/dot.cu"), ["pi"]);
        assert!(fresh_after("originals/common/grid.cuh").is_empty());
        assert!(fresh_after("xtask/src/originals.rs").is_empty());
    }
}
