//! `launch`: one kernel of anyone's PTX, with its arguments from the command line.

mod comparison;
mod fault;
mod file;
mod names;
pub mod outcome;
mod results;

use std::ffi::OsStr;

use anyhow::Result;
use os_str_bytes::OsStrBytesExt;
use warpwise::internal::Watched;
use warpwise::{Gpu, Kernels, Launch, Ptx};
use warpwise_emulator::trace::{Plan, Trace};
use warpwise_emulator::{Budgets, FindingKind, Tools};
use warpwise_harness::device::explain;
use warpwise_harness::error::bad_input;
use warpwise_harness::folder::Folder;
use warpwise_harness::progress::Progress;
use warpwise_ptx::Function;
use warpwise_values::{Inputs, Memory, Value};

use crate::cli::LaunchArguments;
use crate::report::trace::{Subject, Written};
use crate::terminal::{print, print_json, warn};
use crate::{device, report};
use file::PtxFile;
use outcome::{Outcome, SHOWN_AS_TEXT};
use results::Results;

/// A launch, as far as it can be understood without a device.
struct Request<'a> {
    arguments: &'a LaunchArguments,
    file: &'a PtxFile<'a>,
    kernel: &'a Function,
    values: Vec<Value>,
    symbols: Vec<(&'a str, Value)>,
}

pub fn launch(arguments: &LaunchArguments) -> Result<bool> {
    let file = PtxFile::read(&arguments.file)?;
    let mut inputs: Inputs = Inputs::default();
    inputs.paths.push(file.path.into());
    let request = Request::new(arguments, &file, &mut inputs)?;
    let folder = Folder::new(arguments.out.as_deref(), Some(file.path))?;
    let gpu = open_device(arguments)?;

    let (mut outcome, trace): (Outcome, Option<Trace>) =
        request.run(&gpu, &mut inputs).map_err(explain)?;
    let folder: Folder = folder.keeping(inputs.paths.iter().chain(&outcome.files));
    for finding in outcome.findings.iter_mut().chain(&mut outcome.notes) {
        file.sources().name_shared_array(finding);
    }
    if let Some(profile) = &outcome.profile
        && let Some(picture) = report::accesses(&[(arguments.kernel.clone(), profile)])
    {
        outcome
            .files
            .push(folder.save_png("launch-profile.png", &picture)?);
    }
    let subject: Subject = Subject {
        title: &arguments.kernel,
        stem: "launch",
        launches: 1,
        sources: file.sources(),
    };
    let written: Option<Written> = (arguments.trace.plan())
        .map(|plan: Plan| subject.write(trace.as_ref(), &plan, &folder))
        .transpose()?;
    if arguments.json {
        outcome
            .files
            .extend(written.into_iter().flat_map(|page: Written| page.files));
        print_json(&outcome.to_json())?;
    } else {
        print(outcome.to_text(file.sources(), arguments.check))?;
        if let Some(written) = written {
            print(format!("\n{}", written.to_text().trim_end()))?;
        }
    }
    Ok(outcome.findings.is_empty() && outcome.is_as_expected())
}

fn open_device(arguments: &LaunchArguments) -> Result<Gpu> {
    let LaunchArguments { check, profile, .. } = *arguments;
    let tools = Tools { check, profile };
    let plan: Option<Plan> = arguments.trace.plan();
    let gpu: Gpu = device::open(
        &arguments.device,
        tools,
        plan.is_some(),
        Budgets::impatient(),
    )?
    .1;
    gpu.driver().trace(plan);
    Ok(gpu)
}

impl<'a> Request<'a> {
    fn new(arguments: &'a LaunchArguments, file: &'a PtxFile, inputs: &mut Inputs) -> Result<Self> {
        let kernel = file.kernel(&arguments.kernel)?;
        let mut values = Vec::new();
        for (number, text) in (1..).zip(&arguments.arg) {
            values.push(
                Value::parse(text, inputs).map_err(|why| bad_input!("argument {number}: {why}"))?,
            );
        }
        file::check_types(kernel, &values)?;

        let mut symbols = Vec::new();
        for text in &arguments.symbol {
            let (name, value): (&str, &OsStr) = (text.split_once('='))
                .and_then(|(name, value): (&OsStr, &OsStr)| Some((name.to_str()?, value)))
                .ok_or_else(|| bad_input!("--symbol takes NAME=VALUE, such as SCALE=f32=2"))?;
            if symbols.iter().any(|(earlier, _)| *earlier == name) {
                return Err(bad_input!("the symbol {name} is given twice"));
            }
            let value = Value::parse(value, inputs)
                .map_err(|why| bad_input!("the symbol {name}: {why}"))?;
            symbols.push((name, value));
        }
        Ok(Self {
            arguments,
            file,
            kernel,
            values,
            symbols,
        })
    }

