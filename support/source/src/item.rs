//! A file's top-level items, and what each needs of the others.

use std::ops::Range;

use crate::code::{Language, code_of, is_in_word, words};
use crate::lines::Lines;
use crate::names;

/// A function, a type, a constant or the like, with the comment above it.
#[derive(Debug, PartialEq)]
pub struct Item {
    pub file: String,
    /// From 1.
    pub first_line: usize,
    pub text: String,
    /// What it defines for device code to use.
    pub names: Vec<String>,
}

impl Item {
    pub fn all_in(file: &str, source: &str) -> Vec<Self> {
        let language: Language = Language::of(file);
        let lines: Lines = Lines::new(source, language);
        let item = |(range, code): (Range<usize>, String)| {
            let (first_line, text): (usize, String) =
                (range.start + 1, lines.text[range].join("\n"));
            let names: Vec<&str> = match text.contains("#[cfg(not(target_os") {
                true => Vec::new(),
                false => names::for_the_device(&code, language),
            };
            Self {
                file: file.to_owned(),
                first_line,
                text,
                names: names.into_iter().map(str::to_owned).collect(),
            }
        };
        lines.top_level().into_iter().map(item).collect()
    }

    pub fn holds(&self, file: &str, line: usize) -> bool {
        let end = self.first_line + self.text.lines().count();
        self.file == file && (self.first_line..end).contains(&line)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    /// The words of its code, other than fields and methods.
    pub fn mentions(&self) -> Vec<String> {
        let code = code_of(&self.text).replace("..", " ");
        let chains = code.split(|c| !is_in_word(c) && c != '.');
        let heads = chains.filter_map(|chain| chain.split('.').next());
        heads
            .filter(|head| !head.is_empty())
            .map(str::to_owned)
            .collect()
    }

    /// For a Rust `use`: the words of its path, such as `crate`, `sums` and `block_sum`.
    pub fn imports(&self) -> Vec<String> {
        let code = code_of(&self.text);
        let mut path = words(&code).skip_while(|word| ["pub", "crate"].contains(word));
        match path.next() {
            Some("use") => path.map(str::to_owned).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it defines a C macro that takes arguments, or is the call of one.
    pub fn is_macro(&self) -> bool {
        let code: String = code_of(&self.text);
        let head: &str = code.trim_start().trim_start_matches("#define ");
        head.trim_start_matches(is_in_word).starts_with('(') && !self.file.ends_with(".rs")
    }

    /// The comment that its file opens with, if this is that.
    pub fn is_preface(&self) -> bool {
        self.first_line == 1 && self.names.is_empty() && self.text.starts_with("//")
    }
}
