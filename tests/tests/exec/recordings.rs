//! Right programs must print what they printed on a GPU, and be found clean.

use std::fs;
use std::path::Path;

use crate::{Desk, for_each_source, program, repo};

fn assert_as_recorded(source: &Path) {
    assert_as_recorded_with(source, "");
}

fn assert_as_recorded_with(source: &Path, flags: &str) {
    let ran = Desk::new().exec(source, &format!("--check {flags}"));
    let recorded = fs::read_to_string(source.with_extension("out")).unwrap();
    assert_eq!(
        (ran.status, ran.stdout),
        (0, recorded),
        "{source:?}: {}",
        ran.stderr
    );
}

#[test]
#[ignore = "compiles with nvcc"]
fn students_programs_print_what_they_did_on_a_gpu() {
    assert_eq!(
        for_each_source(&program("students"), assert_as_recorded),
        20
    );
}

#[test]
#[ignore = "compiles with nvcc"]
fn cub_thrust_and_curand_print_what_they_did_on_a_gpu() {
    assert_as_recorded(&program("libraries.cu"));
}

#[test]
#[ignore = "compiles with nvcc"]
fn textures_and_cooperative_launches_give_what_they_did_on_a_gpu() {
    assert_as_recorded(&program("textures.cu"));
    assert_as_recorded(&program("arrays.cu"));
    assert_as_recorded(&program("grid.cu"));
}

#[test]
#[ignore = "compiles with nvcc"]
fn tensor_cores_and_tiles_of_warps_give_what_they_did_on_a_gpu() {
    assert_as_recorded_with(&program("tensors.cu"), "-arch=sm_80");
}

#[test]
#[ignore = "compiles with nvcc"]
fn wrong_calls_get_the_errors_that_they_did_on_a_gpu() {
    let desk = Desk::new();
    let recorded = |name: &str| fs::read_to_string(program(&format!("errors-{name}.out"))).unwrap();
    let ran = desk.exec(program("errors.cu"), "");
    let version = ran.stdout.split_whitespace().nth(1).expect(&ran.stderr);
    assert_eq!(ran.stdout, recorded(version));

    let built = desk.build(&program("errors.cu"));
    for fault in ["address", "misaligned", "assert", "trap"] {
        let ran = desk.exec(&built, &format!("-- {fault}"));
        assert_eq!((ran.status, ran.stdout), (1, recorded(fault)));
    }
}

#[test]
#[ignore = "compiles with nvcc"]
fn each_original_passes_its_own_check_and_ours() {
    let count = for_each_source(&repo().join("originals"), |source| {
        let needs_more = source.ends_with("tensor-cores.cu");
        let architecture = if needs_more { "-arch=sm_80" } else { "" };
        let ran = Desk::new().exec(source, &format!("--check -DQUICK -O1 {architecture}"));
        assert_eq!(ran.report["status"], 0, "{source:?}: {ran:#?}");
        assert!(ran.stdout.contains(" ok\n"), "{source:?}: {ran:#?}");
        assert!(
            !ran.kinds("notes").contains(&"leak"),
            "{source:?}: {}",
            ran.stderr
        );
        // The one kernel that is broken on purpose.
        let expected: &[&str] = if source.ends_with("histogram.cu") {
            &["race"]
        } else {
            &[]
        };
        let mut kinds = ran.kinds("findings");
        kinds.dedup();
        assert_eq!(kinds, expected, "{source:?}: {}", ran.stderr);
        assert!(
            ran.stderr.matches("error[").count() <= ran.stderr.matches("bins[bytes[i]]++").count()
        );
    });
    assert!(count >= 17);
}
