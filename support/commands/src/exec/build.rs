//! Building a program with nvcc.

use std::fs::{self, DirEntry, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result};
use warpwise_harness::error::bad_input;
use warpwise_nvidia::fetched::{Tools, VERSION};
use warpwise_nvidia::toolkit::{self, Program};
use warpwise_stand_in::{Ending, Stage};

use super::lacking;
use crate::cli::ExecArguments;

/// The oldest that nvcc 13 builds for, and what the emulated device says it is.
const ARCHITECTURE: &str = "75";

pub struct Build {
    nvcc: Command,
    version: u32,
    name: PathBuf,
    is_emulated: bool,
}

pub enum Built {
    /// With its toolkit's version: 12,000 for 12.0.
    Program(PathBuf, u32),
    Interrupted(i32),
}

impl Build {
    pub fn new(arguments: &ExecArguments, is_emulated: bool) -> Result<Self> {
        if let Some(missing) = arguments
            .files
            .iter()
            .find(|file: &&PathBuf| !file.is_file())
        {
            return Err(bad_input!(
                "there is no file {}; a program's own arguments follow --",
                missing.display()
            ));
        }
        let (flags, architecture): (Vec<&str>, Option<&str>) =
            sort_flags(&arguments.nvcc, is_emulated)?;
        let usable = |one: &Program| matches!(one.numbers()[..], [12 | 13, ..]);
        let (program, is_installed): (Program, bool) = match toolkit::installed("nvcc").find(usable)
        {
            Some(program) => (program, true),
            None => (fetch()?, false),
        };
        let mut nvcc: Command = match program.release == VERSION {
            true => tools()?
                .nvcc(&program.path)
                .map_err(|why: anyhow::Error| bad_input!("{why:#}"))?,
            false => Command::new(&program.path),
        };
        match (is_emulated, architecture) {
            (true, _) => {
                let ptx: String = format!("compute_{}", architecture.unwrap_or(ARCHITECTURE));
                nvcc.args([
                    "-arch",
                    &ptx,
                    "-code",
                    &ptx,
                    "--no-compress",
                    "-lineinfo",
                    "-g",
                ]);
                // The second keeps a caller on the stack when its last act is a call.
                nvcc.args([
                    "-cudart=none",
                    "--no-device-link",
                    "-Xcompiler=-fno-optimize-sibling-calls",
                ])
            }
            (false, Some(_)) => &mut nvcc,
            (false, None) if is_installed => nvcc.arg("-arch=native"),
            // It may not know the GPU, whose driver then compiles the PTX.
            (false, None) => nvcc.arg(format!("-arch=sm_{ARCHITECTURE}")),
        };
        if !has_curand(&program.path) && arguments.files.iter().any(|file: &PathBuf| uses_curand(file)) {
            let missing = |why: anyhow::Error| bad_input!("cuRAND's headers are missing: {why:#}");
            nvcc.arg("-isystem").arg(tools()?.fetch_curand().map_err(missing)?);
        }
        // What the linker says is read for names.
        nvcc.args(&arguments.files).args(flags).env("LANGUAGE", "C");
        let numbers: Vec<u32> = program.numbers();
        Ok(Self {
            nvcc,
            version: 1000 * numbers[0] + 10 * numbers.get(1).unwrap_or(&0),
            name: arguments.files[0].file_stem().unwrap_or_default().into(),
            is_emulated,
        })
    }

    pub fn run(mut self, stage: &Stage) -> Result<Built> {
        let (folder, log): (PathBuf, PathBuf) =
            (stage.folder().join("bin"), stage.folder().join("log"));
        fs::create_dir(&folder)?;
        // nvcc hands its paths to a shell, so the program gets its own name afterwards.
        let (draft, program): (PathBuf, PathBuf) =
            (stage.folder().join("program"), folder.join(&self.name));
        self.nvcc.arg("-o").arg(&draft);
        if self.is_emulated {
            self.nvcc
                .arg("-L")
                .arg(stage.library().with_file_name(""))
                .arg("-lcuda");
        }
        let file: File = File::create(&log)?;
        (self.nvcc.stdin(Stdio::null()).stdout(file.try_clone()?)).stderr(file);
        let is_built: bool = match stage.build(&mut self.nvcc).context("cannot run nvcc")? {
            Ending::Ended(status) => status.success() && draft.exists(),
            Ending::Interrupted(signal) => return Ok(Built::Interrupted(signal)),
        };
        let said: String = String::from_utf8_lossy(&fs::read(&log)?).into();
        _ = io::Write::write_all(&mut io::stderr(), said.as_bytes());
        if is_built {
            fs::rename(draft, &program)?;
            return Ok(Built::Program(program, self.version));
        }
        Err(match lacking::in_log(&said).filter(|_| self.is_emulated) {
            Some(what) => lacking::refusal(&what),
            None => bad_input!("the program does not build"),
        })
    }
}

