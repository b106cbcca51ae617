//! From a file's bytes to text with plain line ends.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Problem;

pub fn text(bytes: &[u8]) -> Result<String, Problem> {
    let refuse = |cause: &str| Err(Problem(None, cause.to_owned()));
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return refuse("this is a workbook or an archive; save the table as CSV");
    }
    // A byte-order mark overrides the guess.
    let (text, _, damaged) = guess_encoding(bytes).decode(bytes);
    // Old Windows programs end a file with Ctrl-Z, and some pad it with zeros.
    let text = text.trim_end_matches(['\x1a', '\0']);
    if damaged || text.contains('\0') {
        return refuse("this is not text in UTF-8, UTF-16 or Windows-1252");
    }
    if text.trim().is_empty() {
        return refuse("the file is empty");
    }
    let text = text
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    let visible = text
        .chars()
        .filter(|c| !matches!(c, '\u{feff}' | '\u{200b}'));
    Ok(visible.map(narrowed).collect())
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// East Asian keyboards type wide forms of the digits and of punctuation.
fn narrowed(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        _ => c,
    }
}
