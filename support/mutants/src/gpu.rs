//! Mutants on a GPU, plainly and under `compute-sanitizer`. A fault ruins a process, so they run in
//! workers. One is slow to start, so it takes a batch.

use std::collections::BTreeMap;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::Path;
use std::process::{self, Child, Command, Output};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result, anyhow};
use warpwise::Gpu;
use warpwise_emulator::Budgets;
use warpwise_nvidia::DeviceChoice;

use crate::mutant::{self, Mutant, UNCHANGED};
use crate::on_all_cores;
use crate::operators::{self, Operator};
use crate::record::{FOUND, LATE, Record, Row, TOOLS, operator_of};
use crate::subject::{Run, Subject, Way};

const SANITIZER: &str = "compute-sanitizer";
const OPTIONS: &str =
    "--print-limit 0 --show-backtrace no --report-api-errors no --destroy-on-device-error kernel";
/// What it prints even if all is well, or if the worker has given up on a hang.
const NO_REPORTS: [&str; 4] = [
    "COMPUTE-SANITIZER",
    "SUMMARY",
    "didn't terminate successfully",
    "Target application returned an error",
];
const ANSWER: &str = "result: ";
const PATIENCE: Duration = Duration::from_secs(10);
const BATCH: usize = 32;

/// The worker. It answers for each mutant in turn, as far as the first fault or hang.
pub fn work(subjects: &[Subject], names: &[String]) -> Result<()> {
    let (progress, news): (Sender<()>, Receiver<()>) = mpsc::channel();
    thread::spawn(move || {
        // This keeps the context alive from one mutant to the next.
        let _gpu: Option<Gpu> = Gpu::choose(DeviceChoice::Gpu(0), Budgets::default()).ok();
        loop {
            match news.recv_timeout(PATIENCE) {
                Ok(()) => {}
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    eprintln!("{ANSWER}hang");
                    process::abort()
                }
            }
        }
    });
    for name in names {
        let mutant: Mutant = mutant::named(subjects, name)?;
        let run: Run = mutant
            .subject
            .run(&tagged(&mutant.ptx(), &tag(name)), Way::Gpu)?;
        // Standard output is sometimes caught, for what kernels print.
        eprintln!("{ANSWER}{}", run.result());
        progress.send(())?;
        if run.has_faulted {
            break;
        }
    }
    // The other thread must not close the GPU while the process ends.
    std::mem::forget(progress);
    Ok(())
}

/// Fills in what the record lacks, and saves it after each batch.
pub fn measure(mut record: Record, file: &Path, solutions: &Path) -> Result<Record> {
    let gpu: String = Gpu::choose(DeviceChoice::Gpu(0), Budgets::default())?
        .name()
        .into();
    let output: Output = (Command::new(SANITIZER).arg("--version").output())
        .with_context(|| format!("cannot run {SANITIZER}"))?;
    let version: String = String::from_utf8(output.stdout)?;
    let version: &str = version.rsplit("Version ").next().unwrap_or_default();
    let version: &str = version.split_whitespace().next().unwrap_or_default();
    record.machine = format!("{gpu}, {SANITIZER} {version}");
    let workers: Workers = Workers {
        record: Mutex::new(record),
        file,
        solutions,
    };

    let plain = |_: &str, row: &Row| (!row.is_really_wrong() && row.gpu.is_empty()).then_some(None);
    workers.try_all(plain)?;
    let next_tool = |name: &str, row: &Row| {
        let is_wanted: bool = row.is_really_wrong() || operator_of(name) == UNCHANGED;
        let is_new = |tool: &&str| !row.sanitizer.contains(tool);
        let tool: &str = tools_for(name).into_iter().find(is_new)?;
        (is_wanted && !row.is_reported()).then_some(Some(tool))
    };
    for _ in TOOLS {
        workers.try_all(next_tool)?;
    }
    Ok(workers.record.into_inner()?)
}

fn tools_for(mutant: &str) -> [&'static str; 4] {
    let is_its = |one: &&Operator| one.name == operator_of(mutant);
    let likely: Option<&str> = operators::ALL
        .iter()
        .find(is_its)
        .map(|one| one.likely_tool);
    let mut tools: [&str; 4] = TOOLS;
    tools.sort_by_key(|&tool: &&str| Some(tool) != likely);
    tools
}

/// None for a plain run.
type Tool = Option<&'static str>;

struct Answer {
    result: String,
    has_report: bool,
}

impl Answer {
    fn put(self, tool: Tool, row: &mut Row) {
        let Some(tool) = tool else {
            row.gpu = self.result;
            return;
        };
        let outcome: &str = match self.result.as_str() {
            _ if self.has_report => FOUND,
            "hang" | "error" => LATE,
            _ => "clean",
        };
        row.sanitizer = format!("{} {tool}:{outcome}", row.sanitizer).trim().into();
    }
}

