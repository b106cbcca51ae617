//! Which answers can share one run of a compiler.
//!
//! The text decides only that. What an answer has taken in is for the compiler to say.

use warpwise_source::{Function, code_of, words};

use super::Numbered;
use super::job::needs_copy;
use crate::answer::Answer;
use crate::set::{Kind, Language};

/// With these a file could see its neighbours, or be seen by them.
const OUTWARD_IN_RUST: [&str; 12] = [
    "crate",
    "super",
    "mod",
    "extern",
    "include",
    "include_str",
    "include_bytes",
    "macro_export",
    "macro_use",
    "no_mangle",
    "export_name",
    "global_asm",
];
/// A pragma outlasts its file. Digraphs, pasted tokens and joined lines can hide what else does.
const OUTWARD_IN_C: [&str; 6] = ["_Pragma", "%:", "<%", "%>", "##", "\\\n"];
/// They are all that `xtask` includes before any answer.
const INCLUDED_ALREADY: [&str; 6] = ["assert", "float", "limits", "math", "stdint", "stdio"];

/// A batch has one language, and an exercise only once, since its kernel has one name.
pub fn plan<'a>(answers: &'a [Answer<'a>]) -> Vec<Vec<Numbered<'a>>> {
    let (mut batches, mut singles): (Vec<Vec<Numbered>>, Vec<Vec<Numbered>>) = Default::default();
    for (index, answer) in answers.iter().enumerate() {
        let goes_with = |(_, other): &Numbered| {
            other.language == answer.language && other.exercise.name != answer.exercise.name
        };
        let has_room = |batch: &&mut Vec<Numbered>| batch.iter().all(goes_with);
        match batches.iter_mut().find(has_room) {
            _ if !keeps_to_itself(answer) => singles.push(vec![(index, answer)]),
            Some(batch) => batch.push((index, answer)),
            None => batches.push(vec![(index, answer)]),
        }
    }
    batches.append(&mut singles);
    batches
}

fn keeps_to_itself(answer: &Answer) -> bool {
    if answer.refusal.is_some() || answer.exercise.kind == Kind::Program || needs_copy(answer) {
        return false;
    }
    let mut lines = (answer.text.trim_start_matches('\u{feff}').lines())
        .map(str::trim)
        .filter(|line: &&str| !is_mere_comment(line));
    if answer.language == Language::Rust {
        return !(lines.flat_map(words)).any(|word: &str| OUTWARD_IN_RUST.contains(&word));
    }
    let text: &str = &Vec::from_iter(answer.text.lines().map(str::trim_end)).join("\n");
    let (code, kernel): (String, &str) = (code_of(text), &answer.exercise.kernel());
    !OUTWARD_IN_C.iter().any(|sign: &&str| text.contains(sign))
        && lines.all(is_harmless)
        // The kernel's own. An `extern __shared__` array is one for all who give it the same name.
        && words(&code).filter(|word: &&str| *word == "extern").count() == 1
        && Function::find(text, warpwise_source::Language::C, kernel).is_some()
        && is_one_function(&code)
}

/// Even inside a string or a longer comment, such a line holds no code.
fn is_mere_comment(line: &str) -> bool {
    line.starts_with("//") && !line.contains('"') && !line.contains("*/")
}

/// `xtask` ends a macro with its file, if it is defined in this plain way.
fn is_harmless(line: &str) -> bool {
    let Some(directive) = line.strip_prefix('#') else {
        return !line.contains('#');
    };
    match Vec::from_iter(words(directive))[..] {
        ["define", name, ..] => {
            line.starts_with(&format!("#define {name}")) && !line.contains(['{', '}', ';'])
        }
        ["pragma", "unroll", ..] => true,
        ["include", header, "h"] => INCLUDED_ALREADY.contains(&header),
        ["include", header] => (header.strip_prefix('c'))
            .is_some_and(|header: &str| INCLUDED_ALREADY.contains(&header)),
        _ => false,
    }
}

/// A neighbour would see any other name that a file in C declares.
fn is_one_function(code: &str) -> bool {
    let (mut depth, mut outline): (isize, String) = (0, String::new());
    for c in code.chars() {
        depth -= isize::from(c == '}');
        outline.extend((depth <= 0 && "{;}".contains(c)).then_some(c));
        depth += isize::from(c == '{');
    }
    outline == "{}"
}
