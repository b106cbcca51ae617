//! The lessons' committed PTX, in both languages. The end-to-end tests go through all their cases.

use std::fs;
use std::path::Path;

use warpwise_emulator::FindingKind;

use crate::rig::Rig;

fn modules(lesson: &str) -> [Rig; 2] {
    ["rust", "c"].map(|language| {
        let path = format!(
            "{}/../../ptx/{language}/{lesson}.ptx",
            env!("CARGO_MANIFEST_DIR")
        );
        let mut rig = Rig::new(&fs::read_to_string(path).unwrap());
        rig.tools.check = true;
        rig
    })
}

#[test]
fn every_committed_kernel_decodes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../ptx");
    let mut kernels = 0;
    for language in ["rust", "c"] {
        let paths = fs::read_dir(root.join(language))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| path.extension().is_some_and(|end| end == "ptx")) {
            let ptx = fs::read_to_string(&path).unwrap();
            let module = Rig::new(&ptx).module;
            for signature in warpwise_ptx::parse(&ptx).unwrap().signatures() {
                if let Err(error) = module.kernel(&signature.name) {
                    panic!("{}: {error}", path.display());
                }
                kernels += 1;
            }
        }
    }
    assert!(kernels > 0);
}

#[test]
fn dot_products_are_right_for_any_block_size() {
    let a: Vec<f32> = (1..=100u8).map(f32::from).collect();
    for mut rig in modules("dot") {
        let (a, b) = (rig.buffer("a", &a), rig.buffer("b", &[2f32; 100]));
        for (kernel, threads) in [("dot_shared", 3), ("dot_shared", 48), ("dot_shuffle", 64)] {
            let partials = rig.unwritten::<f32>("partials", 3);
            rig.run(
                kernel,
                3,
                threads,
                &[&a, &a.length, &b, &b.length, &partials, &3usize],
            );
            assert_eq!(rig.read(partials).iter().sum::<f32>(), 10_100.0, "{kernel}");
        }
    }
}

#[test]
fn histograms_count_every_byte() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = (0..50_001).map(|_| random.u8(..)).collect();
    let mut expected = [0u32; 256];
    bytes
        .iter()
        .for_each(|&byte| expected[usize::from(byte)] += 1);
    for mut rig in modules("histogram") {
        let bytes = rig.buffer("bytes", &bytes);
        for kernel in ["histogram_global", "histogram_shared", "histogram_tuned"] {
            for check in [false, true] {
                rig.tools.check = check;
                let bins = rig.buffer("bins", &[0u32; 256]);
                rig.run(kernel, 5, 128, &[&bytes, &bytes.length, &bins]);
                assert_eq!(rig.read(bins), expected, "{kernel}");
            }
        }
    }
}

#[test]
fn both_languages_print_from_the_device() {
    let line = |thread| format!("Hello from thread {thread}, 100% on the device!\n");
    for mut rig in modules("hello") {
        let printed = String::from_utf8(rig.run("hello_print", 1, 12, &[]).printed).unwrap();
        let mut lines: Vec<_> = printed.split_inclusive('\n').collect();
        lines.sort_by_key(|line| (line.len(), *line));
        assert_eq!(lines, (0..12).map(line).collect::<Vec<_>>());
    }
}

#[test]
fn a_rust_index_out_of_range_traps_at_its_line() {
    let [mut rig, _] = modules("adder");
    // The last bit is undecided, and asks one that lies before the first.
    let carries = rig.buffer("carries", &[[0_u8; 16].as_slice(), &[2]].concat());
    let next = rig.unwritten::<u8>("next", 17);
    let fault = rig
        .launch(
            "adder_scan_round",
            1,
            32,
            &[&carries, &carries.length, &17_u64, &next, &next.length],
        )
        .fault
        .unwrap();
    assert_eq!(
        (fault.kind, fault.labels[0].thread.index),
        (FindingKind::Trap, [16, 0, 0])
    );

    let source = fault.labels[0].location.source.as_ref().unwrap();
    let text = fs::read_to_string(format!(
        "{}/../../{}",
        env!("CARGO_MANIFEST_DIR"),
        source.file
    ))
    .unwrap();
    assert!(
        text.lines()
            .nth(source.line as usize - 1)
            .unwrap()
            .contains("carries[i - distance]"),
        "{fault}"
    );
}