struct Workers<'a> {
    record: Mutex<Record>,
    file: &'a Path,
    solutions: &'a Path,
}

impl Workers<'_> {
    /// Tries each mutant for which `choose` gives a way.
    fn try_all(&self, choose: impl Fn(&str, &Row) -> Option<Tool>) -> Result<()> {
        let record = || self.record.lock().map_err(|_| anyhow!("a thread panicked"));
        let mut batches: Vec<(Tool, Vec<String>)> = Vec::new();
        let mut chosen: Vec<(Tool, String)> = (record()?.rows.iter())
            .filter_map(|(name, row)| Some((choose(name, row)?, name.clone())))
            .collect();
        // This shuffles them, so that no batch is all of one slow lesson.
        chosen.sort_by_key(|(_, name)| tag(name));
        for (tool, name) in chosen {
            match batches.iter_mut().rfind(|(its, _)| *its == tool) {
                Some((_, names)) if names.len() < BATCH => names.push(name),
                _ => batches.push((tool, vec![name])),
            }
        }
        eprintln!("{} batches on the GPU", batches.len());
        on_all_cores(&batches, |(tool, names): &(Tool, Vec<String>)| {
            let answers: Vec<Answer> = self.ask(*tool, names)?;
            let mut record = record()?;
            for (name, answer) in names.iter().zip(answers) {
                answer.put(*tool, record.rows.entry(name.clone()).or_default());
            }
            record.write(self.file)
        })
    }

    fn ask(&self, tool: Tool, names: &[String]) -> Result<Vec<Answer>> {
        let mut answers: Vec<Answer> = Vec::new();
        while answers.len() < names.len() {
            let rest: &[String] = &names[answers.len()..];
            answers.extend(answers_in(&self.output(tool, rest)?, tool, rest));
        }
        Ok(answers)
    }

    /// Both of a worker's streams, in the order in which they were written.
    fn output(&self, tool: Tool, names: &[String]) -> Result<String> {
        let mut command: Command = Command::new(env::current_exe()?);
        if let Some(tool) = tool {
            command = Command::new(SANITIZER);
            command.args(["--tool", tool]).args(OPTIONS.split(' '));
            command.arg(env::current_exe()?);
        }
        let (mut reader, writer): (PipeReader, PipeWriter) = io::pipe()?;
        command.arg("--solutions").arg(self.solutions).arg("work");
        command
            .args(names)
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let mut worker: Child = command.spawn()?;
        drop(command);
        let mut bytes: Vec<u8> = Vec::new();
        reader.read_to_end(&mut bytes)?;
        worker.wait()?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }
}

/// At least one. A report is about the mutant whose tag it has, or else the one that was running.
fn answers_in(output: &str, tool: Tool, names: &[String]) -> Vec<Answer> {
    let tags: Vec<String> = names.iter().map(|name: &String| tag(name)).collect();
    let mut results: Vec<&str> = Vec::new();
    let mut reports: BTreeMap<usize, &str> = BTreeMap::new();
    // The sanitizer starts each line with these signs, and ends a report with a line of no more.
    for text in output
        .split("=========\n")
        .flat_map(|text: &str| text.split("========= \n"))
    {
        let tagged: Option<usize> = tags.iter().position(|tag: &String| text.contains(tag));
        for line in text.lines() {
            if let Some((_, result)) = line.split_once(ANSWER) {
                results.push(result);
            } else if let Some(report) = line.strip_prefix("========= ")
                && report.starts_with(char::is_alphabetic)
                && !NO_REPORTS.iter().any(|usual: &&str| report.contains(usual))
            {
                reports
                    .entry(tagged.unwrap_or(results.len()))
                    .or_insert(report);
            }
        }
    }
    if results.is_empty() {
        eprintln!("error: {} gave no answer: {output}", names[0]);
        results.push("error");
    }
    let answer = |(place, (name, result)): (usize, (&String, &str))| {
        let report: Option<&str> = reports.get(&place).copied();
        let (way, words): (&str, &str) = (tool.unwrap_or("plain"), report.unwrap_or_default());
        eprintln!("{name} {way}: {result} {words}");
        Answer {
            result: result.into(),
            has_report: report.is_some(),
        }
    };
    names.iter().zip(results).enumerate().map(answer).collect()
}

fn tag(mutant: &str) -> String {
    format!("mutant-{:08x}", crc32fast::hash(mutant.as_bytes()))
}

/// Its source files take the tag for a name, which the sanitizer then shows in its reports.
fn tagged(ptx: &str, tag: &str) -> String {
    let line = |line: &str| match line.split_whitespace().collect::<Vec<&str>>()[..] {
        [".file", number, ..] => format!(".file {number} \"{tag}-{number}\"\n"),
        _ => format!("{line}\n"),
    };
    ptx.lines().map(line).collect()
}
