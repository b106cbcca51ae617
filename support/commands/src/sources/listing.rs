//! A lesson's device code in one language, and which of it each kernel needs.

use anyhow::{Context, Result};
use warpwise_ptx::{Function, Module, Statement};

use warpwise_harness::files::{Files, Language};

use super::Item;

const RUST_KERNELS: &str = "kernels-gpu/src";
/// Every lesson uses it, as in Rust every lesson uses the kit, so it is no lesson's own.
const C_KIT: &str = "originals/common/grid.cuh";

#[derive(Default)]
pub struct Listing {
    items: Vec<Item>,
    /// Each kernel, and the index of the item that defines it, in the order of the items.
    kernels: Vec<(String, usize)>,
}

impl Listing {
    pub fn of_source(embedded: Files, lesson: &str, language: Language) -> Result<Self> {
        let mut files = vec![match language {
            Language::Rust => format!("{RUST_KERNELS}/{}.rs", lesson.replace('-', "_")),
            _ => original(lesson),
        }];
        let root: String = format!("{RUST_KERNELS}/lib.rs");
        let root: Vec<Item> = Item::all_in(&root, embedded.text(&root).unwrap_or_default());
        let (mut items, mut read) = (Vec::new(), 0);
        while let Some(file) = files.get(read) {
            let own = Item::all_in(file, embedded.text(file).unwrap_or_default());
            for other in own
                .iter()
                .filter_map(|item: &Item| file_named_by(item, &root))
            {
                if !files.contains(&other) && other != C_KIT {
                    files.push(other);
                }
            }
            items.extend(own);
            read += 1;
        }
        let texts = embedded.modules(lesson, language).into_iter();
        let modules = texts.map(|(_, ptx)| warpwise_ptx::parse(ptx));
        Self::new(items, &modules.collect::<Result<Vec<Module>, _>>()?)
    }

    pub fn of_ptx(embedded: Files, lesson: &str, language: Language) -> Result<Self> {
        let (mut items, mut modules): (Vec<Item>, Vec<Module>) = Default::default();
        for (path, ptx) in embedded.modules(lesson, language) {
            let module: Module = warpwise_ptx::parse(ptx)?;
            let item = |name: &str, line: u32, last_character: char| Item {
                file: path.to_owned(),
                first_line: line as usize,
                text: ptx_from(ptx, line as usize, last_character),
                names: vec![name.trim_start_matches('$').to_owned()],
            };
            let functions = module.functions.iter().filter(|one| one.body.is_some());
            items.extend(functions.map(|one| item(&one.name, one.line, '}')));
            items.extend((module.variables.iter()).map(|one| item(&one.name, one.line, ';')));
            modules.push(module);
        }
        Self::new(items, &modules)
    }

    /// The PTX says which kernels there are. One that a macro of C or a generic function of Rust
    /// makes has no item of its name, and is found by its first line.
    fn new(items: Vec<Item>, modules: &[Module]) -> Result<Self> {
        let mut kernels = Vec::new();
        for module in modules {
            for kernel in module.functions.iter().filter(|one| one.is_kernel) {
                let name = &kernel.name;
                let start = first_source_line(kernel)
                    .and_then(|(file, line)| Some((module.files.get(&file)?, line)));
                let find = |is_it: &dyn Fn(&Item) -> bool| items.iter().position(is_it);
                let index = find(&|item| item.defines(name))
                    .or_else(|| {
                        find(&|item| start.is_some_and(|(file, line)| item.holds(file, line)))
                    })
                    .with_context(|| format!("cannot find the source of the kernel {name}"))?;
                kernels.push((name.clone(), index));
            }
        }
        kernels.sort_by_key(|&(_, index)| index);
        Ok(Self { items, kernels })
    }

