use super::*;

fn sheet(bytes: impl AsRef<[u8]>) -> Result<Sheet, Problem> {
    decode::text(bytes.as_ref()).map(Sheet::new)
}

#[track_caller]
fn assert_problem<T: std::fmt::Debug>(
    result: Result<T, Problem>,
    line: Option<usize>,
    cause: &str,
) {
    let problem = result.unwrap_err();
    assert!(
        problem.0 == line && problem.1.contains(cause),
        "{problem:?}"
    );
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let forms = [
        "1.5,-2\n3,4000.25\n",
        "a,b\r\n1.5,-2\r\n\r\n3,4000.25",
        "a,b\r1.5,-2\r3,4000.25\r\x1a",
        "\u{feff}A;B\n1,5;-2\n3;4000,25\n;\n",
        "sep=;\nA;B\n1,5;−2\n3;4.000,25\n",
        "1,5;-2\n3;4\u{a0}000,25\n",
        "Results, 2024; final\n\nleft\tright\n1.5\t-2\n3\t4000.25\n",
        "2024 results\nleft right\n  1.5   -2\n  +3    4.00025E3\n",
        "1.5\t\t-2\n3\t4000.25\n",
        "1,5 -2\n3 4000,25\n",
        "1.5, -2,\n3, 4000.25,\n",
        "1.5,\t-2\n3,\t4000.25\n",
        ",,\n,a,b\n,1.5,-2\n,3,4000.25\n",
        "\"a\",\"b\"\n\"1.5\",\"-2\"\n\"3\",\"4,000.25\"\n",
        "name,a,b,note\nfirst,1.5,-2,checked\nsecond,3,4000.25,\n",
        "```csv\n１．５,-2\n3,4000.25\n```\n",
        "# a b\n1.5 -2\n# halfway\n3 4000.25\n",
    ];
    let expected = (vec![1.5, 3.0], vec![-2.0, 4000.25]);
    for form in forms {
        assert_eq!(sheet(form).and_then(pairs).expect(form), expected, "{form}");
        let little: Vec<u8> = form.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = form.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big] {
            assert_eq!(
                sheet(bytes).and_then(pairs).expect(form),
                expected,
                "{form}"
            );
        }
    }
    let windows = b"L\xe4nge;H\xf6he\n1,5;-2\n3;4000,25\n";
    assert_eq!(sheet(windows).and_then(pairs).unwrap(), expected);
}

#[test]
fn a_series_is_a_column_or_a_row() {
    let forms = [
        "1.5\n2\n3",
        "1.5,2,3",
        "1,5;2;3",
        "1.5 2 3",
        "1,5\n2\n3",
        "Wert\n1,5\n2,0\n3,0",
        "\"1,5\"\n2\n3",
    ];
    for form in forms {
        assert_eq!(
            sheet(form).and_then(series::<f32>).expect(form),
            [1.5, 2.0, 3.0],
            "{form}"
        );
    }
    assert_problem(
        sheet("1,5\n2,5").and_then(series::<f32>),
        Some(1),
        "decimal comma",
    );
    assert_problem(
        sheet("a,b\n1,5\n2,5").and_then(series::<f32>),
        Some(3),
        "rows of 2",
    );
    assert_problem(
        sheet("value\nabout 1.5\n2").and_then(series::<f32>),
        Some(2),
        "not a number",
    );
    for first in ["1O", "NaN", "#N/A", "-"] {
        assert_problem(
            sheet(format!("{first}\n2\n3")).and_then(series::<f32>),
            Some(1),
            "not a number",
        );
    }
}

#[test]
fn what_is_wrong_is_named_with_its_line() {
    let cases = [
        ("", None, "empty"),
        ("a,b\n", None, "no numbers"),
        ("PK\x03\x04", None, "workbook"),
        ("1,2\n3,x\n", Some(2), "\"x\", which is not a number"),
        ("1,x\n3,4\n", Some(1), "not a number"),
        ("x,2\n3,4\n", Some(1), "not a number"),
        ("1,2\n\n3,\n", Some(3), "column 2 is empty"),
        ("1,2\n3,4,5\n", Some(2), "more columns"),
        ("1,2,3\n", Some(1), "found 3"),
        ("1,inf\n", Some(1), "not a number"),
        ("1,1e39\n", Some(1), "too large"),
        ("1,234\t5\n", Some(1), "thousands"),
        ("1.234;5\n", Some(1), "thousands"),
        ("1,5;2.5\n", Some(1), "decimal mark ','"),
    ];
    for (text, line, cause) in cases {
        assert_problem(sheet(text).and_then(pairs), line, cause);
    }
}

#[test]
fn columns_are_found_by_name() {
    let read = |text: &str| sheet(text).and_then(|sheet| named_columns(sheet, ["x", "y"], Ok));
    for form in [
        "x,y\n1,2",
        "Scene\nY;name;X\n2;big ball;1",
        "# y x\n2 1",
        ",x,y\n0,1,2",
    ] {
        assert_eq!(read(form).expect(form), [[1.0, 2.0]], "{form}");
    }
    assert_problem(read("1,2"), None, "no header");
    assert_problem(read("x,z\n1,2"), Some(1), "no column y");
    assert_problem(read("x,y,X\n1,2,3"), Some(1), "twice");
    assert_problem(read("x,y\n"), None, "no rows");
    assert_problem(read("x,y\n1,5,2,5"), Some(2), "more columns");
}
