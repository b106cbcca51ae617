use std::fs;

use crate::harness::Desk;

#[test]
fn bad_usage_is_one_line() {
    let cases = [
        ("cube", "there is no lesson \"cube\""),
        ("dot --variant fast", "dot has no variant \"fast\""),
        ("--variant fast", "no lesson has a variant"),
        ("dot --width 5", "dot cannot use --width"),
        ("histogram dot --seed 5", "dot cannot use --seed"),
        ("dot --size 5 --input a", "cannot use --size with --input"),
        (
            "heat --width 5 --input a",
            "cannot use --width with --input",
        ),
        ("--input a", "needs the name of the lesson"),
        ("dot --size many", "'many' for '--size <N>'"),
        ("dot --size -1", "'-1' for '--size <N>'"),
        ("dot --size 268435457", "from 0 to 268,435,456 elements"),
        ("dot --block 0", "from 1 to 1024"),
        ("dot --language go", "rust, c"),
        ("dot --colour", "'--colour'"),
        ("ray-tracer --width 0", "from 1 to 16,384"),
        (
            "ray-tracer --width 16384 --height 16384",
            "67,108,864 pixels",
        ),
        ("heat --width 8192 --height 8192", "16,777,216 cells"),
    ];
    for (arguments, cause) in cases {
        Desk::new().run(arguments).assert_refused(cause);
    }
    Desk::new()
        .exactly("dot --device 999")
        .assert_refused("GPU 999");
    Desk::new()
        .exactly("dot --device cpu")
        .assert_refused("expected auto, emulator");
}

#[test]
fn a_missing_empty_or_malformed_file_is_named() {
    let desk = Desk::new()
        .with("empty", "")
        .with("prose", "Dear reader,\nno numbers here.\n");
    // Files are read the same way for any device, and the emulator starts faster.
    let run = |arguments: &str| desk.exactly(&format!("{arguments} --device emulator"));
    for lesson in [
        "dot",
        "vector-add",
        "reduce",
        "thrust",
        "ray-tracer",
        "convolution",
        "heat",
    ] {
        run(&format!("{lesson} --input absent")).assert_refused("cannot read absent");
        run(&format!("{lesson} --input .")).assert_refused("cannot read .");
        run(&format!("{lesson} --input empty")).assert_refused("empty: the file is empty");
        run(&format!("{lesson} --input prose")).assert_refused("prose: ");
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn a_bad_cell_is_named_with_its_line_and_stays_text() {
    let cases = [
        (
            "dot",
            "1,2\n3,\x1b[31m\n",
            r#"table, line 2: column 2 holds "\u{1b}[31m""#,
        ),
        ("dot", "1e30,1e30\n", "too large"),
        (
            "ray-tracer",
            "x,y,z,radius,r,g,b\n0,0,0,5,255,0,0\n",
            "line 2: a colour is 255",
        ),
        (
            "ray-tracer",
            "x,y,z,radius,r,g,b\n0,0,0,-5,1,0,0\n",
            "line 2: the radius is -5",
        ),
        (
            "ray-tracer",
            "x,y,z,r,g,b\n0,0,0,1,0,0\n",
            "line 1: there is no column radius",
        ),
    ];
    for (lesson, table, cause) in cases {
        Desk::new()
            .with("table", table)
            .run(&format!("{lesson} --input table"))
            .assert_refused(cause);
    }
}

#[test]
fn a_total_is_left_out_with_a_note() {
    let desk = Desk::new().with("sales", "item,sold\na,1\nb,2\nTotal,3\n");
    let note = "sales: line 4, labelled \"Total\", is left out";
    let document = desk.run("reduce --input sales --json").json();
    assert_eq!(document["results"][0]["value"], 3);
    assert_eq!(document["notes"][0]["message"], note);

    let launch = "add --arg f32[]=@sales --arg u64=0 --arg f32=0 --json";
    let finished = desk.launch("c", "arguments", launch);
    assert!(finished.stderr.contains(note), "{finished:?}");
    assert_eq!(finished.json()["buffers"][0], serde_json::json!([1.0, 2.0]));
}

#[test]
#[cfg(all(target_os = "linux", not(feature = "gpu")))]
fn a_size_that_the_host_has_no_room_for_is_refused() {
    use crate::harness::{Finished, PROGRAM};

    let ptx = fs::read(crate::kernels::ptx("c", "arguments")).unwrap();
    let desk = Desk::new().with("k.ptx", ptx);
    for arguments in [
        "run dot --size 268435456",
        "run reduce --size 268435456",
        "run transpose --width 8192 --height 8192",
        "launch k.ptx shape --arg u32[268435456]",
    ] {
        let script = format!("ulimit -v 262144; set -f; exec \"$0\" {arguments} --device emulator");
        let mut shell = std::process::Command::new("sh");
        shell
            .current_dir(desk.path(""))
            .args(["-c", &script, PROGRAM]);
        Finished::of(&mut shell).assert_refused("does not fit the host's memory");
    }
    desk.run("dot --size 1000 --budget memory_bytes=100")
        .assert_refused("the budget leaves 100 (see --budget");
}

#[test]
fn an_empty_file_has_an_all_zero_histogram() {
    Desk::new()
        .with("empty", "")
        .assert_all("histogram --input empty", vec![0; 256]);
}

#[test]
fn a_refusal_leaves_earlier_output_alone() {
    let desk = Desk::new().with("scene", "x,y\n").with("file", "keep me");
    desk.results("ray-tracer --width 40 --height 40");
    let earlier = fs::read(desk.path("out/ray-tracer.png")).unwrap();

    desk.run("ray-tracer --input scene")
        .assert_refused("no column z");
    desk.run("ray-tracer --out file")
        .assert_refused("cannot write to the folder file");
    desk.run("ray-tracer --out file/below")
        .assert_refused("cannot write to the folder");
    assert_eq!(fs::read(desk.path("out/ray-tracer.png")).unwrap(), earlier);
    assert_eq!(fs::read(desk.path("file")).unwrap(), b"keep me");
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 2);
}

#[test]
fn the_input_is_never_overwritten() {
    let desk = Desk::new().with("histogram.png", "the user's own");
    desk.run("histogram --input histogram.png --out .")
        .assert_refused("would be overwritten");
    assert_eq!(
        fs::read(desk.path("histogram.png")).unwrap(),
        b"the user's own"
    );
}

#[test]
fn bench_refuses_without_a_gpu_and_points_to_profile() {
    let desk = Desk::new();
    desk.exactly("bench --device emulator")
        .assert_refused("`warpwise profile`");
    desk.exactly("bench hello")
        .assert_refused("hello is not about speed");
}