    fn run(&self, gpu: &Gpu, inputs: &mut Inputs) -> Result<(Outcome, Option<Trace>)> {
        let refused = |error: warpwise::Error| bad_input!("{}: {error}", self.file.path.display());
        let modules: [&str; 1] = [&self.file.text];
        // SAFETY: no launcher is called on it.
        let kernels: Kernels = gpu.load(unsafe { Ptx::new(&modules) }).map_err(refused)?;
        kernels.function(&self.kernel.name).map_err(refused)?;

        let symbol_values = self.symbols.iter().map(|(_, value)| value);
        let mut memory = Memory::with_room_for(
            gpu,
            self.file.is_rust(),
            self.values.iter().chain(symbol_values),
        )?;
        let names: Vec<String> = (kernels.parameter_names(&self.kernel.name))
            .filter(|names: &Vec<String>| names.len() == self.values.len())
            .unwrap_or_else(|| self.file.parameter_names(self.kernel, self.values.len()));
        let mut parameters = Vec::new();
        for (name, value) in names.iter().zip(&self.values) {
            parameters.push(memory.place(name, value)?);
        }
        for (name, value) in &self.symbols {
            memory.set_symbol(
                kernels.module_of(&self.kernel.name)?,
                self.file.variable(name)?,
                name,
                value,
            )?;
        }
        let results: Results = Results::plan(&self.arguments.results, &memory, inputs)?;
        for note in &inputs.notes {
            warn(format!("note: {note}"));
        }

        let (mut outcome, mut trace, has_finished) = self.watch(gpu, &kernels, &parameters)?;
        if let Some(trace) = &mut trace {
            memory.mark_halves(trace);
        }
        if has_finished {
            let most = if self.arguments.json || !results.is_empty() {
                usize::MAX
            } else {
                SHOWN_AS_TEXT
            };
            (outcome.buffers, outcome.symbols) = memory.read_back(most)?;
            outcome.note_unwritten();
            results.finish(&mut outcome)?;
        }
        Ok((outcome, trace))
    }

    /// Launches the kernel and waits. Also tells whether it ran to its end.
    fn watch(
        &self,
        gpu: &Gpu,
        kernels: &Kernels,
        parameters: &[Vec<u8>],
    ) -> Result<(Outcome, Option<Trace>, bool)> {
        let LaunchArguments {
            grid,
            block,
            shared,
            ..
        } = *self.arguments;
        let launch: Launch = kernels.launch(grid.0, block.0).shared_bytes(shared);
        let name: &str = &self.kernel.name;
        let progress: Progress = Progress::watching(gpu);
        progress.start(name);
        // SAFETY: the kernel is given no memory of the host's, and its buffers outlive the wait.
        let watched: warpwise::Result<Watched> = unsafe { gpu.watch(launch, name, parameters) };
        let Watched {
            printed,
            fault,
            mut seen,
        } = watched.map_err(|error| match error {
            warpwise::Error::Refused(why) => bad_input!("{why}"),
            error => bad_input!("cannot launch {name}: {error}"),
        })?;
        match (fault, seen.findings.last()) {
            (Some(_), Some(last)) if last.kind == FindingKind::InvalidLaunch => {
                return Err(bad_input!("cannot launch {name}: {last}"));
            }
            (Some(code), None) => seen.findings.push(fault::on_a_gpu(code)),
            _ => {}
        }
        let outcome = Outcome {
            device: gpu.name().to_owned(),
            printed,
            findings: seen.findings,
            notes: seen.notes,
            profile: seen.profile,
            ..Outcome::default()
        };
        Ok((outcome, seen.trace, fault.is_none()))
    }
}
