//! What `exec` adds to the emulator's own time: `cargo bench -p tests --bench exec [-- WORD]`, where
//! WORD is `emulator` or `check`.
//!
//! Under `exec` the program times itself, which leaves out its build. `launch` is timed whole.

use std::process::Command;
use std::time::Instant;

const RUNS: usize = 3;

/// Gives what it printed.
fn warpwise(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_warpwise-under-test"));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    let output = command.args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The least seconds and the most.
fn spread(time: impl Fn() -> f64) -> (f64, f64) {
    let mut times: [f64; RUNS] = std::array::from_fn(|_| time());
    times.sort_by(f64::total_cmp);
    (times[0], times[RUNS - 1])
}

fn main() {
    for (tool, steps) in [
        ("--device=emulator", 1_000_000_000),
        ("--check", 200_000_000),
    ] {
        let mut words = std::env::args().skip(1);
        if words.any(|word| word != "--bench" && !tool.ends_with(&word)) {
            continue;
        }
        let exec = |work: &str| {
            let arguments = format!("exec programs/overhead.cu {tool} -- {work}");
            spread(|| warpwise(&arguments).trim().parse().unwrap())
        };
        let launch = spread(|| {
            let start = Instant::now();
            warpwise(&format!(
                "launch ../ptx/c/pi.ptx pi_multi_block {tool} --grid 1024 --block 256 --arg u64={steps} --arg f64[1024] --arg u64=1024"
            ));
            start.elapsed().as_secs_f64()
        });
        let whole = exec(&format!("pi {steps}"));
        let ratio = whole.0 / launch.0;
        println!(
            "{tool}: pi takes {launch:.2?} s under launch and {whole:.2?} s under exec, {ratio:.2} times"
        );
        println!(
            "{tool}: 100,000 small launches take {:.2?} s",
            exec("launches 100000")
        );
    }
}
