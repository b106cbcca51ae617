//! Each way that `launch` gets a value into a kernel or out of one.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{DEVICE, Desk};
use crate::kernels::{LANGUAGES, marked_line, ptx};

const ADD_ONE: &str = "add --block 4 --arg f32[]=1,2 --arg u64=2 --arg f32=1";

#[track_caller]
fn assert_buffers(desk: &Desk, launch: &str, expected: Value) {
    for language in LANGUAGES {
        let document = desk
            .launch(language, "arguments", &format!("{launch} --json"))
            .json();
        assert_eq!(document["buffers"], expected, "{language}: {launch}");
    }
}

#[test]
fn a_buffer_is_listed_filled_read_from_a_file_or_empty() {
    let desk = Desk::new().with("values.csv", "x\r\n1,5\r\n2\r\n");
    for (buffer, len, expected) in [
        ("f32[]=1,2,-3e1", 3, json!([11.0, 12.0, -20.0])),
        ("f32[3]=0.5", 2, json!([10.5, 10.5, 0.5])),
        ("f32[]=@values.csv", 2, json!([11.5, 12.0])),
        (
            "f32[]=nan,inf,-inf",
            3,
            json!(["NaN", "Infinity", "-Infinity"]),
        ),
        ("f32[0]", 0, json!([])),
    ] {
        let launch = format!("add --grid 2 --block 2 --arg {buffer} --arg u64={len} --arg f32=10");
        assert_buffers(&desk, &launch, json!([expected]));
    }
}

#[test]
fn a_pointer_can_point_into_its_buffer() {
    let desk = Desk::new().with("values+1", "1 2 3 4");
    for (buffer, len, expected) in [
        ("f32[]+1=1,2,3,4", 2, json!([1.0, 12.0, 13.0, 4.0])),
        ("f32[]+2=@values+1", 2, json!([1.0, 2.0, 13.0, 14.0])),
        ("f32[2]+2=1e+1", 0, json!([10.0, 10.0])),
    ] {
        let launch = format!("add --block 4 --arg {buffer} --arg u64={len} --arg f32=10");
        assert_buffers(&desk, &launch, json!([expected]));
    }
    let in_struct = "draw --block 8 --arg {u8=7;f64=0.5;u16=2;f64[4]+1=0}";
    assert_buffers(&desk, in_struct, json!([[0.0, 7.0, 7.5, 0.0]]));

    let past_the_end = "add --block 2 --arg f32[4]+3=0 --arg u64=2 --arg f32=1 --check";
    let text = desk.launch_anywhere("c", "arguments", past_the_end).stdout;
    assert!(text.contains("`values[4]`"), "{text}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_files_name_need_not_be_utf_8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let desk = Desk::new().with("k.ptx", fs::read(ptx("c", "arguments")).unwrap());
    fs::write(desk.path("").join(OsStr::from_bytes(b"caf\xe9")), "1 2 3 4").unwrap();
    let launch = |options: &str, value: &[u8]| {
        let mut command = desk.command(&format!("launch --json --device {DEVICE} k.ptx {options}"));
        crate::harness::Finished::of(command.arg(OsStr::from_bytes(value))).json()
    };
    let drawn = launch("draw --arg", b"{u8=7; f64=0; u16=1; f64[]=@caf\xe9 }");
    assert_eq!(drawn["buffers"], json!([[7.0, 2.0, 3.0, 4.0]]));
    let weighed = launch("weigh --symbol", b"WEIGHTS=u32[]=@caf\xe9");
    assert_eq!(weighed["symbols"]["WEIGHTS"], json!([1, 2, 3, 4]));
}

#[test]
fn scalars_of_every_width_arrive_whole() {
    let launch = "widen --arg i64[5] --arg f64[1] --arg i8=-128 --arg u8=0xff --arg i16=-300 \
                  --arg u16=65535 --arg i64=-9007199254740993 --arg f64=0.1";
    let expected = json!([[-128, 255, -300, 65535, -9_007_199_254_740_993_i64], [0.1]]);
    assert_buffers(&Desk::new(), launch, expected);
}

#[test]
fn wide_numbers_in_a_file_are_exact() {
    let desk = Desk::new()
        .with("whole", "18446744073709551615\n1.2e+01\n")
        .with("real", "0.1 1e300");
    for (buffer, expected) in [
        ("u64[]=@whole", json!([u64::MAX, 12])),
        ("f64[]=@real", json!([0.1, 1e300])),
    ] {
        assert_buffers(
            &desk,
            &format!("add --arg {buffer} --arg u64=0 --arg f32=0"),
            json!([expected]),
        );
    }
}

#[test]
fn grids_and_blocks_have_three_dimensions() {
    assert_buffers(
        &Desk::new(),
        "shape --grid 2,3,4 --block 5,6 --arg u32[2]",
        json!([[234, 561]]),
    );
}

#[test]
fn a_struct_is_laid_out_as_in_c() {
    let launch = "draw --block 8 --arg {u8=7;f64=0.5;u16=3;f64[4]=0}";
    assert_buffers(&Desk::new(), launch, json!([[7.0, 7.5, 8.0, 0.0]]));
}

#[test]
fn symbols_are_set_and_read_back() {
    for language in LANGUAGES {
        let launch = "weigh --block 8 --symbol WEIGHTS=u32[]=1,2,3,4 --symbol TOTAL=u32=100 --json";
        let document = Desk::new().launch(language, "arguments", launch).json();
        assert_eq!(
            document["symbols"],
            json!({ "WEIGHTS": [1, 2, 3, 4], "TOTAL": [120] })
        );
    }
}

#[test]
fn printed_text_goes_into_the_json_and_cannot_steer_a_terminal() {
    let launch = "say --arg u8[]=104,105,27,0";
    let document = Desk::new()
        .launch("c", "arguments", &format!("{launch} --json"))
        .json();
    assert_eq!(document["printed"], "100% hi\u{1b}\n");
    let text = Desk::new().launch("c", "arguments", launch).text();
    assert!(text.starts_with("100% hi\\u{1b}\n"), "{text}");
}

#[test]
fn a_mangled_kernel_answers_to_its_plain_name() {
    let launch = "maths::twice<int> --arg i32[]=21 --json";
    assert_eq!(
        Desk::new().launch("c", "arguments", launch).json()["buffers"],
        json!([[42]])
    );
    Desk::new()
        .launch("c", "arguments", "twice")
        .assert_refused("maths::twice<float> (_Z");
}

#[test]
fn one_of_many_instances_is_found_however_its_arguments_are_spelt() {
    let mut text = ".version 7.0\n.target sm_75\n.address_size 64\n".to_owned();
    for (number, size) in (3..8).flat_map(|number| (0..10).map(move |log| (number, 1 << log))) {
        text += &format!(
            ".visible .entry _ZN2ns7reduce{number}IfLj{size}EEEvPT_(.param .u64 out) {{
               .reg .b64 %out; ld.param.u64 %out, [out]; st.u32 [%out], {number}{size}; ret; }}\n"
        );
    }
    let desk = Desk::new().with("k.ptx", text);
    let launch = |name: &str| {
        let options = format!("launch --json --device {DEVICE} --arg u32[1] k.ptx");
        crate::harness::Finished::of(desk.command(&options).arg(name))
    };
    for name in [
        "ns::reduce4<float, (unsigned int)256>",
        "ns::reduce4<float, 256>",
        "reduce4<float,256>",
        "reduce4 < float , 256u >",
    ] {
        assert_eq!(launch(name).json()["buffers"], json!([[4256]]), "{name}");
    }
    launch("reduce4<float, 255>").assert_refused("it has ns::reduce4<float, 256>, ");
    launch("reduce").assert_refused("and 42 more");
    launch("reduce4").assert_refused("and 2 more");
}

