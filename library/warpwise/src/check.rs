//! Testing kernels for races, with no GPU.

use std::borrow::Cow;
use std::error::Error;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use warpwise_driver::Observations;
use warpwise_emulator::{Budgets, Counters, Finding, Location, Tools};
use warpwise_findings::Place;
use warpwise_nvidia::DeviceChoice;

use crate::gpu::Gpu;

/// Runs `test` on the emulator, with the checker watching all that it launches. Gives what those
/// launches cost.
///
/// Inside it, [`Gpu::open`] gives the same emulator. Each test has its own, so tests can run in
/// parallel.
///
/// # Panics
/// If the checker finds a race or another mistake, which is then shown on the kernel's source. Also
/// if `test` fails, or if this thread has a real GPU open.
///
/// ```
/// use cust::memory::DeviceBuffer;
/// use kernels_gpu::host_memory::triple;
///
/// let counters = warpwise::check(|gpu| {
///     let kernels = gpu.load(warpwise::include_ptx!("../../../ptx/rust/host-memory.ptx"))?;
///     let input = DeviceBuffer::from_slice(&[5; 64])?;
///     let mut output = DeviceBuffer::zeroed(64)?;
///     triple(kernels.launch(2, 32), &input, &mut output)?;
///     assert_eq!(output.as_host_vec()?, [15; 64]);
///     Ok(())
/// });
/// assert_eq!(counters.global_load_sectors, counters.fewest_load_sectors);
/// ```
#[track_caller]
pub fn check(test: impl FnOnce(&Gpu) -> Result<(), Box<dyn Error>>) -> Counters {
    let gpu: Gpu = emulator();
    let (check, profile): (bool, bool) = (true, true);
    let before: Tools = gpu.driver().use_tools(Tools { check, profile });
    // A failed assertion is often a race's doing, and then the finding says more.
    let outcome: thread::Result<Result<(), Box<dyn Error>>> =
        panic::catch_unwind(AssertUnwindSafe(|| test(&gpu)));
    let waited: crate::error::Result<()> = gpu.default_stream().synchronize().map_err(Into::into);
    let Observations {
        findings,
        notes,
        profile,
        ..
    } = gpu.driver().take_observations();
    gpu.driver().use_tools(before);

    for note in notes {
        eprintln!("{}\n", render(note));
    }
    if !findings.is_empty() {
        let rendered: Vec<String> = findings.into_iter().map(render).collect();
        panic!("the checker found a mistake\n\n{}\n", rendered.join("\n\n"));
    }
    match (outcome, waited) {
        (Err(panicked), _) => panic::resume_unwind(panicked),
        (Ok(Err(error)), _) => panic!("{error}"),
        (_, Err(error)) => panic!("{error}"),
        _ => profile.unwrap_or_default().totals,
    }
}

#[track_caller]
fn emulator() -> Gpu {
    // With one worker, blocks that wait for each other count the same each time.
    let budgets: Budgets = Budgets {
        workers: 1,
        ..Budgets::impatient()
    };
    match Gpu::current().filter(Gpu::is_emulated) {
        Some(open) => open,
        None => match Gpu::choose(DeviceChoice::Emulator, budgets) {
            Ok(opened) => opened,
            Err(why) => panic!("checking needs the emulator, but {why}"),
        },
    }
}

fn render(mut finding: Finding) -> String {
    warpwise_findings::name_shared_array(&mut finding, place);
    warpwise_findings::render(&finding, place, false)
}

fn place(location: &Location) -> Place<'static> {
    match &location.source {
        Some(source) => Place {
            file: source.file.to_string(),
            line: source.line as usize,
            text: read(&source.file).map(Cow::Owned),
        },
        None => Place {
            file: "PTX".to_owned(),
            line: location.ptx_line as usize,
            text: None,
        },
    }
}

/// The PTX names a file from the project's root, and cargo runs a test in its package's folder.
fn read(file: &str) -> Option<String> {
    let here: PathBuf = env::current_dir().ok()?;
    let mut candidates = here.ancestors().map(|folder: &Path| folder.join(file));
    fs::read_to_string(candidates.find(|path: &PathBuf| path.is_file())?).ok()
}
