use std::time::Instant;

use kernels_gpu::hello::{hello_add, hello_fill, hello_print, hello_slow};
use warpwise_harness::error::Skip;

use super::prelude::*;

pub const LESSON: Lesson = Lesson {
    name: "hello",
    summary: "first kernels, and what a launch does",
    variants: &[
        Variant::new("print", "every thread prints a line"),
        Variant::new(
            "add",
            "scalars go in by value; a result comes out through memory",
        ),
        Variant::new("fill", "every thread writes one element"),
        Variant::new("asynchronous", "a launch returns before its kernel is done"),
    ],
    knobs: &[],
    workloads: &[],
    run,
};

const THREADS: u32 = 5;
const VALUES: usize = 16;

fn run(lab: &Lab) -> Result<()> {
    lab.compare_some(&["print"], "greeting", THREADS as usize, |trial| {
        print(lab, trial)
    })?;
    for (a, b) in [(2, 7), (10, 20)] {
        lab.compare_some(&["add"], &format!("{a}+{b}"), 1, |trial| add(trial, a, b))?;
    }
    lab.compare_some(&["fill"], "ones", VALUES, fill)?;
    let rounds = lab.sized(1_000_000, 10_000);
    lab.compare_some(&["asynchronous"], "rounds", rounds as usize, |trial| {
        wait(lab, trial, rounds)
    })
}

fn print(lab: &Lab, trial: &Trial) -> Result<Verdict> {
    // This launch waits for its kernel. Otherwise the program could end before anything is printed.
    let greet = || hello_print(trial.kernels.launch(1, THREADS));

    // The text would go straight to standard output. It is caught here so that it can be checked.
    let (launched, text): (_, Option<String>) = lab.gpu.driver().capture_printing(greet)?;
    launched?;
    let text: String = text.ok_or(Skip("it printed above, where it cannot be checked".into()))?;
    lab.note(format!("{} printed:\n{}", trial.language, text.trim_end()));

    // Threads print in no promised order.
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    let expected: Vec<String> = (0..THREADS)
        .map(|me| format!("Hello from thread {me}, 100% on the device!"))
        .collect();
    Ok(
        Verdict::all_agree(&lines, &expected, |line, expected| line == expected)
            .shown_as("5 lines"),
    )
}

fn add(trial: &Trial, a: i32, b: i32) -> Result<Verdict> {
    let mut sum: DeviceBox<i32> = DeviceBox::new(&0)?;
    trial.time(|| hello_add(trial.launch(1, 1), a, b, &mut sum))?;
    Ok(Verdict::equal(sum.as_host_value()?, a + b))
}

fn fill(trial: &Trial) -> Result<Verdict> {
    let mut values: DeviceBuffer<f32> = DeviceBuffer::zeroed(VALUES)?;
    trial.time(|| hello_fill(trial.launch(1, VALUES as u32), &mut values))?;
    Ok(Verdict::all_equal(&values.as_host_vec()?, &[1.0; VALUES]).shown_as("all 16 are 1"))
}

fn wait(lab: &Lab, trial: &Trial, rounds: u32) -> Result<Verdict> {
    let mut result: DeviceBox<u32> = DeviceBox::new(&0)?;

    let start: Instant = Instant::now();
    hello_slow(trial.kernels.launch(1, 1).no_wait(), rounds, &mut result)?;
    let launched: f64 = micros_since(start);
    // A copy waits for the launches before it.
    let result: u32 = result.as_host_value()?;
    let done: f64 = micros_since(start);

    trial.record_micros(done);
    let device: &str = if lab.gpu.is_emulated() {
        "the emulator"
    } else {
        "the GPU"
    };
    let (launched, done): (String, String) = (duration(launched), duration(done));
    let times: String = format!("launched in {launched}; {device} was done after {done}");
    let expected: u32 = (0..rounds).fold(1, |state, round| state.wrapping_mul(state) ^ round);
    Ok(Verdict::equal(result, expected).shown_as(times))
}