#[test]
fn text_names_each_buffer_as_the_source_does() {
    for language in LANGUAGES {
        let text = Desk::new().launch(language, "arguments", ADD_ONE).text();
        assert!(text.contains("values  f32[2]  2.0, 3.0"), "{text}");
    }
}

#[test]
fn ptx_is_read_as_editors_save_it() {
    let text = fs::read_to_string(ptx("c", "arguments")).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [wide, windows.into_bytes()] {
        let desk = Desk::new().with("saved.ptx", bytes);
        let document = desk
            .exactly(&format!(
                "launch saved.ptx {ADD_ONE} --device {DEVICE} --json"
            ))
            .json();
        assert_eq!(document["buffers"], json!([[2.0, 3.0]]));
    }
}

#[test]
fn a_fault_is_a_finding_without_the_checker_too() {
    let launch = "index_out_of_range --block 32 --arg u32[20] --arg u64=20 --json";
    let findings = Desk::new().launch("rust", "mistakes", launch).findings();
    assert_eq!(findings[0]["kind"], "trap");
}

#[test]
fn a_missing_source_gives_way_to_the_ptx_and_a_present_one_stays_text() {
    let line = marked_line("c", "mistakes", "one-too-many");
    let launch = "launch moved.ptx guard_too_wide --block 2 --arg u32[1] --arg u32=1 --check";
    let desk = Desk::new().with("moved.ptx", fs::read(ptx("c", "mistakes")).unwrap());
    let text = desk.exactly(launch).stdout;
    let label = format!("writes `arg1[1]` at c/mistakes.cu:{line}");
    assert!(
        text.contains("st.global.u32") && text.contains(&label),
        "{text}"
    );

    let text = desk
        .with("mistakes.cu", "mine \u{1b}[2J\n".repeat(line))
        .exactly(launch)
        .stdout;
    assert!(text.contains("mine") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn a_launch_can_be_profiled() {
    let desk = Desk::new();
    let launch = "add --block 64 --arg f32[64]=0 --arg u64=40 --arg f32=1 --profile --json";
    let document = desk.launch_anywhere("c", "arguments", launch).json();
    let counters = [
        "global_load_sectors",
        "global_store_sectors",
        "divergent_branches",
        "shared_bank_conflicts",
    ];
    assert_eq!(
        counters.map(|name| document["counters"][name].as_u64()),
        [5, 5, 1, 0].map(Some)
    );
    assert!(desk.path(document["files"][0].as_str().unwrap()).is_file());
}

#[test]
fn a_block_can_have_more_than_48_kib_of_shared_memory() {
    for language in LANGUAGES {
        let launch = "carve_floats --block 32 --shared 60128 --arg u32=60000 --json";
        let document = Desk::new().launch(language, "mistakes", launch).json();
        assert_eq!(document["findings"], json!([]));
    }
}
