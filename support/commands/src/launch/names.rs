//! Matching what a user calls a kernel or a variable with C++'s mangled names.

use cpp_demangle::{DemangleOptions, Symbol};
use strsim::levenshtein;

use crate::report::grouped;

const MOST_LISTED: usize = 8;
/// A library's templates have names of thousands of characters.
const LONGEST_SHOWN: usize = 100;

/// The indices of the symbols that answer to `name`. `_ZN2ns3addIfLj8EEEvPT_` answers to that, to
/// `ns::add<float, (unsigned int)8>`, `ns::add` and `add`, and failing those to `add<float,8>`.
pub fn matching(name: &str, symbols: &[&str]) -> Vec<usize> {
    if let Some(exact) = symbols.iter().position(|&symbol: &&str| symbol == name) {
        return vec![exact];
    }
    let those = |answers: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..symbols.len())
            .filter(|&index: &usize| answers(&plain_name(symbols[index])))
            .collect()
    };
    let as_spelt: Vec<usize> =
        those(&|plain: &str| [plain, without_template(plain), bare(plain)].contains(&name));
    if !as_spelt.is_empty() {
        return as_spelt;
    }
    let name: String = simplified(name);
    those(&|plain: &str| {
        let plain: &str = &simplified(plain);
        let start: usize = without_template(plain).len() - bare(plain).len();
        [plain, &plain[start..], without_template(plain), bare(plain)].contains(&&*name)
    })
}

/// All the symbols if they are few, and otherwise those most like `name`.
pub fn nearest(name: &str, symbols: &[&str]) -> String {
    let mut indices: Vec<usize> = (0..symbols.len()).collect();
    if symbols.len() > MOST_LISTED {
        let name: String = clipped(&simplified(name));
        indices.sort_by_cached_key(|&index: &usize| {
            let other: String = clipped(&simplified(&plain_name(symbols[index])));
            (
                levenshtein(bare(&name), bare(&other)),
                levenshtein(&name, &other),
            )
        });
    }
    first_few(&indices, |index: usize| {
        clipped(&without_casts(&plain_name(symbols[index])))
    })
}

/// With their mangled names, since overloads differ in nothing else.
pub fn listed(indices: &[usize], symbols: &[&str]) -> String {
    first_few(indices, |index: usize| match plain_name(symbols[index]) {
        plain if plain == symbols[index] => clipped(&plain),
        plain => format!("{} ({})", clipped(&plain), clipped(symbols[index])),
    })
}

fn first_few(indices: &[usize], describe: impl Fn(usize) -> String) -> String {
    let first: &[usize] = &indices[..indices.len().min(MOST_LISTED)];
    let names: Vec<String> = first.iter().copied().map(describe).collect();
    match indices.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {} more", names.join(", "), grouped(more)),
    }
}

fn clipped(name: &str) -> String {
    match name.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}

pub fn plain_name(symbol: &str) -> String {
    let options: DemangleOptions = DemangleOptions::new().no_params().no_return_type();
    let plain: Option<String> = (Symbol::new(symbol).ok())
        .filter(|_: &Symbol<&str>| symbol.starts_with("_Z"))
        .and_then(|symbol: Symbol<&str>| symbol.demangle_with_options(&options).ok());
    plain.unwrap_or_else(|| symbol.to_owned())
}

/// One spelling for all the ways in which people and tools write a template's arguments.
fn simplified(name: &str) -> String {
    let is_mark = |c: char| !c.is_alphanumeric() && c != '_';
    let mut simple: String = String::new();
    for piece in without_casts(name).split_inclusive(is_mark) {
        let (word, mark): (&str, &str) = piece.split_at(piece.trim_end_matches(is_mark).len());
        simple += match word {
            "true" => "1",
            "false" => "0",
            "int" if simple.ends_with("unsigned") => "",
            _ if word.starts_with(char::is_numeric) => word.trim_end_matches(['u', 'U', 'l', 'L']),
            _ => word,
        };
        simple += mark.trim();
    }
    simple
}

/// `(unsigned int)256` becomes `256`.
fn without_casts(name: &str) -> String {
    let is_number =
        |text: &str| (text.trim_start()).starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let mut pieces: std::str::Split<char> = name.split('(');
    let mut kept: String = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once(')') {
            Some((_, rest)) if is_number(rest) => kept += rest,
            _ => kept.extend(["(", piece]),
        }
    }
    kept
}

fn without_template(plain: &str) -> &str {
    plain.split('<').next().unwrap_or(plain)
}

pub fn bare(plain: &str) -> &str {
    without_template(plain).rsplit("::").next().unwrap_or(plain)
}
