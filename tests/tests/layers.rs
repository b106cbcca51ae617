//! Within each crate, imports between top-level modules go one way.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::{fs, path::Path};

use proc_macro2::{TokenStream, TokenTree};

#[derive(Default)]
struct Imports {
    /// The modules behind each name at the crate's root. Globs go by `*`, and stand for any other.
    homes: BTreeMap<String, BTreeSet<String>>,
    /// The names at the root that each top-level module uses.
    uses: BTreeMap<String, BTreeSet<String>>,
}

fn add(map: &mut BTreeMap<String, BTreeSet<String>>, key: &str, value: &str) {
    map.entry(key.into()).or_default().insert(value.into());
}

impl Imports {
    /// Reads tokens, not syntax, so that paths inside macros count. `stem` is the `a` of `a::{b}`.
    fn scan(&mut self, src: &Path, here: &[&str], stem: &[&str], tokens: TokenStream) {
        let texts: Vec<String> = tokens.clone().into_iter().map(|t| t.to_string()).collect();
        let words: Vec<&str> = texts.iter().map(String::as_str).collect();
        let mut path = Vec::new();
        for (at, token) in tokens.into_iter().enumerate() {
            let (before, word) = (&words[..at], words[at]);
            let item = before.rsplit(|w| w.ends_with([';', '}'])).next().unwrap();
            let is_export = here.is_empty() && (item.contains(&"use") || !stem.is_empty());
            let is_renaming = is_export && (word == "as" || before.ends_with(&["as"]));
            if !(word == ":" || before.ends_with(&[":", ":"]) || is_renaming) {
                path = stem.to_vec();
            }
            if let [.., "mod", name] = *before {
                if item.iter().any(|w| w.replace(' ', "") == "[cfg(test)]") {
                    continue;
                }
                let inner = [here, &[name]].concat();
                add(&mut self.homes, inner[0], inner[0]);
                let body = match token {
                    TokenTree::Group(body) => body.stream(),
                    _ => read(&src.join(inner.join("/"))),
                };
                self.scan(src, &inner, &[], body);
            } else if let TokenTree::Group(group) = token {
                self.scan(src, here, &path, group.stream());
            } else if word == "*" || matches!(token, TokenTree::Ident(_)) {
                path.push(word);
                let ups = path.iter().take_while(|part| **part == "super").count();
                if is_export && !matches!(words.get(at + 1), Some(&(":" | "as"))) {
                    let home = path.iter().find(|part| !["crate", "self"].contains(part));
                    add(&mut self.homes, word, home.unwrap_or(&word));
                } else if let (Some(module), Some(name)) = (here.first(), path.get(ups.max(1)))
                    && (path[0] == "crate" || ups == here.len())
                {
                    add(&mut self.uses, module, name);
                }
            }
        }
    }

    /// The shortest circle in which `start` is first in the alphabet, so that none is named twice.
    fn circle_from(&self, start: &str) -> Option<String> {
        let (mut ways, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(way) = ways.pop_front() {
            let names = self.uses.get(way[way.len() - 1]).into_iter().flatten();
            let homes = names.filter_map(|name| self.homes.get(name).or(self.homes.get("*")));
            for next in homes.flatten() {
                if next == start && way.len() > 1 {
                    return Some(format!("{} -> {start}", way.join(" -> ")));
                } else if **next > *start && seen.insert(next) {
                    ways.push_back([&way[..], &[next]].concat());
                }
            }
        }
        None
    }
}

fn read(module: &Path) -> TokenStream {
    let text = fs::read_to_string(module.with_extension("rs"))
        .or_else(|_| fs::read_to_string(module.join("mod.rs")))
        .unwrap_or_else(|error| panic!("{}: {error}", module.display()));
    text.parse().unwrap()
}

fn circles(src: &Path, root: TokenStream) -> Vec<String> {
    let mut imports = Imports::default();
    imports.scan(src, &[], &[], root);
    let modules = imports.uses.keys();
    modules.filter_map(|m| imports.circle_from(m)).collect()
}

#[test]
fn imports_go_one_way() {
    let repo = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut packages = vec![repo.join("host"), repo.join("xtask")];
    for group in ["library", "support"].map(|group| fs::read_dir(repo.join(group))) {
        packages.extend(group.into_iter().flatten().map(|e| e.unwrap().path()));
    }
    let mut found = Vec::new();
    for package in packages {
        let (src, name) = (package.join("src"), package.strip_prefix(repo).unwrap());
        let roots = ["lib.rs", "main.rs"].map(|root| src.join(root));
        for root in roots.iter().filter(|root| root.exists()) {
            let circles = circles(&src, read(root));
            found.extend(circles.iter().map(|c| format!("{}: {c}", name.display())));
        }
    }
    assert!(found.is_empty(), "imports go round:\n{}", found.join("\n"));
}

#[test]
fn a_planted_circle_is_found() {
    let with = |planted: &str| {
        let root = format!(
            "pub use a::{{inner::Old as New, Plain}}; pub use b::*; mod c {{ {planted} }}
             mod a {{ use crate::Globbed; }} mod b {{ fn f() {{ super::c::g() }} }}"
        );
        circles(Path::new(""), root.parse().unwrap())
    };
    let circle = ["a -> b -> c -> a"];
    assert_eq!(with("use crate::{c::X, a::Y};"), circle);
    assert_eq!(with("const X: u8 = 0 as crate::New;"), circle);
    assert_eq!(with("mod d { m!(super::super::Plain); }"), circle);
    assert!(with("mod d { use super::a; } #[cfg(test)] mod t { use crate::a; }").is_empty());
}
