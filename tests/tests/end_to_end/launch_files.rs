//! Buffers that come from files, go to files, and are held against files.

use std::fs;

use image::{GrayImage, Rgb, RgbImage};
use serde_json::{Value, json};

use crate::harness::{Desk, Finished};

/// Adds 10 to each of the first `len` elements, which is the identity for any type if `len` is 0.
fn add(desk: &Desk, buffer: &str, len: usize, rest: &str) -> Finished {
    let launch = format!("add --block 32 --arg {buffer} --arg u64={len} --arg f32=10 {rest}");
    desk.launch("c", "arguments", &launch)
}

fn read(desk: &Desk, buffer: &str) -> Value {
    add(desk, buffer, 0, "--json").json()["buffers"][0].take()
}

fn npy(descr: &str, order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}");
    [
        b"\x93NUMPY\x01\x00\x76\x00",
        format!("{header:117}\n").as_bytes(),
        data,
    ]
    .concat()
}

#[test]
fn an_array_of_any_shape_is_read_and_saved() {
    let by_columns = [0, 6, 3, 9, 1, 7, 4, 10, 2, 8, 5, 11];
    let desk = Desk::new().with("a.npy", npy("|u1", "True", "2, 2, 3", &by_columns));
    add(
        &desk,
        "f32[]=@a.npy",
        12,
        "--save values=new/b.npy --save values=b.csv",
    )
    .text();
    let sums: Vec<u8> = (10..22_u8)
        .flat_map(|n| f32::from(n).to_le_bytes())
        .collect();
    assert_eq!(
        fs::read(desk.path("new/b.npy")).unwrap(),
        npy("<f4", "False", "2,2,3,", &sums)
    );
    let table = fs::read_to_string(desk.path("b.csv")).unwrap();
    assert!(table.starts_with("10.0, 11.0, 12.0\n13.0, "), "{table}");
    add(&desk, "f32[2,2,3]=ramp(10)", 0, "--expect values=b.csv").text();
}

#[test]
fn what_is_saved_is_read_back_as_it_was() {
    let desk = Desk::new();
    for (buffer, files) in [
        ("u8[3,2]=1,5,2,5,100,200", "npy csv png"),
        ("i16[2,3]=100,200,300,1,500,600", "npy csv"),
        ("u64[5]=random(0..=18446744073709551615,seed=1)", "npy csv"),
        ("f16[4,5]=random(-9..9,seed=1)", "npy csv"),
        ("f64[1,2]=1.234,1e-300", "npy csv"),
        ("f32[3]=nan,-inf,0.1", "npy"),
    ] {
        for file in files.split(' ') {
            add(&desk, buffer, 0, &format!("--save values=a.{file}")).text();
            let again = format!("{}[]=@a.{file}", buffer.split('[').next().unwrap());
            assert_eq!(read(&desk, &again), read(&desk, buffer), "{buffer} {file}");
        }
    }
}

#[test]
fn a_table_is_a_matrix_and_its_shape_settles_its_commas() {
    let desk = Desk::new()
        .with("m", "1,5\r\n2,5\r\n")
        .with("bmi", "BMI;P1\n1,5;2\n3;4\n");
    assert_eq!(read(&desk, "u8[2,2]=@m"), json!([1, 5, 2, 5]));
    add(&desk, "u8[]=@m", 0, "").assert_refused("decimal comma");
    assert_eq!(read(&desk, "f32[]=@bmi"), json!([1.5, 2.0, 3.0, 4.0]));
}

