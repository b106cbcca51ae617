use std::cell::RefCell;

use super::*;

fn sheet<T: Number>(bytes: impl AsRef<[u8]>) -> Result<Table<T>, Problem> {
    Table::new(bytes.as_ref())
}

fn no_note(note: String) {
    panic!("{note}");
}

fn pairs(table: Table<f32>) -> Result<(Vec<f32>, Vec<f32>), Problem> {
    super::pairs(table, &no_note)
}

fn series<T: Number>(table: Table<T>) -> Result<Vec<T>, Problem> {
    super::series(table, &no_note)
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
        "1.5,,-2\n3,,4000.25\n",
        "a,b,note\n1.5,-2,\n3,4000.25,\n",
        "[mm],[kg]\n1.5,-2\n3,4000.25\n",
        "[0, 10);1.5;-2\n[10, 20);3;4000.25\n",
        ",a,b\n0,1.5,-2\n1,3,4000.25\n",
        ",0,1\n7,1.5,-2\n3,3,4000.25\n",
        ",0,1\nx,1.5,-2\ny,3,4000.25\n",
        "\ta\tb\n0\t1.5\t-2\n1\t3\t4000.25\n",
        ",Unnamed: 0,a,b\n0,0,1.5,-2\n1,1,3,4000.25\n",
        "\"\",\"a\",\"b\"\n\"1\",1.5,-2\n\"2\",3,4000.25\n",
        "day,a,b\n2024-01-30,1.5,-2\n2024-01-31,3,4000.25\n",
        "2024-01-30 09:30:00,1.5,-2\n2024-01-31 09:30:00+01:00,3,4000.25\n",
        "Tag;a;b\n30.01.2024;1,5;-2\n31.01.2024;3;4000,25\n",
        "a,b,when\n1.5,-2,1/30/24 9:30 AM\n3,4000.25,1/31/24 1:00 PM\n",
        "day time a b\n2024-01-30 09:30 1.5 -2\n2024-01-31 09:30 3 4000.25\n",
        "30-Jan-24,1.5,-2\n31-Jan-24,3,4000.25\n",
        "[[1.5, -2], [3, 4000.25]]",
        "[\n  [\n    1.5,\n    -2\n  ],\n  [3, 4000.25],\n]\n",
        "[[ 1.5 -2. ]\n [ 3. 4.00025e+03]]",
        "array([[1.5, -2.], [3., 4000.25]], dtype=float32)",
        "% mine\nx = [1.5 -2; 3 4000.25]; % two rows",
        "x = [\n1.5 -2\n3 ...\n4000.25\n];",
        "x = [1.5 3; -2 4000.25]';",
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
        ",1.5,2,3,",
        "1.5\t\t2\t\t3",
        "value\n1,500\n2,0\n3",
        ",0\n0,1.5\n1,2\n2,3",
        ",value\n0,1.5\n1,2\n2,3",
        ",a,b,c\n0,1.5,2,3",
        "2024-01,1.5\n2024-02,2\n2024-03,3",
        "total\n1.5\n2\n3",
        "sum,1.5\nmean,2\nmax,3",
        "1.5,\n2,fine\n3,total loss",
        "```\nx,1.5\ny,2\nz,3\n```",
        "// mine\n[1.5, 2, 3]",
        "[1.5, 2, 3]",
        "[1.5 2\n 3]",
        "x = [1.5 2 3];",
        "x = [1.5; 2; 3]",
        "x = [1.5, 2,\n     3]",
        "x = np.array([1.5, 2, 3])",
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
    let read =
        |text: &str| sheet(text).and_then(|sheet| named_columns(sheet, ["x", "y"], &no_note, Ok));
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

#[test]
fn an_empty_cell_is_never_passed_over() {
    for (text, line, cause) in [
        ("1,2,,4,5", 1, "column 3 is empty"),
        ("1;2; ;4", 1, "column 3 is empty"),
        ("1\t2\t\t4\t5", 1, "column 3 is empty"),
        ("a\tb\tc\n1\t\t3", 2, "column 2 is empty"),
        ("Results\n1,2,,4", 2, "column 3 is empty"),
        ("name,value\nx,\ny,2\nz,3", 2, "column 2 is empty"),
        (",0\n0,1\n1,\n2,3", 3, "column 2 is empty"),
        (",value\n0,\n1,2\n2,3", 2, "column 2 is empty"),
        (",value\n0,\n1,", 2, "column 2 is empty"),
        ("value\n1\n\"\"\n3", 3, "empty"),
        ("[1,\n2,,4]", 2, "value 3 is empty"),
    ] {
        assert_problem(sheet(text).and_then(series::<f32>), Some(line), cause);
    }
    for (text, line, cause) in [
        ("a,b\n1,", 2, "column 2 is empty"),
        ("1,", 1, "column 2 is empty"),
        ("1,,2", 1, "column 2 is empty"),
        (",2\n3,4", 1, "column 1 is empty"),
        (",a,b\n0,1,\n1,3,4", 2, "column 3 is empty"),
        (",a\n0,5\n1,6", 2, "found 1"),
    ] {
        assert_problem(sheet(text).and_then(pairs), Some(line), cause);
    }
}

#[test]
fn what_could_be_read_in_two_ways_or_is_not_all_there_is_refused() {
    for (text, line, cause) in [
        ("value\n1,000\n2,500\n12", Some(2), "thousands"),
        ("12\n\"1,000\"", Some(2), "thousands"),
        ("value\n1,000,000", Some(2), "thousands"),
        ("[1,000, 2,500]", Some(1), "thousands"),
        ("1.5\n2024-01-02\n3", Some(2), "not a number"),
        ("[1, 2,\n3", None, "never closed"),
        ("[0 1 2 ...\n 7 8 9]", Some(1), "left out"),
        ("[1, 2]\n[3, 4]", Some(2), "only one"),
        ("[1, 2]]", Some(1), "only one"),
        ("x = [1 2; 3]", Some(1), "a row of 1 follows a row of 2"),
        ("x = [1 - 2]", Some(1), "value 2 is \"-\""),
        ("[[[1]]]", Some(1), "two deep"),
        ("[[1, 2], [3, 4]]", None, "matrix of 2 × 2"),
        ("[]", None, "no numbers"),
    ] {
        assert_problem(sheet(text).and_then(series::<f32>), line, cause);
    }
}

#[test]
fn totals_are_left_out_and_the_user_is_told() {
    for (text, told) in [
        (
            "a,1\nb,2\nTotal,3",
            "line 3, labelled \"Total\", is left out",
        ),
        ("item;n\na;1\nb;2\nGrand total:;3\nAverage;1,5", "line 5"),
        (",n\n0,1\n1,2\nTotal,3", "line 4"),
        (",1\n,2\nTOTAL,3", "line 3"),
        ("1\n2\nTotal: 3", "line 3"),
        ("a,1\nSubtotal,1\nb,2", "line 2"),
        ("Total,1\nShell,2", "is read as data"),
    ] {
        let notes = RefCell::new(String::new());
        let note = |note: String| notes.borrow_mut().push_str(&note);
        let values = sheet::<i32>(text).and_then(|table| super::series(table, &note));
        assert_eq!(values.expect(text), [1, 2], "{text}");
        assert!(notes.borrow().contains(told), "{text}: {notes:?}");
    }
}

fn npy(version: u8, descr: &str, order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}  \n");
    let length = (header.len() as u32).to_le_bytes();
    let length = &length[..if version == 1 { 2 } else { 4 }];
    [npy::MAGIC, &[version, 0], length, header.as_bytes(), data].concat()
}

