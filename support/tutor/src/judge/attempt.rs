//! One launch of a case, and what came of it.

use anyhow::{Context, Error, Result};
use warpwise::internal::Watched;
use warpwise::{Gpu, Kernels};
use warpwise_values::{Contents, Element, Memory, Mismatch, Tolerance};

use crate::set::{Argument, Case, Exercise, Language, Launch, Role};
use crate::verdict::Status;
use warpwise_emulator::FindingKind;

pub struct Attempt {
    pub watched: Watched,
    /// Each buffer afterwards. There are none after a fault.
    pub buffers: Vec<Contents>,
}

/// Why a launch never started.
pub type Refusal = (Status, String);

impl Attempt {
    pub(super) fn make(
        gpu: &Gpu,
        kernels: &Kernels,
        kernel: &str,
        language: Language,
        launch: &Launch,
    ) -> Result<Result<Self, Refusal>> {
        let values = launch.arguments.iter().map(|one: &Argument| &one.value);
        let mut memory: Memory = Memory::with_room_for(gpu, language == Language::Rust, values)?;
        let mut arguments: Vec<Vec<u8>> = Vec::new();
        for argument in &launch.arguments {
            arguments.push(memory.place(&argument.parameter.name, &argument.value)?);
            if let Some(array) = argument.array().filter(|_| argument.parameter.slice) {
                arguments.push((array.len as u64).to_le_bytes().into());
            }
        }
        for (name, value) in &launch.symbols {
            if let Err(why) = memory.set_symbol(kernels.module_of(kernel)?, name, name, value) {
                let why: String = format!("the judge cannot set the variable `{name}`: {why}");
                return Ok(Err((Status::WrongSignature, why)));
            }
        }
        let [grid, block]: [(u32, u32, u32); 2] = [launch.grid, launch.block].map(Into::into);
        let shaped: warpwise::Launch = kernels
            .launch(grid, block)
            .shared_bytes(launch.shared_bytes);
        // SAFETY: the kernel is given no memory of the host's.
        let watched: Watched = match unsafe { gpu.watch(shaped, kernel, &arguments) } {
            // A safe kernel's types and options can ask for a launch that the case is not.
            Err(warpwise::Error::Refused(why)) => {
                let help: &str = "the judge chooses the launch, so the kernel must accept this one";
                return Ok(Err((
                    Status::Finding(FindingKind::InvalidLaunch),
                    format!("{why}\nhelp: {help}"),
                )));
            }
            other => other?,
        };
        let buffers: Vec<Contents> = match watched.fault {
            None => memory.read_back(usize::MAX)?.0,
            Some(_) => Vec::new(),
        };
        Ok(Ok(Self { watched, buffers }))
    }

    pub fn buffer(&self, name: &str) -> Option<&Contents> {
        self.buffers.iter().find(|one: &&Contents| one.name == name)
    }

    /// The first buffer that is not as it should be.
    pub fn first_wrong(&self, exercise: &Exercise, case: &Case) -> Result<Option<Mismatch>> {
        for (launch, argument) in arguments(case) {
            let found: Option<&Contents> = self.buffer(&argument.parameter.name);
            let Some((found, expected)) = found.zip(exercise.expected(case, argument)?) else {
                continue;
            };
            let wrong: Option<Mismatch> = match argument.parameter.role {
                Role::Input => found.compare(&expected, Tolerance::default()),
                Role::Unordered if found.unwritten.is_empty() => {
                    let in_order: Contents = Contents {
                        name: format!("sorted({})", found.name),
                        bytes: sorted(found.element, &found.bytes),
                        shape: vec![found.len],
                        unwritten: Vec::new(),
                        ..*found
                    };
                    in_order.compare(&sorted(found.element, &expected), launch.tolerance)
                }
                _ => found.compare(&expected, launch.tolerance),
            };
            if wrong.is_some() {
                return Ok(wrong);
            }
        }
        Ok(None)
    }
}

fn arguments(case: &Case) -> impl Iterator<Item = (&Launch, &Argument)> {
    let launches = case.launch().into_iter();
    launches.flat_map(|launch: &Launch| {
        launch
            .arguments
            .iter()
            .map(move |one: &Argument| (launch, one))
    })
}

fn sorted(element: &Element, bytes: &[u8]) -> Vec<u8> {
    let mut elements: Vec<&[u8]> = bytes.chunks(element.bytes).collect();
    let real: fn(&[u8]) -> f64 = element.to_real;
    elements.sort_by(|a: &&[u8], b: &&[u8]| real(a).total_cmp(&real(b)).then(a.cmp(b)));
    elements.concat()
}

/// For measuring the checker: every case, on any device, as far as the first fault. With each
/// comes whether its result is wrong.
pub fn attempt_all(
    gpu: &Gpu,
    kernels: &Kernels,
    exercise: &Exercise,
) -> Result<Vec<(Watched, bool)>> {
    let mut attempts: Vec<(Watched, bool)> = Vec::new();
    for case in &exercise.cases {
        let launch: &Launch = case.launch().context("a program has no kernel")?;
        let attempt: Attempt =
            Attempt::make(gpu, kernels, &exercise.kernel(), Language::Rust, launch)?
                .map_err(|(_, why): Refusal| Error::msg(why))?;
        let is_wrong: bool = attempt.first_wrong(exercise, case)?.is_some();
        let has_faulted: bool = attempt.watched.fault.is_some();
        attempts.push((attempt.watched, is_wrong));
        if has_faulted {
            break;
        }
    }
    Ok(attempts)
}
