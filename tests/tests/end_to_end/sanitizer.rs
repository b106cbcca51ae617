//! Every lesson under NVIDIA's `compute-sanitizer`: as a C program, and as `warpwise` runs it.

use std::path::PathBuf;
use std::process::Command;
use std::thread;

use crate::harness::{Desk, Finished, PROGRAM, repo};
use crate::kernels::{LANGUAGES, ptx};

const TOOLS: [&str; 4] = ["memcheck", "racecheck", "initcheck", "synccheck"];
const FOUND_A_MISTAKE: i32 = 9;

/// Gives each lesson's name and its options to `check`, all at once.
fn for_each_lesson(check: impl Fn(&str, &str) + Sync) {
    let listed = Desk::new().exactly("list --json").json();
    thread::scope(|scope| {
        for lesson in listed["lessons"].as_array().unwrap() {
            scope.spawn(|| {
                check(
                    lesson["name"].as_str().unwrap(),
                    &lesson["options"].to_string(),
                )
            });
        }
    });
}

fn sanitizer(tool: &str) -> Command {
    let mut command = Command::new("compute-sanitizer");
    command.args(["--tool", tool]);
    command.args(["--error-exitcode", &FOUND_A_MISTAKE.to_string()]);
    command
}

/// The sanitizer waits for every launch, and `heat` makes thousands.
fn assert_clean(lesson: &str, command: &mut Command) {
    let finished = match lesson {
        "heat" => Finished::alone(command),
        _ => Finished::of(command),
    };
    assert_eq!(finished.status, Some(0), "{command:?}: {finished:#?}");
    println!("clean: {command:?}");
}

fn assert_run_is_clean(lesson: &str, mut sanitizer: Command, arguments: &[&str]) {
    let desk = Desk::new();
    // `devices` asks for a missing device on purpose.
    sanitizer.args(["--report-api-errors", "no", PROGRAM]);
    assert_clean(lesson, sanitizer.args(arguments).current_dir(desk.path("")));
}

fn build_original(lesson: &str, flags: &[&str], desk: &Desk) -> PathBuf {
    let (source, program) = (
        repo().join(format!("originals/{lesson}.cu")),
        desk.path(lesson),
    );
    let mut nvcc = Command::new("nvcc");
    nvcc.args(["-O3", "-arch=native"]).args(flags);
    Finished::of(nvcc.arg(source).arg("-o").arg(&program)).text();
    program
}

#[test]
fn each_original_builds_alone_and_passes_its_own_check_and_the_sanitizer() {
    for_each_lesson(|lesson, _| {
        let desk = Desk::new();
        let mut program = build_original(lesson, &[], &desk);
        let report = Finished::of(&mut Command::new(&program)).text();
        assert!(report.contains(" ok\n"), "{lesson}: {report}");

        match lesson {
            "heat" => program = build_original(lesson, &["-DFRAMES=1"], &desk),
            // One block on millions of values, or hundreds of launches on a million.
            "scan" | "sort" => program = build_original(lesson, &["-DQUICK"], &desk),
            _ => {}
        }
        for tool in TOOLS {
            assert_clean(lesson, sanitizer(tool).arg(&program));
        }
    });
}

#[test]
fn the_kernels_of_both_languages_are_clean_under_the_sanitizer() {
    for_each_lesson(|lesson, options| {
        let mut arguments = vec!["run", lesson, "--device=0"];
        if options.contains("--size") {
            arguments.push("--size=1000");
        }
        if options.contains("--width") {
            // Several tiles each way, of which the last is not whole.
            arguments.extend(["--width=130", "--height=60"]);
        }
        for tool in TOOLS {
            if (lesson, tool) == ("heat", "racecheck") {
                racecheck_the_start_of_heat(&arguments);
            } else {
                assert_run_is_clean(lesson, sanitizer(tool), &arguments);
            }
        }
    });
}

/// A launch of `tuned` takes a tenth of a second under racecheck, and the launches only repeat. So
/// each variant is watched for as many as `tuned` makes in a frame.
fn racecheck_the_start_of_heat(arguments: &[&str]) {
    for variant in ["global", "texture", "tuned"] {
        for language in LANGUAGES {
            let mut command = sanitizer("racecheck");
            command.args(["--launch-count", "16"]);
            let one = ["--variant", variant, "--language", language];
            assert_run_is_clean("heat", command, &[arguments, &one].concat());
        }
    }
}

/// Or else the silence of the tests above would prove nothing.
#[test]
fn the_sanitizer_sees_the_kernels_that_warpwise_launches() {
    for language in LANGUAGES {
        let mut command = sanitizer("racecheck");
        command
            .args([PROGRAM, "launch"])
            .arg(ptx(language, "mistakes"))
            .args("neighbour_without_barrier --block 64 --arg u32[64] --device 0".split(' '));
        let finished = Finished::of(&mut command);
        assert_eq!(finished.status, Some(FOUND_A_MISTAKE), "{finished:#?}");
        assert!(finished.stdout.contains("Race reported"), "{finished:#?}");
    }
}
