//! Which answers can share one run of a compiler.
//!
//! The text decides only that. What an answer has taken in is for the compiler to say.

use warpwise_source::{Function, code_of, words};

use super::Numbered;
use super::job::needs_copy;
use crate::answer::Answer;
use crate::set::{Case, Kind, Language, Launch};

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
const OUTWARD_IN_C: [&str; 3] = ["_Pragma", "namespace", "main"];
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
    let code: &str = &code_of(&answer.text);
    let has_any = |outward: &[&str]| words(code).any(|word: &str| outward.contains(&word));
    if answer.language == Language::Rust {
        return !has_any(&OUTWARD_IN_RUST);
    }
    // Each file gets a namespace, which would change the name of a variable that the judge sets.
    let mut launches = answer.exercise.cases.iter().filter_map(Case::launch);
    let kernel: &str = &answer.exercise.kernel();
    !has_any(&OUTWARD_IN_C)
        && launches.all(|launch: &Launch| launch.symbols.is_empty())
        && words(code)
            .filter(|word: &&str| *word == "__global__")
            .count()
            == 1
        && code.matches("extern \"").count() == 1
        && Function::find(&answer.text, warpwise_source::Language::C, kernel).is_some()
        && code.lines().all(is_harmless)
}

fn is_harmless(line: &str) -> bool {
    let Some(directive) = line
        .trim_start_matches(['\u{feff}', ' ', '\t'])
        .strip_prefix('#')
    else {
        return true;
    };
    match Vec::from_iter(words(directive))[..] {
        ["define", ..] | ["pragma", "unroll", ..] => true,
        ["include", header, "h"] => INCLUDED_ALREADY.contains(&header),
        ["include", header] => (header.strip_prefix('c'))
            .is_some_and(|header: &str| INCLUDED_ALREADY.contains(&header)),
        _ => false,
    }
}
