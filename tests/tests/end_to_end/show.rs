//! `show`, held against the PTX, which knows each kernel's source lines by other means.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Stdio;

use warpwise_ptx::{Module, Statement};

use crate::harness::{Desk, Finished, repo};

fn show(arguments: &str, columns: usize) -> String {
    let desk = Desk::new();
    let mut command = desk.command(&format!("show {arguments}"));
    let finished = Finished::of(command.env("COLUMNS", columns.to_string()));
    assert_eq!(finished.stderr, "", "{arguments}");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 0);
    finished.text()
}

/// The left column and the right one, with nothing wrapped.
fn sides(arguments: &str) -> [String; 2] {
    let text = show(arguments, 9999);
    if !text.contains("CUDA C") {
        return [String::new(), text];
    }
    let cells: Vec<_> = text
        .lines()
        .filter_map(|line| line.split_once('│'))
        .collect();
    let (c, rust): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
    [c.join("\n"), rust.join("\n")]
}

fn entries(ptx: &str) -> BTreeSet<String> {
    let rests = ptx.split(".entry ").skip(1);
    rests
        .map(|rest| rest.split('(').next().unwrap().to_owned())
        .collect()
}

fn modules(language: &str, lesson: &str) -> Vec<Module> {
    let read = |end| fs::read_to_string(repo().join(format!("ptx/{language}/{lesson}.{end}"))).ok();
    let texts = ["ptx", "sm80.ptx"].into_iter().filter_map(read);
    texts
        .map(|ptx| warpwise_ptx::parse(&ptx).unwrap())
        .collect()
}

/// The lines of the lesson that the compiler made these kernels from.
fn source_lines(module: &Module, kernels: &BTreeSet<String>) -> Vec<String> {
    let functions = module
        .functions
        .iter()
        .filter(|one| kernels.contains(&one.name));
    let mut numbers: BTreeMap<&str, BTreeSet<u32>> = BTreeMap::new();
    for statement in functions.flat_map(|one| one.body.iter().flatten()) {
        if let Statement::Source { at, .. } = statement {
            numbers
                .entry(&module.files[&at.file])
                .or_default()
                .insert(at.line);
        }
    }
    numbers.retain(|file, _| !file.starts_with('<') && !file.ends_with("/grid.cuh"));
    let mut lines = Vec::new();
    for (file, numbers) in numbers {
        let text = fs::read_to_string(repo().join(file)).unwrap();
        let numbered = (1..)
            .zip(text.lines())
            .filter(|(number, _)| numbers.contains(number));
        lines.extend(numbered.map(|(_, line)| line.to_owned()));
    }
    lines
}

#[test]
fn every_variant_shows_all_the_lines_that_its_kernels_come_from() {
    let (mut without_kernel, mut without_variant) = (Vec::new(), Vec::new());
    let listed = Desk::new().exactly("list --json").json();
    for lesson in listed["lessons"].as_array().unwrap() {
        let name = lesson["name"].as_str().unwrap();
        let modules = ["c", "rust"].map(|language| modules(language, name));
        let check = |arguments: &str| {
            let kernels = sides(&format!("{arguments} --ptx")).map(|ptx| entries(&ptx));
            assert!(
                kernels[0] == kernels[1] || modules[0].is_empty(),
                "{arguments}"
            );
            for (shown, own) in sides(arguments).iter().zip(&modules) {
                assert!(shown.contains('{'), "{arguments} shows no code");
                for line in own
                    .iter()
                    .flat_map(|module| source_lines(module, &kernels[1]))
                {
                    assert!(shown.contains(&line), "{arguments} lacks {line:?}");
                }
            }
            let [_, rust] = kernels;
            rust
        };

        let mut launched = BTreeSet::new();
        for variant in lesson["variants"].as_array().unwrap() {
            let variant = variant.as_str().unwrap();
            let kernels = check(&format!("{name} --variant {variant}"));
            if kernels.is_empty() && !modules[1].is_empty() {
                without_kernel.push(format!("{name} {variant}"));
            }
            launched.extend(kernels);
        }
        let defined = modules[1]
            .iter()
            .flat_map(Module::signatures)
            .map(|kernel| kernel.name);
        let defined: BTreeSet<_> = defined.collect();
        assert_eq!(check(name), defined, "{name}");
        without_variant.extend(defined.difference(&launched).cloned());
    }
    // The lessons' own cases give these no floats. Each has a twin for ints, with the same source.
    // The last is a mistake, which only its page launches.
    assert_eq!(
        without_variant,
        [
            "add_f32_one_block",
            "double_f32",
            "sum_f32",
            "softmax_careless"
        ]
    );
    assert_eq!(
        without_kernel,
        ["histogram cpu", "thrust fill", "thrust copy"]
    );
}

