use serde_json::json;

use crate::harness::{DEVICE, Desk};

#[test]
fn list_shows_lessons_and_variants_with_no_device() {
    let text = Desk::new().exactly("list").text();
    assert!(
        text.contains("ray-tracer: ") && text.contains("one-block"),
        "{text}"
    );

    let listed = Desk::new().exactly("list --json").json();
    let dot = listed["lessons"]
        .as_array()
        .unwrap()
        .iter()
        .find(|lesson| lesson["name"] == "dot");
    assert_eq!(
        dot.unwrap()["variants"],
        json!(["one-block", "shared", "shuffle", "tuned"])
    );
}

#[test]
fn json_has_the_promised_fields() {
    let mut document = Desk::new()
        .run("dot --variant shared --language c --json")
        .json();
    assert_eq!(document["device"] == "emulator", DEVICE == "emulator");
    assert_eq!(document["files"], json!([]));
    let first = &mut document["results"][0];
    assert!(first["micros"].take().as_f64().unwrap() > 0.0);
    first.as_object_mut().unwrap().remove("spread_micros");
    let expected = json!({
        "lesson": "dot", "variant": "shared", "language": "c", "case": "counting", "size": 100,
        "ok": true, "value": 10100, "micros": null, "skipped": null, "broken_on_purpose": false,
        "findings": [], "notes": [], "counters": {},
    });
    assert_eq!(*first, expected);
}

#[test]
fn no_command_means_run() {
    let text = Desk::new()
        .exactly(&format!("--device {DEVICE} dot"))
        .text();
    assert!(
        text.contains("10,100") && text.contains("Summary"),
        "{text}"
    );
}

#[test]
fn the_emulator_shows_no_times_and_says_why() {
    let text = Desk::new()
        .exactly("run dot host-memory --size 100 --device emulator")
        .text();
    assert!(!text.contains("µs") && !text.contains("GB/s"), "{text}");
    assert!(
        text.contains("not how fast") && text.contains("needs a real GPU"),
        "{text}"
    );
}

#[test]
fn a_variant_alone_picks_the_lessons_that_have_it() {
    let results = Desk::new().results("--variant shuffle --size 100");
    let lessons: Vec<_> = results.iter().map(|row| &row["lesson"]).collect();
    assert_eq!(lessons, ["dot", "dot", "reduce", "reduce", "scan", "scan"]);
}

#[test]
fn a_variant_alone_leaves_out_the_lessons_that_cannot_take_the_size() {
    let desk = Desk::new();
    let finished = desk.run("--variant tiled --size 20000 --width 8 --height 8 --json");
    let warning = "matmul takes from";
    assert!(finished.stderr.contains(warning), "{}", finished.stderr);
    let document = finished.json();
    let rows = document["results"].as_array().unwrap();
    let mut lessons: Vec<_> = rows.iter().map(|row| &row["lesson"]).collect();
    lessons.dedup();
    assert_eq!(lessons, ["transpose", "convolution"]);
    desk.run("--variant tiled --size 99999999")
        .assert_refused("past the limit");
}

#[test]
fn a_seed_decides_the_data() {
    let counts = |seed| {
        Desk::new().values(&format!(
            "histogram --size 999 --variant shared --seed {seed}"
        ))
    };
    assert_eq!(counts(5), counts(5));
    assert_ne!(counts(5), counts(6));
}

#[test]
fn a_variant_that_cannot_take_a_shape_says_why() {
    let results = Desk::new().results("dot --size 2000 --block 48 --language rust");
    let reasons: Vec<_> = results
        .iter()
        .map(|row| row["skipped"].as_str().unwrap_or(""))
        .collect();
    assert!(reasons[0].contains("a thread an element") && reasons[2].contains("whole warps"));
    assert_eq!(reasons[1], "");

    let results = Desk::new().results("ray-tracer --size 2341 --width 8 --height 8 --language c");
    assert!(
        results[1]["skipped"]
            .as_str()
            .unwrap()
            .contains("constant memory holds only 2,340")
    );
}

/// util-linux's `script` gives the program a terminal.
#[test]
#[cfg(target_os = "linux")]
fn a_dumb_terminal_gets_plain_text() {
    let ptx = std::fs::read(crate::kernels::ptx("c", "arguments")).unwrap();
    let desk = Desk::new().with("k.ptx", ptx);
    for (terminal, is_plain) in [("dumb", true), ("xterm", false)] {
        let mut script = std::process::Command::new("script");
        let launch = "\"$WARPWISE\" launch k.ptx shape --arg 'u32[1]' --check";
        script
            .args(["-qc", launch, "/dev/null"])
            .current_dir(desk.path(""));
        script
            .env("WARPWISE", crate::harness::PROGRAM)
            .env("TERM", terminal);
        let text = crate::harness::Finished::of(script.env_remove("NO_COLOR")).stdout;
        assert!(text.contains("out-of-bounds"), "{text}");
        assert_eq!(!text.contains('\u{1b}'), is_plain, "{text}");
    }
}
