//! Fits code into a width, and cuts nothing off.

use textwrap::{Options, WordSplitter};

/// Marks the rest of a line that was too long.
const CONTINUED: &str = "↪ ";

pub fn code(text: &str, width: usize) -> Vec<String> {
    let text = text.replace('\t', "    ");
    let lines: Vec<_> = text.lines().collect();
    let is_one_paragraph =
        |a: &&str, b: &&str| prose_margin(a).is_some_and(|margin| Some(margin) == prose_margin(b));

    let mut fitted = Vec::new();
    for paragraph in lines.chunk_by(is_one_paragraph) {
        if paragraph.iter().all(|line| line.chars().count() <= width) {
            fitted.extend(paragraph.iter().map(|&line| line.to_owned()));
            continue;
        }
        // Deep indentation would leave no room for the code.
        let depth = paragraph[0].len() - paragraph[0].trim_start().len();
        let indent = " ".repeat(depth.min(width / 3));
        let (first, later, skipped) = match prose_margin(paragraph[0]) {
            Some(margin) => (&margin[depth..], &margin[depth..], margin.len()),
            None => ("", CONTINUED, depth),
        };
        let words: Vec<_> = paragraph
            .iter()
            .flat_map(|line| line[skipped..].split_whitespace())
            .collect();
        let (first, later) = (format!("{indent}{first}"), format!("{indent}{later}"));
        let options = Options::new(width)
            .initial_indent(&first)
            .subsequent_indent(&later)
            .word_splitter(WordSplitter::NoHyphenation);
        fitted.extend(
            textwrap::wrap(&words.join(" "), options)
                .into_iter()
                .map(String::from),
        );
    }
    fitted
}

/// What stands before the words, in a line of comment that can flow: not a list, and not a table.
fn prose_margin(line: &str) -> Option<&str> {
    let mut marks = ["// ", "/// ", "//! "].into_iter();
    let words = marks.find_map(|mark| line.trim_start().strip_prefix(mark))?;
    (!words.starts_with([' ', '-'])).then(|| &line[..line.len() - words.len()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_flow_and_code_is_marked() {
        let text =
            "  // one two three four\n  // five\n  call(first, second, third);\n// -  as it is";
        let expected = [
            "  // one two three",
            "  // four five",
            "  call(first,",
            "  ↪ second, third);",
            "// -  as it is",
        ];
        assert_eq!(code(text, 20), expected);
    }
}
