//! Code, chosen by lines of `FILE [ITEM…] [from TEXT [to TEXT]]`.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Error, Result, bail};
use warpwise_source::{Language, Lines};

use super::{fenced, signatures};
use crate::files;

/// Two languages stand side by side in the book. A git host drops the classes and stacks them.
pub fn render(root: &Path, selectors: &[Vec<String>]) -> Result<String> {
    let (mut rust, mut c, mut last_file) = (Vec::new(), Vec::new(), "");
    for selector in selectors {
        let (file, words) = selector.split_first().context("expected a file")?;
        let (language, column) = match file.rsplit_once('.') {
            Some((_, "rs")) => (Language::Rust, &mut rust),
            Some((_, "cu" | "cuh")) => (Language::C, &mut c),
            _ => bail!("{file} is neither Rust nor CUDA C"),
        };
        let code = select(&files::read(root, file)?, language, words)
            .with_context(|| format!("in {file}"))?;
        let place = if file == last_file { "…" } else { file };
        column.push(format!(
            "// {place}\n{}",
            signatures::narrowed(&code, language)
        ));
        last_file = file;
    }
    let [rust_block, c_block] =
        [("rust", &rust), ("cpp", &c)].map(|(tag, column)| fenced(tag, &column.join("\n\n")));
    Ok(match (rust.is_empty(), c.is_empty()) {
        (_, true) => rust_block,
        (true, _) => c_block,
        _ => format!(
            "<div class=\"twins\"><div>\n\n**Rust**\n\n{rust_block}\n\n</div><div>\n\n\
             **CUDA C**\n\n{c_block}\n\n</div></div>"
        ),
    })
}

pub fn select(text: &str, language: Language, words: &[String]) -> Result<String> {
    let lines: Lines = Lines::new(text, language);
    let item = |name: &str| lines.definition(name).map_err(Error::msg);
    let shown = |range: Range<usize>| unindented(&lines.text[range]);
    let part = |name: &str, from: &str, to: &str| {
        let part: Result<Range<usize>> = lines.part(item(name)?, from, to).map_err(Error::msg);
        part.map(shown).with_context(|| format!("in `{name}`"))
    };
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => Ok(text.trim_end().to_owned()),
        [name, "from", from] => part(name, from, from),
        [name, "from", from, "to", to] => part(name, from, to),
        ref names if !names.contains(&"from") => {
            let items = names.iter().map(|name| item(name).map(shown));
            Ok(items.collect::<Result<Vec<_>>>()?.join("\n\n"))
        }
        _ => bail!("expected `ITEM…` or `ITEM from TEXT [to TEXT]`"),
    }
}

fn unindented(lines: &[&str]) -> String {
    let written = lines.iter().filter(|line: &&&str| !line.trim().is_empty());
    let indents = written.map(|line: &&str| line.len() - line.trim_start_matches(' ').len());
    let margin: usize = indents.min().unwrap_or(0);
    let cut = lines
        .iter()
        .map(|line: &&str| line.get(margin..).unwrap_or(""));
    Vec::from_iter(cut).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_loses_its_margin_and_keeps_its_comment() {
        let text = "fn f() {\n    // Why.\n    let b = a\n        .twice();\n    done()\n}";
        let part = select(
            text,
            Language::Rust,
            &["f", "from", "let b"].map(String::from),
        );
        assert_eq!(part.unwrap(), "// Why.\nlet b = a\n    .twice();");
    }
}
