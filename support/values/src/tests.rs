use crate::*;

fn array(text: &str) -> Array {
    match text.parse().unwrap() {
        Value::Array(array) => array,
        _ => panic!("{text} is no array"),
    }
}

fn contents(text: &str) -> Contents {
    let array = array(text);
    Contents {
        name: "c".into(),
        element: array.element,
        len: array.len,
        bytes: array.to_bytes().unwrap(),
        shape: array.shape,
        unwritten: Vec::new(),
    }
}

fn shown(text: &str) -> String {
    let contents = contents(text);
    let each: Vec<_> = contents.elements().map(contents.element.to_text).collect();
    each.join(" ")
}

/// The first line is SplitMix64's published output. The others were worked out from it in Python.
#[test]
fn a_seed_gives_the_same_numbers_in_every_release() {
    assert_eq!(
        shown("u64[3]=random(0..=18446744073709551615, seed=1234567)"),
        "6457827717110365317 3203168211198807973 9817491932198370423"
    );
    assert_eq!(shown("i32[8]=random(-5..5, seed=1)"), "0 2 4 -1 -1 2 3 0");
    assert_eq!(
        shown("f32[8]=integers(-5..=4,seed=1)"),
        "0.0 2.0 4.0 -1.0 -1.0 2.0 3.0 0.0"
    );
    assert_eq!(
        shown("f64[2]=random(0..1, seed=0)"),
        "0.8833108082136426 0.43152799704850997"
    );
    assert_eq!(
        shown("f32[3]=random(-1..1, seed=7)"),
        "-0.2203405 -0.9664234 0.80152136"
    );
}

#[test]
fn random_numbers_stay_in_their_range() {
    // Half of these round up to the end.
    assert_eq!(
        shown("f32[9]=random(16777216..16777218, seed=1)"),
        ["16777216.0"; 9].join(" ")
    );
    let bytes = contents("u8[9999]=random(0..256, seed=1)").bytes;
    assert!((0..=255).all(|level| bytes.contains(&level)));
}

#[test]
fn ramps_count() {
    assert_eq!(shown("u8[2,2]=ramp"), "0 1 2 3");
    assert_eq!(shown("u32[3]=ramp(4, -2)"), "4 2 0");
    assert_eq!(shown("f32[3]=ramp(1, 0.1)"), "1.0 1.1 1.2");
    assert_eq!(shown("i8[2]=ramp(-1)"), "-1 0");
}

#[test]
fn a_rule_that_cannot_be_kept_is_refused() {
    for (text, cause) in [
        ("u8[257]=ramp", "last element is outside the range 0 to 255"),
        ("u8[]=ramp", "give a length"),
        ("u8[2]=ramp(1", "has no )"),
        ("u8[2]=random(0..257, seed=1)", "has 256, which is outside"),
        ("u8[2]=random(3..3, seed=1)", "empty"),
        ("f32[2]=random(0..inf, seed=1)", "too wide"),
        ("f32[2]=random", "a range and a seed"),
        ("f32[1,000]", "write a length without them"),
    ] {
        let error = text.parse::<Value>().err().unwrap().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_comparison_counts_what_is_past_the_tolerance() {
    let compare = |found: &str, expected: &str, absolute, relative| {
        let tolerance = Tolerance { absolute, relative };
        let mismatch = contents(found).compare(&contents(expected).bytes, tolerance);
        mismatch.map(|mismatch| (mismatch.differing, mismatch.index))
    };
    let (found, expected) = ("f32[]=-0,1.5,101,nan,inf", "f32[]=0,1,100,nan,inf");
    assert_eq!(compare(found, expected, 0.0, 0.0), Some((2, 1)));
    assert_eq!(compare(found, expected, 0.5, 0.0), Some((1, 2)));
    assert_eq!(compare(found, expected, 0.0, 0.01), Some((1, 1)));
    assert_eq!(compare(found, expected, 0.5, 0.01), None);
    assert_eq!(
        compare("f32[]=nan,1,-inf", "f32[]=1,inf,inf", 9.0, 9.0),
        Some((3, 0))
    );
    let (odd, even) = ("u64[]=9007199254740993", "u64[]=9007199254740992");
    assert_eq!(compare(odd, even, 0.0, 0.0), Some((1, 0)));
    assert_eq!(compare(odd, even, 1.0, 0.0), None);
}

#[test]
fn what_nothing_wrote_is_wrong() {
    let mut found = contents("u8[2,3]=0");
    found.unwritten.push(4..6);
    let mismatch = found.compare(&[0; 6], Tolerance::default()).unwrap();
    assert_eq!(mismatch.differing, 2);
    assert_eq!(
        mismatch.to_string(),
        "`c[4]` (at [1, 1]) was never written, but should be 0"
    );
}

#[test]
fn a_half_is_rounded_once() {
    // 2049 lies between two halves.
    assert_eq!(shown("f16[]=2049,2049.0000001,-inf"), "2048.0 2050.0 -inf");
    assert!("f16=65520".parse::<Value>().is_err());
}

#[test]
fn a_file_without_its_at_sign_gets_a_hint() {
    let refusal = |text: &str| text.parse::<Value>().err().unwrap().to_string();
    assert!(refusal("f32[]=Cargo.toml").contains("put @ before"));
    assert!(!refusal("f32[]=1,x").contains('@'));
}

#[test]
fn a_table_that_cannot_be_read_back_gets_a_note() {
    for (text, expected) in [("f32[]=1,nan", 1), ("f32[]=1,2", 0)] {
        let notes = std::cell::Cell::new(0);
        let note = |_| notes.set(notes.get() + 1);
        Format::Csv
            .write(&contents(text), Vec::new(), note)
            .unwrap();
        assert_eq!(notes.get(), expected, "{text}");
    }
}
