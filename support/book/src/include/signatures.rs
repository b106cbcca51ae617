//! The sources are 100 columns wide, and half of a laptop's screen holds about 72. A signature
//! that wraps is hard to read, so a long one is shown with a parameter on each line.

use warpwise_source::Language;

const WIDTH: usize = 72;

pub fn narrowed(code: &str, language: Language) -> String {
    let code: String = (code.split_inclusive('\n'))
        .map(|line: &str| with_body_below(line, language).unwrap_or(line.to_owned()))
        .collect();
    let (mut shown, mut rest): (String, &str) = (String::new(), &code);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let (text, len): (String, usize) = (starts_a_function(line, language))
            .then(|| broken_up(rest, language))
            .flatten()
            .unwrap_or((line.to_owned(), line.len()));
        shown += &text;
        rest = &rest[len..];
    }
    shown
}

/// A long line that is a whole function, as three.
fn with_body_below(line: &str, language: Language) -> Option<String> {
    let (signature, body): (&str, &str) = line.trim_end().strip_suffix(" }")?.split_once(" { ")?;
    let (margin, end): (&str, &str) = (margin(line), &line[line.trim_end().len()..]);
    (line.trim_end().len() > WIDTH && starts_a_function(line, language))
        .then(|| format!("{signature} {{\n{margin}    {body}\n{margin}}}{end}"))
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn starts_a_function(line: &str, language: Language) -> bool {
    let mut words = line
        .split(['(', '/'])
        .next()
        .unwrap_or_default()
        .split_whitespace();
    words.any(|word: &str| match language {
        Language::Rust => word == "fn",
        Language::C => matches!(word, "__global__" | "__device__"),
    })
}

/// The signature that `code` starts with, up to the end of its parameters, and how much of `code`
/// that replaces. `None` if it is best left as it is.
fn broken_up(code: &str, language: Language) -> Option<(String, usize)> {
    let signature: &str = &code[..code.find('{')?];
    let is_narrow: bool = signature.lines().all(|line: &str| line.len() < WIDTH);
    let is_broken_by_rustfmt: bool = language == Language::Rust && signature.contains('\n');
    if is_narrow || is_broken_by_rustfmt || signature.contains("//") {
        return None;
    }
    let marks: Vec<usize> = marks_of_parameters(signature)?;
    let margin: &str = margin(code);
    let parameters = marks.windows(2).map(|ends: &[usize]| {
        let words: Vec<&str> = code[ends[0] + 1..ends[1]].split_whitespace().collect();
        format!("\n{margin}    {}", words.join(" "))
    });
    let (head, list): (&str, String) = (&code[..=marks[0]], Vec::from_iter(parameters).join(","));
    let comma: &str = if language == Language::Rust { "," } else { "" };
    (!list.trim().is_empty()).then(|| {
        (
            format!("{head}{list}{comma}\n{margin}"),
            marks[marks.len() - 1],
        )
    })
}

/// Where the parentheses round the parameters are, and the commas between them.
fn marks_of_parameters(signature: &str) -> Option<Vec<usize>> {
    let (mut marks, mut depth): (Vec<usize>, usize) = (Vec::new(), 0);
    for (at, mark) in signature.char_indices() {
        let before: &str = &signature[..at];
        let is_attribute: bool = before.ends_with("__") || before.ends_with("pub");
        match mark {
            '(' if depth == 0 && !is_attribute => (marks, depth) = (vec![at], 1),
            ')' if depth == 1 && !marks.is_empty() => return Some([marks, vec![at]].concat()),
            ',' if depth == 1 && !marks.is_empty() => marks.push(at),
            ';' | '=' if depth == 0 => return None,
            '>' if before.ends_with('-') => {}
            '(' | '[' | '<' => depth += 1,
            ')' | ']' | '>' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_signature_gets_a_line_for_each_parameter() {
        let rust = "pub fn weigh<F: Fn(u8)>(each: impl Fn(u32, u32) -> f32, all: Pair<[u8; 2], F>) -> (u8, u8) {\n}";
        assert_eq!(
            narrowed(rust, Language::Rust),
            "pub fn weigh<F: Fn(u8)>(\n    each: impl Fn(u32, u32) -> f32,\n    all: Pair<[u8; 2], F>,\n) -> (u8, u8) {\n}"
        );
        let c = "// a\n__global__ void __launch_bounds__(256, 2) weigh(const float *values, size_t len,\n      float *sum) {\n}";
        assert_eq!(
            narrowed(c, Language::C),
            "// a\n__global__ void __launch_bounds__(256, 2) weigh(\n    const float *values,\n    size_t len,\n    float *sum\n) {\n}"
        );
    }

    #[test]
    fn a_long_function_on_one_line_gets_its_body_below() {
        let (signature, body) = (
            "__global__ void add(int a, int b, int *sum) {",
            "*sum = 1000000 * a + 1000 * b;",
        );
        let shown = narrowed(&format!("{signature} {body} }}\n"), Language::C);
        assert_eq!(shown, format!("{signature}\n    {body}\n}}\n"));
    }

    #[test]
    fn other_code_stays_as_it_is() {
        let long = "x".repeat(80);
        for code in [
            format!("__device__ int {long};\nvoid f(int a) {{}}"),
            format!("// __global__ {long}(a, b) {{\n__global__ void f(int a, int b) {{}}"),
        ] {
            assert_eq!(narrowed(&code, Language::C), code);
        }
    }
}
