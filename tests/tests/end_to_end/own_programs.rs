//! What a learner takes away: the whole programs, and `new`. `cargo xtask check-packages` builds a
//! new project, which takes too long for here.

use std::fs;
use std::process::Command;

use crate::harness::{DEVICE, Desk, Finished, repo};

fn example(program: &str, desk: &Desk) -> String {
    let mut command = Command::new(program);
    Finished::of(
        command
            .current_dir(desk.path(""))
            .env("WARPWISE_DEVICE", DEVICE),
    )
    .text()
}

#[test]
fn each_example_passes_its_own_check() {
    for (program, said) in [
        (env!("CARGO_BIN_EXE_example-vector-add"), "All 100000 sums"),
        (env!("CARGO_BIN_EXE_example-dot"), "is 1.28618e13,"),
        (env!("CARGO_BIN_EXE_example-histogram"), "125000 times"),
    ] {
        let text = example(program, &Desk::new());
        assert!(text.contains(said), "{text}");
    }
}

#[test]
fn the_ray_tracer_example_draws_its_spheres() {
    let desk = Desk::new();
    example(env!("CARGO_BIN_EXE_example-ray-tracer"), &desk);
    let picture = image::open(desk.path("spheres.png")).unwrap().into_rgb8();
    assert_eq!(picture[(0, 0)].0, [0; 3]);
    assert!(picture[(512, 511)][2] > 200 && picture[(512, 511)][0] < 20);
    let lit = picture.pixels().filter(|pixel| pixel[1] > 0).count();
    assert!((250_000..450_000).contains(&lit), "{lit}");
}

#[test]
fn an_example_is_shorter_than_the_host_code_of_its_original() {
    for lesson in ["vector-add", "dot", "histogram", "ray-tracer"] {
        let [rust, c] = [
            format!("host/examples/{lesson}.rs"),
            format!("originals/{lesson}.cu"),
        ]
        .map(|file| fs::read_to_string(repo().join(file)).unwrap());
        let host_code = &c[c.find("\nstatic ").unwrap()..];
        assert!(rust.lines().count() < host_code.lines().count(), "{lesson}");
        assert!(!rust.contains("unsafe"), "{lesson}");
    }
}

#[test]
fn a_device_that_cannot_be_had_is_named() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_example-dot"));
    for (device, said) in [
        ("fastest", "WARPWISE_DEVICE is \"fastest\""),
        ("99", "GPU 99"),
    ] {
        let run = Finished::of(command.env("WARPWISE_DEVICE", device));
        assert!(
            run.status == Some(1) && run.stderr.contains(said),
            "{run:?}"
        );
    }
}

#[test]
fn a_new_project_depends_on_this_checkout_or_on_the_url() {
    let desk = Desk::new();
    fs::create_dir(desk.path("empty")).unwrap();
    desk.exactly("new empty").text();
    desk.exactly("new deep/down --git https://example.com/a\"b@library/kit")
        .text();

    let [near, far] = ["empty", "deep/down"]
        .map(|folder| fs::read_to_string(desk.path(folder).join("Cargo.toml")).unwrap());
    assert!(
        near.contains(&format!("path = {:?}", repo().join("library/kit"))),
        "{near}"
    );
    assert_eq!(
        far.matches(r#"{ git = "https://example.com/a\"b@library/kit" }"#)
            .count(),
        5,
        "{far}"
    );
}

#[test]
fn a_folder_that_is_not_empty_is_refused_untouched() {
    let desk = Desk::new().with(".hidden", "mine");
    desk.exactly("new .").assert_refused("is not empty");
    desk.exactly("new .hidden")
        .assert_refused("cannot use .hidden as a folder");
    desk.exactly("new fresh --git nowhere")
        .assert_refused("takes a URL");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
    assert_eq!(fs::read(desk.path(".hidden")).unwrap(), b"mine");
}

#[test]
fn a_checkout_with_other_kernels_is_not_passed_over_in_silence() {
    let desk = Desk::new();
    for folder in ["ptx", "kernels-gpu/src"] {
        fs::create_dir_all(desk.path(folder)).unwrap();
    }
    let desk = desk
        .with("ptx/sources.txt", "")
        .with("kernels-gpu/src/hello.rs", "// edited");
    let run = desk.exactly("check hello");
    assert!(
        run.stderr
            .contains("built into `warpwise`, not those of the checkout"),
        "{run:?}"
    );

    let mut unedited = desk.command("check hello");
    assert_eq!(
        Finished::of(unedited.current_dir(repo().join("docs"))).stderr,
        ""
    );
}