#[test]
fn a_variant_shows_its_own_kernels_and_no_others() {
    for ptx in sides("heat --variant texture --ptx") {
        assert_eq!(
            Vec::from_iter(entries(&ptx)),
            ["heat_colour", "heat_stamp", "heat_texture"]
        );
    }
    for source in sides("vector-add --variant tuned") {
        assert!(
            source.contains("Any grid. A thread for every four"),
            "{source}"
        );
        assert!(!source.contains("Neighbouring threads"), "{source}");
    }
    for ptx in sides("ray-tracer --variant constant --ptx") {
        assert!(
            ptx.contains(".b8 SPHERES[") && !ptx.contains(".loc "),
            "{ptx}"
        );
    }
}

#[test]
fn a_generic_kernel_stands_beside_its_template_and_before_its_helpers() {
    let [c, rust] = sides("vector-add --variant tuned");
    let row = |side: &str, text: &str| {
        let found = side.lines().position(|line| line.contains(text));
        found.unwrap_or_else(|| panic!("no {text:?} in {side}"))
    };
    assert_eq!(row(&c, "// Any grid."), row(&rust, "/// Any grid."));
    assert!(row(&c, "void tuned(") < row(&c, "KERNELS(tuned)"));
    for helper in ["struct Quad", "fn in_fours", "trait Number"] {
        assert!(row(&rust, "fn add_tuned<") < row(&rust, helper));
    }
}

#[test]
fn constants_and_raw_kernels_keep_their_attributes() {
    let [_, rust] = sides("convolution --variant tiled");
    assert!(rust.contains("#[constant]\n pub static FILTER:"), "{rust}");
    let [_, rust] = sides("thread-ids --variant 2d");
    assert!(
        rust.contains("#[cuda_std::kernel]\n pub unsafe fn ids_2d("),
        "{rust}"
    );
}

#[test]
fn without_a_kernel_there_is_host_code_and_no_ptx() {
    let [c, rust] = sides("devices");
    assert!(c.contains("cudaGetDeviceCount") && rust.contains("Device::num_devices"));
    assert!(show("histogram --variant cpu --ptx", 80).contains("no PTX"));

    let [c, rust] = sides("thrust --variant transform");
    assert!(c.contains("thrust::transform(") && rust.contains("fn double<"));
}

#[test]
fn every_width_is_kept_and_no_code_is_lost() {
    let characters = |text: String| {
        let code = text.replace("CUDA C", "").replace("Rust", "");
        let mut kept: Vec<_> = code.chars().filter(|c| !" \n│↪/!".contains(*c)).collect();
        kept.sort_unstable();
        kept
    };
    for arguments in ["vector-add", "ray-tracer", "hello --variant print --ptx"] {
        let whole = characters(show(arguments, 9999));
        for columns in [20, 80, 119, 120, 161] {
            let text = show(arguments, columns);
            let widest = text.lines().map(|line| line.chars().count()).max();
            assert!(widest.unwrap() <= columns, "{arguments} in {columns}");
            assert_eq!(
                text.contains('│'),
                columns >= 120,
                "{arguments} in {columns}"
            );
            assert!(characters(text) == whole, "{arguments} in {columns}");
        }
    }
}

#[test]
fn unknown_names_are_refused_with_the_known_ones() {
    let refused = |arguments, cause| Desk::new().exactly(arguments).assert_refused(cause);
    refused("show", "<LESSON>");
    refused("show dots", "no lesson \"dots\"; the lessons are hello");
    refused("show dot --variant cublas", "it has one-block, shared");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let mut command = desk.command("show hello --ptx");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}
