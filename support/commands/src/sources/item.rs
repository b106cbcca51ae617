//! Cuts a file of Rust or C into its top-level items. It knows enough of both languages for code
//! that is formatted as the lessons are: every item starts on a line of its own.

use warpwise_words::{is_in_word, words};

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
        let lines: Vec<_> = source.lines().collect();
        let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
        for (index, line) in lines.iter().enumerate() {
            let code = code_of(line);
            depth += code.matches(['(', '[', '{']).count();
            depth = depth.saturating_sub(code.matches([')', ']', '}']).count());

            let is_blank = line.trim().is_empty();
            let next = lines.get(index + 1).map_or("", |next| next.trim());
            if depth == 0 && (is_blank || ends_item(code.trim(), next)) {
                let text = lines[start..=index].join("\n");
                if !text.trim().is_empty() {
                    items.push(Self::new(file, start + 1, text.trim_end()));
                }
                start = index + 1;
            }
        }
        items
    }

    fn new(file: &str, first_line: usize, text: &str) -> Self {
        let code = code_of(text);
        let names = if file.ends_with(".rs") {
            Vec::from_iter(rust_name(&code))
        } else {
            c_names(&code)
        };
        Self {
            file: file.to_owned(),
            first_line,
            text: text.to_owned(),
            names: names.into_iter().map(str::to_owned).collect(),
        }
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

    pub fn is_macro(&self) -> bool {
        self.text.contains("macro_rules!")
    }

    /// The comment that its file opens with, if this is that.
    pub fn is_preface(&self) -> bool {
        self.first_line == 1 && self.names.is_empty() && self.text.starts_with("//")
    }
}

/// Without comments, and without what stands in strings.
fn code_of(text: &str) -> String {
    let lines = text.lines().map(|line| {
        let unquoted: String = line.replace("\\\"", "").split('"').step_by(2).collect();
        unquoted.split("//").next().unwrap_or_default().to_owned()
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether an item ends with `code`, given that no bracket is open.
fn ends_item(code: &str, next_line: &str) -> bool {
    let is_directive = code.starts_with('#') && !code.starts_with("#[");
    // In C, a macro that defines kernels is called without a semicolon.
    let is_macro_call = code.ends_with(')') && !next_line.starts_with(['{', '-', 'w']);
    next_line.is_empty()
        || next_line == "#pragma once"
        || code.ends_with([';', '}'])
        || (is_directive && !code.ends_with('\\'))
        || is_macro_call
}

fn rust_name(code: &str) -> Option<&str> {
    const DEFINING: [&str; 8] = [
        "const",
        "enum",
        "fn",
        "macro_rules",
        "static",
        "struct",
        "trait",
        "type",
    ];
    let is_for_the_host = code.contains("#[cfg(not(target_os");
    let head = code
        .lines()
        .find(|line| !line.is_empty() && !line.starts_with('#'));
    let head = head.filter(|_| !is_for_the_host)?;
    let mut head_words =
        words(head).skip_while(|word| ["pub", "crate", "super", "unsafe"].contains(word));
    match head_words.next()? {
        // The last type or trait that it names: not `T`, and not `f32`.
        "impl" => head_words
            .filter(|word| word.len() > 1 && word.starts_with(char::is_uppercase))
            .last(),
        word if DEFINING.contains(&word) => head_words
            .find(|word| !["fn", "mut", "unsafe"].contains(word))
            .filter(|&name| name != "_"),
        _ => None,
    }
}

/// None for host code, whose functions and variables here are all `static` or `main`.
fn c_names(code: &str) -> Vec<&str> {
    let code = code.trim_start();
    let (head, body) = code.split_once('{').unwrap_or((code, ""));
    let has = |keyword| words(head).any(|word| word == keyword);
    if let Some(definition) = code.strip_prefix("#define") {
        words(definition).take(1).collect()
    } else if has("enum") {
        body.split(',')
            .filter_map(|entry| words(entry).next())
            .collect()
    } else if has("struct") || (has("typedef") && !head.contains('(')) {
        Vec::from_iter(words(head).last())
    } else if ["__global__", "__device__", "__constant__", "__shared__"]
        .into_iter()
        .any(has)
    {
        let bounds = head.split_once("__launch_bounds__");
        let declarator = bounds.and_then(|(_, rest)| rest.split_once(')'));
        let declarator = declarator.map_or(head, |(_, rest)| rest);
        Vec::from_iter(
            declarator
                .split(['(', '[', '='])
                .next()
                .and_then(|start| words(start).last()),
        )
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(file: &str, source: &str) -> Vec<(usize, String)> {
        let items = Item::all_in(file, source).into_iter();
        items
            .map(|item| (item.first_line, item.names.join(" ")))
            .collect()
    }

    #[test]
    fn rust_items_keep_their_comments_and_attributes() {
        let source = "//! About.\r\n\r\nuse a::B;\r\n/// Not (closed.\r\n#[repr(C)]\r\npub struct Cell<T>(T);\r\n\
                      impl<T> Cell<T> {\r\n\r\n    fn d() { print(\"{ // \") }\r\n}\r\npub(crate) const fn e() {}";
        let expected = [(1, ""), (3, ""), (4, "Cell"), (7, "Cell"), (11, "e")];
        assert_eq!(
            outline("x.rs", source),
            expected.map(|(line, name)| (line, name.into()))
        );
    }

    #[test]
    fn only_the_device_code_of_c_has_names() {
        let source = "#define A(x) \\\n    b(x)\nA(1)\nenum { C = 1, D };\ntemplate <int N>\n__device__ int e(int f) {}\n\
                      __global__ void __launch_bounds__(C) g() {}\n__constant__ int H[C];\nstatic int i(void) {}";
        let expected = [
            (1, "A"),
            (3, ""),
            (4, "C D"),
            (5, "e"),
            (7, "g"),
            (8, "H"),
            (9, ""),
        ];
        assert_eq!(
            outline("x.cu", source),
            expected.map(|(line, name)| (line, name.into()))
        );
    }

    #[test]
    fn comments_and_methods_mention_nothing() {
        let item = Item::new("x.rs", 1, "a(0..B).sum(); // c");
        assert_eq!(item.mentions(), ["a", "0", "B"]);
    }
}
