//! The host's mistakes, each at its line, and the ways in which a program can end.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::{Desk, Ran, WARPWISE, program};

/// A kind, a label's place among the host's, and the line that it must name.
type Mark<'a> = (&'a str, usize, usize);

/// Runs each case of a program, which starts at a line that `case_in` knows. What is reported
/// must be just what the case's comments say.
fn assert_cases(
    desk: &Desk,
    built: &Path,
    source: &str,
    case_in: fn(&str) -> Option<&str>,
) -> usize {
    let mut cases: Vec<(&str, Vec<Mark>)> = Vec::new();
    for (number, line) in (1..).zip(source.lines()) {
        cases.extend(case_in(line).map(|name| (name, Vec::new())));
        let comment = line.split_once("; ").and(line.rsplit_once(" // "));
        if let Some((kind, place)) = comment.and_then(|(_, mark)| mark.split_once(' ')) {
            cases
                .last_mut()
                .unwrap()
                .1
                .push((kind, place.parse().unwrap(), number));
        }
    }
    for (case, marks) in &cases {
        let ran = desk.exec(built, &format!("--check -- {case}"));
        let (findings, notes) = (ran.kinds("findings"), ran.kinds("notes"));
        let Some(&(kind, ..)) = marks.first() else {
            assert_eq!(
                (ran.status, findings.len() + notes.len()),
                (0, 0),
                "{case}: {}",
                ran.stderr
            );
            continue;
        };
        let found = match notes.iter().position(|note| *note == kind) {
            Some(position) => {
                assert_eq!(
                    (ran.status, &findings[..]),
                    (0, &[][..]),
                    "{case}: {}",
                    ran.stderr
                );
                &ran.report["notes"][position]
            }
            None => {
                assert_eq!(
                    (ran.status, &findings[..]),
                    (1, &[kind][..]),
                    "{case}: {}",
                    ran.stderr
                );
                &ran.report["findings"][0]
            }
        };
        for &(_, place, line) in marks {
            assert_eq!(
                found["host"][place - 1]["line"],
                line,
                "{case}: {}",
                ran.stderr
            );
            let code = source.lines().nth(line - 1).unwrap().trim();
            assert!(ran.stderr.contains(&code[..20]), "{case}: {}", ran.stderr);
        }
    }
    cases.len()
}

#[test]
#[ignore = "compiles with nvcc"]
fn in_c() {
    let (desk, source) = (
        Desk::new(),
        fs::read_to_string(program("mistakes.cu")).unwrap(),
    );
    let built = desk.build(&program("mistakes.cu"));
    let (cases, _) = source.split_once("// Those below").unwrap();
    assert_eq!(
        assert_cases(&desk, &built, cases, |line| line
            .strip_prefix("void ")?
            .strip_suffix("() {")),
        30
    );

    // With no checking, a forgotten wait gives the old values, and is no finding.
    for case in ["managed_read_early", "wait_for_the_wrong_stream"] {
        let ran = desk.exec(&built, &format!("-- {case}"));
        assert_eq!((ran.status, &*ran.stdout), (0, "0\n"));
    }

    let assert_reported = |ran: Ran, signal: &[u64]| {
        assert_eq!(
            (ran.status, ran.kinds("findings")),
            (1, vec!["invalid-launch"]),
            "{ran:#?}"
        );
        assert!(
            signal.contains(&(ran.report["status"].as_u64().unwrap() - 128)),
            "{ran:#?}"
        );
        assert!(ran.kinds("notes").contains(&"crash"));
    };
    assert_reported(desk.exec(&built, "--check -- null_pointer"), &[11]);
    assert_reported(desk.exec(&built, "--check -- ruined_heap"), &[6, 11]);
    assert_eq!(desk.exec(&built, "-- null_pointer").status, 128 + 11);

    // This program ignores the signal, too.
    let mut command = desk.command(&built, "--check -- endless");
    let mut running = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let process = BufReader::new(running.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let interrupt = format!("kill -INT {}", running.id());
    assert!(
        Command::new("sh")
            .args(["-c", &interrupt])
            .status()
            .unwrap()
            .success()
    );
    assert_reported(desk.finish(running.wait_with_output().unwrap()), &[2]);
    assert!(!Path::new("/proc").join(process).exists());
}

#[test]
#[ignore = "builds cust and cudarc"]
fn in_rust() {
    let target = Path::new(WARPWISE)
        .ancestors()
        .nth(2)
        .unwrap()
        .join("programs");
    // `cust` links to a toolkit's stub of the driver, for which our library will do.
    let stubs = target.join("toolkit/lib64");
    fs::create_dir_all(&stubs).unwrap();
    let desk = Desk::new();
    let copy = r#"cp "${LD_LIBRARY_PATH%%:*}/libcuda.so" "$0""#;
    assert!(
        desk.command("sh", "-- -c")
            .arg(copy)
            .arg(&stubs)
            .output()
            .unwrap()
            .status
            .success()
    );
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .args(["build", "--quiet", "--locked", "--target-dir"])
        .arg(&target);
    cargo
        .current_dir(program("rust"))
        .env("CUDA_LIBRARY_PATH", target.join("toolkit"));
    assert!(cargo.status().unwrap().success());

    for (name, cases) in [("on-cust", 13), ("on-cudarc", 2)] {
        let source = fs::read_to_string(program(&format!("rust/src/bin/{name}.rs"))).unwrap();
        let built = target.join("debug").join(name);
        let count = assert_cases(&desk, &built, &source, |line| {
            line.trim().strip_prefix('"')?.strip_suffix("\" => {")
        });
        assert_eq!(count, cases);
    }
}

#[test]
fn a_program_on_our_library_runs_under_the_tools() {
    let ran = Desk::new().exec(env!("CARGO_BIN_EXE_example-dot"), "--check --profile");
    assert_eq!(
        (ran.status, ran.kinds("findings"), ran.kinds("notes")),
        (0, vec![], vec![]),
        "{ran:#?}"
    );
    assert!(
        ran.report["counters"]["warp_instructions"]
            .as_u64()
            .unwrap()
            > 0
    );
    assert!(
        ran.stderr
            .ends_with("Checked on the emulator: no mistakes.\n")
    );
}
