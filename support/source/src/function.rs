//! A function in anyone's file, however that is formatted. Where in doubt, this gives up.

use crate::code::{Language, code_of, depth_after, is_in_word, words};

/// Each may cost a pass over the file, so that many more would look like a hang.
const MOST_CANDIDATES: usize = 100;

/// Its parts are code, without their outer brackets.
pub struct Function {
    language: Language,
    /// On one line.
    pub parameters: String,
    pub body: String,
}

impl Function {
    /// `None` unless `text` defines exactly one of this name.
    pub fn find(text: &str, language: Language, name: &str) -> Option<Self> {
        let code: String = code_of(text);
        let sides = (code.match_indices(name))
            .map(|(at, _): (usize, &str)| (&code[..at], code[at + name.len()..].trim_start()));
        let candidates = sides.filter(|(before, after): &(&str, &str)| {
            !before.ends_with(is_in_word)
                && after.starts_with(['(', '<'])
                && (language == Language::C || before.trim_end().ends_with("fn"))
        });
        let mut all = (candidates.take(MOST_CANDIDATES))
            .filter_map(|(_, after): (&str, &str)| Self::after_its_name(after, language));
        all.next().filter(|_| all.next().is_none())
    }

    /// As the PTX has them, where a Rust slice is two.
    pub fn parameter_names(&self) -> Option<Vec<String>> {
        let mut names: Vec<String> = Vec::new();
        for parameter in self.parameters.split_terminator(',') {
            let (declarator, kind): (&str, &str) = match self.language {
                Language::Rust => parameter.split_once(':')?,
                Language::C => (parameter.split('[').next()?, ""),
            };
            let name: &str = words(declarator).last()?;
            names.push(name.to_owned());
            names.extend(is_slice(kind.trim()).then(|| format!("{name}.len()")));
        }
        Some(names)
    }

    fn after_its_name(after: &str, language: Language) -> Option<Self> {
        // Only in Rust do generics follow the name, and a result's type the parameters.
        let skip_to = |bracket: char, code| match language {
            Language::Rust => from(bracket, code),
            Language::C => Some(code),
        };
        let (parameters, rest): (&str, &str) = bracketed('(', skip_to('(', after)?)?;
        let (body, _): (&str, &str) = bracketed('{', skip_to('{', rest)?)?;
        let parameters: String = Vec::from_iter(parameters.split_whitespace()).join(" ");
        Some(Self {
            language,
            parameters: parameters.trim_end_matches(',').to_owned(),
            body: body.to_owned(),
        })
    }
}

fn from(bracket: char, code: &str) -> Option<&str> {
    Some(&code[code.find(bracket)?..])
}

/// What is inside the brackets that `code` starts with, and what follows them.
fn bracketed(opening: char, code: &str) -> Option<(&str, &str)> {
    let (code, mut depth): (&str, usize) = (code.trim_start().strip_prefix(opening)?, 1);
    code.split_once(|c: char| {
        depth = depth_after(depth, c);
        depth == 0
    })
}

/// `&[T]` and `&[[T; 4]]` are slices, but `&[T; 4]` is not.
fn is_slice(kind: &str) -> bool {
    let inside: Option<&str> = kind
        .strip_prefix("&[")
        .and_then(|kind: &str| kind.strip_suffix(']'));
    inside.is_some_and(|inside: &str| !inside.rsplit(']').next().unwrap_or(inside).contains(';'))
}