#[test]
fn a_picture_has_the_channels_that_its_shape_asks_for() {
    let desk = Desk::new();
    let picture = RgbImage::from_raw(2, 1, vec![255, 0, 0, 51, 51, 51]).unwrap();
    picture.save(desk.path("a.png")).unwrap();
    assert_eq!(read(&desk, "u8[]=@a.png"), json!([255, 0, 0, 51, 51, 51]));
    assert_eq!(read(&desk, "u8[1,2]=@a.png"), json!([54, 51]));
    assert_eq!(
        read(&desk, "f64[1,2,4]=@a.png"),
        json!([1.0, 0.0, 0.0, 1.0, 0.2, 0.2, 0.2, 1.0])
    );
    assert_eq!(
        read(&desk, "u32[]=@a.png"),
        json!([0xff0000ff_u32, 0xff333333_u32])
    );
    for buffer in ["u8[]", "f32[1,2,4]", "u32[]"] {
        let files = "--save values=out/b.png --expect values=a.png";
        add(&desk, &format!("{buffer}=@a.png"), 0, files).text();
        assert_eq!(desk.picture("b.png"), picture, "{buffer}");
    }
    add(&desk, "u8[2,1]=@a.png", 0, "--expect values=a.png").assert_refused("2 wide and 1 high");
    add(&desk, "u8[5]=@a.png", 0, "").assert_refused("its shape is [1,2]");
    let other = Desk::new().with("a.gif", "GIF89a\0");
    add(&other, "u8[]=@a.gif", 0, "").assert_refused("not a PNG");

    let stretched = add(&desk, "u32[1,3]=0,200,1000", 0, "--save values=out/c.png");
    assert!(stretched.stderr.contains("1000 brightest"), "{stretched:?}");
    assert_eq!(desk.picture("c.png")[(1, 0)], Rgb([51; 3]));
}

#[test]
fn a_mismatch_says_how_many_differ_and_which_is_first() {
    let desk = Desk::new().with("want", "[[10, 11, 12], [13, 14.5, 16]]");
    let against = |rest: &str| {
        add(
            &desk,
            "f32[2,3]=ramp",
            6,
            &format!("--expect values=want {rest}"),
        )
    };
    let (text, document) = (against(""), against("--json"));
    assert_eq!([text.status, document.status], [Some(1); 2]);
    assert!(text.stdout.contains("in 2 of 6 elements"), "{text:?}");
    assert!(
        text.stdout
            .contains("`values[4]` (at [1, 1]) is 14.0, but should be 14.5")
    );
    assert_eq!(
        serde_json::from_str::<Value>(&document.stdout).unwrap()["comparisons"],
        json!([{ "buffer": "values", "file": "want", "differing": 2,
                 "first": { "index": 4, "position": [1, 1], "found": 14.0, "expected": 14.5 } }])
    );
    assert!(against("--tolerance 0.5").stdout.contains("in 1 of 6"));
    assert!(
        against("--tolerance abs=0.5,rel=0.04")
            .text()
            .contains("agrees with want")
    );
    against("--tolerance rel=0,5").assert_refused("expected 0.01");
    add(&desk, "f32[3,2]=0", 0, "--expect values=want").assert_refused("rows come first");
    add(&desk, "f32[5]=0", 0, "--expect values=want").assert_refused("there are 6 values");
}

#[test]
fn no_input_is_overwritten_and_no_file_lost() {
    let desk = Desk::new().with("a.csv", "1\n");
    GrayImage::new(1, 1)
        .save(desk.path("launch-profile.png"))
        .unwrap();
    for (buffer, rest, cause) in [
        ("f32[]=@a.csv", "--save values=new/../a.csv", "is an input"),
        (
            "f32[1]=0",
            "--save values=a.csv --expect values=./a.csv",
            "is an input",
        ),
        (
            "f32[1]=0",
            "--save values=b.csv --save values=./b.csv",
            "another --save",
        ),
        ("f32[1]=0", "--save value=a.csv", "has [\"values\"]"),
        ("f32[1]=0", "--save values=a.png", "f32[HEIGHT,WIDTH]"),
        ("f32[1]=0", "--save values=launch.txt", ".npy, .csv or .png"),
    ] {
        add(&desk, buffer, 1, rest).assert_refused(cause);
    }
    let on_emulator = |rest: &str| {
        desk.launch_anywhere(
            "c",
            "arguments",
            &format!("add --block 4 --arg f32[]=@launch-profile.png {rest}"),
        )
    };
    on_emulator("--arg u64=1 --arg f32=1 --profile --out .").assert_refused("is the input");
    let faulted = on_emulator("--arg u64=4 --arg f32=1 --check --save values=a.csv");
    assert_eq!(faulted.status, Some(1));
    assert_eq!(fs::read_to_string(desk.path("a.csv")).unwrap(), "1\n");
}
