//! Telling code from comments and strings.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    C,
}

impl Language {
    /// What is not Rust is taken for C.
    pub fn of(file: &str) -> Self {
        if file.ends_with(".rs") {
            Self::Rust
        } else {
            Self::C
        }
    }
}

/// `text` with spaces for its comments, and quotes for all of each string or character. Its lines
/// stay where they are.
pub fn code_of(text: &str) -> String {
    let (mut code, mut rest): (String, &str) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let (len, filler): (usize, char) = prose_at(rest).unwrap_or((next.len_utf8(), next));
        let blanked = |c: char| if c == '\n' { c } else { filler };
        code.extend(rest[..len].chars().map(blanked));
        rest = &rest[len..];
    }
    code
}

pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !is_in_word(c))
        .filter(|word: &&str| !word.is_empty())
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// How many brackets are open after `c`.
pub fn depth_after(depth: usize, c: char) -> usize {
    match c {
        '(' | '[' | '{' => depth + 1,
        ')' | ']' | '}' => depth.saturating_sub(1),
        _ => depth,
    }
}

/// The length of the comment, string or character that `text` starts with, and what stands in for it.
fn prose_at(text: &str) -> Option<(usize, char)> {
    let through = |start: usize, end: &str| {
        (text[start..].find(end)).map_or(text.len(), |at: usize| start + at + end.len())
    };
    Some(match text.as_bytes() {
        [b'/', b'/', ..] => (through(2, "\n"), ' '),
        [b'/', b'*', ..] => (through(2, "*/"), ' '),
        [b'r', b'#', b'"', ..] => (through(3, "\"#"), '"'),
        [b'"', ..] | [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => (quoted_len(text), '"'),
        // Any other apostrophe starts a lifetime, or a character that is no bracket and no quote.
        _ => return None,
    })
}

fn quoted_len(text: &str) -> usize {
    let (bytes, mut at): (&[u8], usize) = (text.as_bytes(), 1);
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}
