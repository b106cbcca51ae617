//! A block of commands must run when a reader copies it into a shell.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

/// How the book starts `warpwise`. It works in any checkout, with nothing installed.
pub const PROGRAM: &str = "cargo run -p host --";
const SHELLS: [&str; 6] = ["sh", "bash", "zsh", "shell", "console", "powershell"];

pub fn problems(page: &str, text: &str) -> Vec<String> {
    let mut problems: Vec<String> = Vec::new();
    let mut open: Option<(usize, String, String)> = None;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(kind)), _) => {
                let line: usize = text[..range.start].matches('\n').count() + 1;
                open = Some(match kind {
                    CodeBlockKind::Fenced(language) => {
                        (line + 1, language.to_string(), String::new())
                    }
                    CodeBlockKind::Indented => (line, String::new(), String::new()),
                });
            }
            (Event::Text(part), Some((_, _, code))) => *code += &part,
            (Event::End(TagEnd::CodeBlock), Some((first, language, code))) => {
                for (below, cure) in faults(language, code) {
                    problems.push(format!(
                        "{page}:{}: this would not run when pasted: {cure}",
                        *first + below
                    ));
                }
                open = None;
            }
            _ => {}
        }
    }
    problems
}

/// Each faulty line, counted from 0, and its cure.
fn faults(language: &str, code: &str) -> Vec<(usize, String)> {
    let is_shell: bool = SHELLS.contains(&language)
        || (language.is_empty() && (code.starts_with("cargo ") || code.starts_with("warpwise ")));
    let (mut faults, mut is_continued): (Vec<(usize, String)>, bool) = (Vec::new(), false);
    for (number, line) in code.lines().enumerate() {
        let cure: Option<String> = match line.starts_with("$ ") {
            true => Some("leave out the `$`, and give any output a block of its own".into()),
            false if is_shell => fault(line, is_continued),
            false => None,
        };
        faults.extend(cure.map(|cure: String| (number, cure)));
        is_continued = line.ends_with('\\');
    }
    faults
}

fn fault(line: &str, is_continued: bool) -> Option<String> {
    // With whatever is quoted left out.
    let bare: String = line
        .split(['\'', '"'])
        .step_by(2)
        .collect::<Vec<&str>>()
        .join("_");
    if bare
        .split_whitespace()
        .any(|word: &str| word.starts_with('#'))
    {
        return Some("zsh takes a `# comment` as arguments; say it in the prose".into());
    }
    let commands = bare.split(['&', '|', ';']).skip(usize::from(is_continued));
    if commands
        .filter_map(|command: &str| command.split_whitespace().next())
        .any(|program: &str| program == "warpwise")
    {
        return Some(format!("`warpwise` is not on the path; write `{PROGRAM}`"));
    }
    if bare.contains(['[', ']']) {
        return Some("zsh takes brackets as a pattern; put them in quotation marks".into());
    }
    let first: &str = line
        .split(' ')
        .next()
        .filter(|_: &&str| !is_continued && !line.is_empty())?;
    let is_program: bool = first
        .starts_with(|c: char| c.is_ascii_lowercase() || "./~$".contains(c))
        && !first.ends_with(':');
    (!is_program && !first.contains('='))
        .then(|| "it looks like output, which needs a `text` block of its own".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_shell_would_stumble_on_is_named_with_its_line() {
        for (language, line, cure) in [
            ("text", "$ cargo test", "`$`"),
            ("sh", "cargo test # all of them", "zsh"),
            ("", "# first", "zsh"),
            ("sh", "cd a && warpwise list", PROGRAM),
            ("sh", "cargo xtask try a --arg f32[4]", "brackets"),
            ("sh", "Ran on the emulator.", "output"),
            ("sh", "error: no", "output"),
        ] {
            let found = problems(
                "a.md",
                &format!("Run:\n\n```{language}\ncargo build\n{line}\n```\n"),
            );
            assert!(
                found.len() == 1 && found[0].starts_with("a.md:5:") && found[0].contains(cure),
                "{found:?}"
            );
        }
    }

    #[test]
    fn quoted_text_continued_lines_and_other_languages_pass() {
        let page = "```sh\nA=1 ./b 'f32[4]' \"a # b\" c#d \\\n    warpwise\n\n```\n```toml\na = [1] # b\n```\n";
        assert_eq!(problems("a.md", page), [""; 0]);
    }
}