    pub fn kernels(&self) -> Vec<String> {
        self.kernels.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The kernel, then all that it uses. Empty if this language has no such kernel.
    pub fn needed_by(&self, kernel: &str) -> Vec<&Item> {
        let own = self.kernels.iter().filter(|(name, _)| name == kernel);
        let mut needed: Vec<_> = own.map(|&(_, index)| &self.items[index]).collect();
        let mut done = 0;
        while let Some(&user) = needed.get(done) {
            for name in user.mentions() {
                for item in self.definitions(&name, &user.file) {
                    if !needed.contains(&item) {
                        needed.push(item);
                    }
                }
            }
            done += 1;
        }
        // The macro that makes a kernel matters less than the function that it makes it from.
        needed.sort_by_key(|item| item.is_macro());
        needed
    }

    /// The comment that opens the lesson's first file, and tells of all its variants.
    pub fn introduction(&self) -> Option<&Item> {
        self.items.first().filter(|item| item.is_preface())
    }

    /// The comment that opens any other file. For a kernel that has a file to itself, it explains it.
    pub fn preface_of(&self, file: &str) -> Option<&Item> {
        let mut others = self.items.iter().skip(1);
        others.find(|item| item.file == file && item.is_preface())
    }

    /// What `name` means in `file`. C sees all that it includes. Rust sees another module's items
    /// only through a `use`, and that may as well be of another crate's item of the same name.
    fn definitions(&self, name: &str, file: &str) -> Vec<&Item> {
        let is_visible = |item: &Item| {
            let uses = self.items.iter().filter(|other| other.file == file);
            let mut paths = uses
                .map(Item::imports)
                .filter(|path| path.iter().any(|word| word == name));
            item.file == file
                || !file.ends_with(".rs")
                || paths.any(|path| {
                    ["crate", "super"].contains(&&*path[0])
                        || item.file.ends_with(&format!("/{}.rs", path[0]))
                })
        };
        let defining = self.items.iter().filter(|item| item.defines(name));
        defining.filter(|item| is_visible(item)).collect()
    }
}

/// The whole file that holds a lesson's host code.
pub fn host_code(embedded: Files, lesson: &str, language: Language) -> Option<Item> {
    let file = match language {
        Language::Rust => format!("host/src/lessons/{}.rs", lesson.replace('-', "_")),
        _ => original(lesson),
    };
    Some(Item {
        text: embedded.text(&file)?.to_owned(),
        file,
        first_line: 1,
        names: Vec::new(),
    })
}

fn original(lesson: &str) -> String {
    format!("originals/{lesson}.cu")
}

/// The file that an `#include`, a `mod` or a `use crate::` brings in. `root` is the items of
/// `lib.rs`, which passes on names from its modules.
fn file_named_by(item: &Item, root: &[Item]) -> Option<String> {
    let last_line = item.text.lines().last()?;
    if let Some(quoted) = last_line.strip_prefix("#include \"") {
        let (path, _) = quoted.split_once('"')?;
        let (folder, _) = item.file.rsplit_once('/')?;
        Some(match path.strip_prefix("../") {
            Some(path) => format!("{}/{path}", folder.rsplit_once('/')?.0),
            None => format!("{folder}/{path}"),
        })
    } else if let Some(rest) = last_line.trim_start_matches("pub ").strip_prefix("mod ") {
        let (module, _) = rest.split_once(';')?;
        Some(format!("{}/{module}.rs", item.file.strip_suffix(".rs")?))
    } else {
        match &item.imports()[..] {
            [start, name, ..] if start == "crate" => {
                let mut exports = root.iter().map(Item::imports);
                let path: Option<Vec<String>> =
                    exports.find(|path: &Vec<String>| path.contains(name));
                let module: &String = path.iter().flatten().next().unwrap_or(name);
                Some(format!("{RUST_KERNELS}/{module}.rs"))
            }
            _ => None,
        }
    }
}

/// The number of a file, and a line of it.
fn first_source_line(kernel: &Function) -> Option<(u32, usize)> {
    kernel
        .body
        .iter()
        .flatten()
        .find_map(|statement| match statement {
            Statement::Source { at, .. } => Some((at.file, at.line as usize)),
            _ => None,
        })
}

/// From `first_line` to the unindented line that ends with `last_character`, without the `.loc`
/// lines, which would outnumber the instructions.
fn ptx_from(ptx: &str, first_line: usize, last_character: char) -> String {
    let mut lines = Vec::new();
    for line in ptx.lines().skip(first_line - 1) {
        let code = line.split_whitespace().collect::<Vec<_>>();
        let indent = if line.starts_with(char::is_whitespace) {
            "    "
        } else {
            ""
        };
        if code.first().is_some_and(|&word| word != ".loc") {
            lines.push(format!("{indent}{}", code.join(" ")));
        }
        if line.ends_with(last_character) && (indent.is_empty() || lines.len() == 1) {
            break;
        }
    }
    lines.join("\n")
}