#[test]
fn numpys_files_are_read_exactly() {
    let cases: [(&str, &[u8], f64); 11] = [
        ("b1", &[1], 1.0),
        ("i1", &[0xfe], -2.0),
        ("u1", &[0xfe], 254.0),
        ("i2", &(-300_i16).to_le_bytes(), -300.0),
        ("u2", &65_000_u16.to_le_bytes(), 65_000.0),
        ("i4", &(-70_000_i32).to_le_bytes(), -70_000.0),
        ("u4", &4_000_000_000_u32.to_le_bytes(), 4e9),
        ("i8", &(-5_000_000_000_i64).to_le_bytes(), -5e9),
        ("f2", &[0x00, 0xbe], -1.5),
        ("f4", &0.1_f32.to_le_bytes(), 0.1_f32.into()),
        ("f8", &0.1_f64.to_le_bytes(), 0.1),
    ];
    for (version, (dtype, little, expected)) in (1..=3).cycle().zip(cases) {
        let big: Vec<u8> = little.iter().rev().copied().collect();
        for (mark, data) in [('<', little), ('>', &big)] {
            let file = npy(version, &format!("'{mark}{dtype}'"), "False", "(1,)", data);
            assert_eq!(sheet(file).and_then(series::<f64>).unwrap(), [expected]);
        }
    }
    let widest = npy(1, "'<u8'", "False", "()", &[0xff; 8]);
    assert_eq!(sheet(widest).and_then(series::<u64>).unwrap(), [u64::MAX]);

    for (order, data) in [("False", [1, 2, 3, 4, 5, 6]), ("True", [1, 3, 5, 2, 4, 6])] {
        let file = npy(1, "'|u1'", order, "(3, 2)", &data);
        let columns = (vec![1.0, 3.0, 5.0], vec![2.0, 4.0, 6.0]);
        assert_eq!(sheet(&file).and_then(pairs).unwrap(), columns);
        let flat = sheet::<u8>(&file).and_then(|table| array(table, 1, &no_note));
        assert_eq!(flat.unwrap().values, [1, 2, 3, 4, 5, 6]);
        let named = sheet(&file).and_then(|table| named_columns(table, ["x", "y"], &drop, Ok));
        assert_eq!(named.unwrap()[2], [5.0, 6.0]);
    }
}

#[test]
fn a_numpy_file_that_lies_or_holds_no_numbers_is_refused() {
    let huge = format!("({0}, {0})", u64::MAX);
    let cases: [(&str, &str, &[u8], &str); 10] = [
        ("'<f8'", &huge, &[0; 8], "promises"),
        ("'<f4'", "(1,)", &[0; 8], "8 bytes follow"),
        ("'<f4'", "(-1,)", &[], "damaged"),
        ("'<f4'", "(0, 99999999999)", &[], "no numbers"),
        ("'|u1'", "(2, 1, 2)", &[0; 4], "3 dimensions"),
        ("'<c8'", "(1,)", &[0; 8], "\"<c8\""),
        ("[('x', '<f4')]", "(1,)", &[0; 4], "records"),
        ("'<f4'", "(1,)", &f32::NAN.to_le_bytes(), "element 0 is NaN"),
        (
            "'<f4'",
            "(1,)",
            &1.5_f32.to_le_bytes(),
            "not a whole number",
        ),
        ("'|i1'", "(1,)", &[0xff], "outside the range"),
    ];
    for (descr, shape, data, cause) in cases {
        let file = npy(2, descr, "True", shape, data);
        assert_problem(sheet(file).and_then(series::<u8>), None, cause);
    }
    let whole = npy(1, "'<f4'", "False", "(1,)", &[0; 4]);
    assert!((0..whole.len()).all(|len| sheet(&whole[..len]).and_then(series::<f32>).is_err()));
}