/// Whether this source, or a header beside it, names one of cuRAND's.
fn uses_curand(source: &Path) -> bool {
    let beside = fs::read_dir(Path::new(".").join(source).with_file_name("")).into_iter().flatten();
    let headers = (beside.flatten().map(|entry: DirEntry| entry.path())).filter(|path: &PathBuf| {
        path.is_file() && ["h", "cuh", "hpp"].iter().any(|end: &&str| path.extension() == Some(end.as_ref()))
    });
    let mut texts = headers.chain([source.to_owned()]).flat_map(fs::read);
    texts.any(|text: Vec<u8>| String::from_utf8_lossy(&text).contains("curand"))
}

fn has_curand(nvcc: &Path) -> bool {
    let nvcc: PathBuf = nvcc.canonicalize().unwrap_or_default();
    let has = |folder: &&str| nvcc.with_file_name(folder).join("curand_kernel.h").exists();
    ["../include", "../targets/x86_64-linux/include", "/usr/include"].iter().any(has)
}

/// The flags that go on to nvcc, and the number of an architecture among them. For the emulator
/// that is built as PTX alone.
fn sort_flags(flags: &[String], is_emulated: bool) -> Result<(Vec<&str>, Option<&str>)> {
    let (mut kept, mut architecture): (Vec<&str>, Option<&str>) = (Vec::new(), None);
    let mut flags = flags.iter().map(String::as_str).peekable();
    while let Some(flag) = flags.next() {
        let (name, joined): (&str, Option<&str>) = flag
            .split_once('=')
            .map_or((flag, None), |(name, value): (&str, &str)| {
                (name, Some(value))
            });
        let value: &str = joined.or(flags.peek().copied()).unwrap_or_default();
        let is_for_gpus: bool = match name {
            "-o" | "--output-file" => {
                return Err(bad_input!("exec keeps no program, so it takes no {name}"));
            }
            "-arch" | "-code" | "-gencode" | "--gpu-architecture" | "--gpu-code"
            | "--generate-code" => {
                let digits = value.split(|c: char| !c.is_ascii_digit());
                // What is built for an older GPU builds for ours too.
                let mut newer = digits
                    .filter(|number: &&str| number.parse().is_ok_and(|number: u32| number > 75));
                architecture = newer.next().or(architecture).or(Some(ARCHITECTURE));
                true
            }
            "-rdc" | "--relocatable-device-code" if is_emulated && value != "false" => {
                return Err(lacking::refusal(
                    "device code that is linked across files (-rdc)",
                ));
            }
            _ => false,
        };
        let library: Option<&str> = flag.strip_prefix("-l").filter(|_| is_emulated);
        match library {
            // Ours stands in for the one, and device functions need none of the other.
            Some("cuda" | "cudart" | "cudart_static" | "curand") => {}
            Some(library) if let Some(what) = lacking::library(library) => {
                return Err(lacking::refusal(what));
            }
            _ if is_for_gpus && is_emulated => _ = flags.next_if(|_| joined.is_none()),
            _ => kept.push(flag),
        }
    }
    Ok((kept, architecture))
}

fn fetch() -> Result<Program> {
    let path: PathBuf = (tools()?.fetch("nvcc"))
        .map_err(|why: anyhow::Error| bad_input!("there is no nvcc 12 or 13 in CUDA_PATH or PATH: {why:#}"))?;
    let release: String = VERSION.to_owned();
    Ok(Program { path, release })
}

/// Those of the checkout, if this program is in its `target/`, and else the user's cache.
fn tools() -> Result<Tools> {
    let program: PathBuf = env::current_exe()?;
    let target: Option<&Path> = program.ancestors().nth(2);
    let cache = || {
        let named: Option<PathBuf> = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        named
            .filter(|cache: &PathBuf| cache.is_absolute())
            .or(env::home_dir().map(|home: PathBuf| home.join(".cache")))
    };
    match target.filter(|target: &&Path| target.join("CACHEDIR.TAG").exists()) {
        Some(target) => Ok(Tools(target.join("tools"))),
        None => Ok(Tools(
            cache()
                .context("there is no home folder to fetch nvcc to")?
                .join("warpwise"),
        )),
    }
}
