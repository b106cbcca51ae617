//! A Rust panic tells its message and its values, in a plain run too.

use crate::harness::Desk;

/// The one finding of 8 threads, up to its place. `values` counts from 0 to 7.
fn finding(kernel: &str, n: u32) -> String {
    let launch = format!(
        "{kernel} --block 8 --arg u32[]=0,1,2,3,4,5,6,7 --arg u64=8 --arg u32={n} \
         --arg u32[8] --arg u64=8 --json --device emulator"
    );
    let findings = Desk::new()
        .launch_anywhere("rust", "panics", &launch)
        .findings();
    let [finding] = &findings[..] else {
        panic!("{kernel}: {findings:#?}");
    };
    assert_eq!(finding["kind"], "trap");
    let text = finding["message"].as_str().unwrap();
    text.split_once(" at tests/kernels/src/panics.rs:")
        .expect(text)
        .0
        .into()
}

#[track_caller]
fn assert_messages(cases: &[(&str, u32, &str)]) {
    for &(kernel, n, message) in cases {
        let text = finding(kernel, n);
        let (found, _) = text.rsplit_once(": thread ").unwrap();
        assert_eq!(found, format!("the kernel panicked: {message}"));
    }
}

#[test]
fn an_index_or_a_range_tells_its_value_and_the_length() {
    let past =
        |what, name, len| format!("{what} lies past the end of `{name}`, which has {len} elements");
    let (index, range) = (past("an index", "values", 8), past("a range", "values", 8));
    for (kernel, n, thread, asked, message) in [
        ("index_past_the_end", 3, 5, "values[8]", index.clone()),
        (
            "index_before_the_start",
            0,
            0,
            "values[-1]",
            index.replace("past the end", "before the start"),
        ),
        ("index_in_an_index", 9, 0, "values[9]", index.clone()),
        (
            "index_in_an_index",
            5,
            0,
            "table[5]",
            past("an index", "table", 3),
        ),
        ("index_in_a_function", 20, 0, "values[20]", index.clone()),
        // These share one trap.
        ("indices_on_one_line", 3, 0, "values[9]", index.clone()),
        (
            "indices_on_one_line",
            4,
            0,
            "front[4]",
            past("an index", "front", 4),
        ),
        ("index_in_a_loop", 100, 3, "values[9]", index.clone()),
        (
            "shared_cell",
            2,
            6,
            "cells[8]",
            past("an index", "cells", 8),
        ),
        ("range", 9, 0, "values[2..9]", range.clone()),
        (
            "range",
            1,
            0,
            "values[2..1]",
            "a range starts at 2 but ends at 1".into(),
        ),
        ("range_from", 9, 0, "values[9..]", range.clone()),
        ("range_inclusive", 8, 0, "values[0..=8]", range.clone()),
    ] {
        let expected = format!("{message}: thread {thread} of block 0 asks for `{asked}`");
        assert_eq!(finding(kernel, n), expected);
    }
}

#[test]
fn a_message_is_formatted_as_rust_would() {
    let n = 3_u32;
    let (wide, single, double) = (-3_i128 << 70, 0.75_f32, 3.0_f64);
    let types = format!("-3 {wide} {single} {double:?} true 'd' odd {:?} 1", "é\"");
    let options = format!(
        "[{n:4}] [{n:*<3}] [{n:#06x}] [{n:+}] [{n:b}] [{:.2}] [{:e}] [{:^5}] {{}} $1; // Module: x",
        3.0, 300.0, "ab"
    );
    assert_messages(&[
        ("message", 6, "too big: 6"),
        ("message_in_a_loop", 6, "6 at 6 after 15, or 3"),
        ("types", n, &types),
        ("options", n, &options),
        ("own_type", n, "{Opaque} and 3"),
        ("shared_cell", 1000, "1000 of 8"),
    ]);
}

#[test]
fn the_panics_of_core_tell_their_messages() {
    assert_messages(&[
        ("bare_assertion", 5, "assertion failed: n < 5"),
        (
            "equal",
            2,
            "assertion `left == right` failed; left: 1; right: 2",
        ),
        (
            "unequal",
            1,
            "assertion `left != right` failed: with 2; left: 1.0; right: 1.0",
        ),
        (
            "unwrapped",
            8,
            "called `Option::unwrap()` on a `None` value",
        ),
        ("expected", 8, "a value"),
        (
            "unwrapped_error",
            256,
            "called `Result::unwrap()` on an `Err` value: {TryFromIntError}",
        ),
        ("expected_number", 7, "no error: 7"),
        ("divided", 0, "attempt to divide by zero"),
        (
            "remainder",
            0,
            "attempt to calculate the remainder with a divisor of zero",
        ),
        (
            "lengths_differ",
            3,
            "copy_from_slice: source slice length (3) does not match destination slice length (2)",
        ),
        ("given_up", 0, "explicit panic"),
        ("given_up", 1, "1"),
        ("given_up", 2, "internal error: entered unreachable code"),
        (
            "given_up",
            3,
            "internal error: entered unreachable code: not 3",
        ),
        ("given_up", 4, "not yet implemented"),
    ]);
}

#[test]
fn the_kits_checks_tell_their_sizes() {
    assert_messages(&[
        ("matrix_cell", 4, "(4, 1) lies outside a matrix of 4 by 2"),
        (
            "matrix_size",
            5,
            "5 by 2 cells must be from 1 to the 8 that there are, and below 2^31",
        ),
        ("matrix_row", 2, "there is no row 2 among 2"),
        ("matrix_column", 4, "there is no column 4 among 4"),
        (
            "matrix_window",
            4,
            "a window of 4 by 2 at (1, 0) does not fit in a matrix of 4 by 2",
        ),
    ]);
}

#[test]
fn a_trap_that_says_nothing_is_a_panic_only_in_rust() {
    for (file, comment, is_panic) in [
        ("old.rs", "", true),
        ("trap.cu", "", false),
        ("trap.cu", "// panic: u32(\"\", %undeclared)", false),
    ] {
        let ptx = format!(
            ".version 7.0\n.target sm_75\n.address_size 64\n.file 1 \"{file}\"\n\
             .visible .entry k() {{\n.loc 1 1 0\n{comment}\ntrap;\n}}\n"
        );
        let desk = Desk::new().with("k.ptx", ptx);
        let findings = desk
            .exactly("launch k.ptx k --json --device emulator")
            .findings();
        assert!(findings[0].to_string().contains("the kernel trapped"));
        assert_eq!(findings[0].to_string().contains("Rust panic"), is_panic);
    }
}
