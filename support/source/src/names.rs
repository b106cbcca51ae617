//! What a piece of code defines.

use crate::code::{Language, is_in_word, words};

const RUST_DEFINERS: [&str; 8] = [
    "const",
    "enum",
    "fn",
    "macro_rules!",
    "static",
    "struct",
    "trait",
    "type",
];
const RUST_QUALIFIERS: [&str; 7] = [
    "pub",
    "pub(crate)",
    "pub(super)",
    "safe",
    "unsafe",
    "async",
    "extern",
];
const C_DEVICE_QUALIFIERS: [&str; 4] = ["__global__", "__device__", "__constant__", "__shared__"];

/// The name of the definition that `code` starts with, which keeps its indentation.
pub fn defined_by(code: &str, language: Language) -> Option<&str> {
    match language {
        Language::Rust => rust_name(code),
        Language::C => c_name(code),
    }
}

/// What a top-level item defines for device code to use. An `impl` goes by its type or trait.
pub fn for_the_device(code: &str, language: Language) -> Vec<&str> {
    let (head, body): (&str, &str) = code.split_once('{').unwrap_or((code, ""));
    let has = |keyword: &str| words(head).any(|word: &str| word == keyword);
    let is_shared_with_the_host: bool =
        head.starts_with("#define") || has("struct") || (has("typedef") && !head.contains('('));
    match language {
        Language::Rust if head.starts_with("impl") || head.starts_with("unsafe impl") => {
            // Not `T`, and not `f32`.
            let is_named = |word: &&str| word.len() > 1 && word.starts_with(char::is_uppercase);
            Vec::from_iter(words(head).filter(is_named).last())
        }
        Language::C if has("enum") => (body.split(','))
            .filter_map(|entry: &str| words(entry).next())
            .collect(),
        Language::C if !is_shared_with_the_host && !C_DEVICE_QUALIFIERS.into_iter().any(has) => {
            Vec::new()
        }
        _ => Vec::from_iter(defined_by(code, language)),
    }
}

fn rust_name(code: &str) -> Option<&str> {
    let mut parts = (code.split_whitespace())
        .skip_while(|part: &&str| RUST_QUALIFIERS.contains(part) || part.starts_with('"'));
    parts
        .next()
        .filter(|part: &&str| RUST_DEFINERS.contains(part))?;
    let rest: &str = parts.find(|part: &&str| !["fn", "mut", "unsafe"].contains(part))?;
    words(rest).next().filter(|&name: &&str| name != "_")
}

/// Nothing but a type and its qualifiers comes before the name.
fn c_name(code: &str) -> Option<&str> {
    if let Some(definition) = code.strip_prefix("#define") {
        return words(definition).next();
    }
    let is_top_level: bool = !code.starts_with(char::is_whitespace);
    let mut code: &str = code.trim_start();
    if code.starts_with("template") {
        code = code.split_once('>')?.1;
    }
    let mut end: usize = code.find(['(', '[', '{', '=', ';'])?;
    if code[..end].ends_with("__launch_bounds__") || code[..end].ends_with("alignas") {
        code = code.split_once(')')?.1;
        end = code.find(['(', '[', '{', '=', ';'])?;
    }
    let (kind, name): (&str, &str) = code[..end].trim_end().rsplit_once(char::is_whitespace)?;
    let name: &str = name.trim_start_matches(['*', '&']);
    // As in `Tile<8, 16>`.
    let has_arguments: bool = kind.contains('<') && kind.ends_with('>');
    let is_in_type = |c: char| {
        is_in_word(c) || c.is_whitespace() || ":<>\"*&".contains(c) || (c == ',' && has_arguments)
    };
    let is_type: bool = kind.chars().all(is_in_type)
        && !kind.trim_end().ends_with(':')
        && !words(kind).any(|word: &str| ["return", "else", "case"].contains(&word));
    // A local variable may have a function's name.
    let is_wanted: bool = is_top_level || code[end..].starts_with(['(', '[']);
    (is_type && is_wanted && name.chars().all(is_in_word)).then_some(name)
}
