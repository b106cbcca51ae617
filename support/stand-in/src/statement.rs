//! What the source says around a call, as far as its text tells.

use std::collections::HashMap;
use std::fs;
use std::sync::Arc;

use warpwise_emulator::SourceLine;
use warpwise_source::{Language, code_of};

/// The files that have been read, without their comments and strings.
#[derive(Default)]
pub struct Sources(HashMap<Arc<str>, String>);

pub struct Statement<'a> {
    /// All of the file before the line.
    before: &'a str,
    line: &'a str,
    language: Language,
}

impl Sources {
    pub fn at(&mut self, place: &SourceLine) -> Statement<'_> {
        let code: &str = self.0.entry(place.file.clone()).or_insert_with(|| {
            let is_file: bool =
                fs::metadata(&*place.file).is_ok_and(|found: fs::Metadata| found.is_file());
            let bytes: Option<Vec<u8>> = is_file.then(|| fs::read(&*place.file).ok()).flatten();
            code_of(&String::from_utf8_lossy(&bytes.unwrap_or_default()))
        });
        let earlier = code
            .split_inclusive('\n')
            .take(place.line.saturating_sub(1) as usize);
        let (before, rest): (&str, &str) = code.split_at(earlier.map(str::len).sum());
        Statement {
            before,
            line: rest.lines().next().unwrap_or_default(),
            language: Language::of(&place.file),
        }
    }
}

impl Statement<'_> {
    /// The launcher that a macro writes has the lines of its kernel.
    pub fn is_generated(&self) -> bool {
        self.line.trim_start().starts_with("#[")
    }

    /// In C++ the one is a template that calls the other.
    fn spelling<'f>(&self, function: &'f str) -> &'f str {
        match function {
            "cudaHostAlloc" if !self.line.contains(function) => "cudaMallocHost",
            _ => function,
        }
    }

    /// What the line calls the memory that `function` allocates.
    pub fn variable(&self, function: &str) -> Option<String> {
        let name: &str = match self.language {
            Language::Rust => self
                .line
                .trim_start()
                .strip_prefix("let ")?
                .trim_start_matches("mut "),
            Language::C => {
                // With two on a line there is no telling which.
                let [_, arguments]: [&str; 2] =
                    Vec::from_iter(self.line.split(self.spelling(function)))
                        .try_into()
                        .ok()?;
                arguments
                    .split(',')
                    .next()?
                    .split_once('&')?
                    .1
                    .trim_start_matches([' ', '('])
            }
        };
        let name: &str = name.split([' ', ':', ')', '=', ';']).next()?;
        name.starts_with(|c: char| c.is_alphabetic())
            .then(|| name.to_owned())
    }

    /// Whether the call's result is plainly thrown away.
    pub fn drops_result(&self, function: &str) -> bool {
        let line: &str = self.line.trim();
        let lead: Option<&str> = self
            .line
            .split_once(self.spelling(function))
            .map(|(lead, _): (&str, &str)| lead);
        match (self.language, lead) {
            (Language::Rust, _) => {
                line.starts_with("_ =")
                    || line.starts_with("let _ =")
                    || line.ends_with(".ok();")
                    || lead.is_some_and(|lead: &str| {
                        !lead.contains(['=', '(']) && line.ends_with(");")
                    })
            }
            (Language::C, None) => self.line.contains("<<<") || self.line.contains(">>>"),
            (Language::C, Some(lead)) => {
                let earlier: &str = if lead.trim().is_empty() {
                    self.before
                } else {
                    lead
                }
                .trim_end();
                earlier.ends_with([';', '{', '}', ')']) || earlier.ends_with("else")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statement(language: Language, text: &str) -> Statement<'_> {
        let (before, line) = text.rsplit_once('\n').unwrap_or(("", text));
        Statement {
            before,
            line,
            language,
        }
    }

    #[test]
    fn memory_is_named_after_its_pointer() {
        let name = |text| statement(Language::C, text).variable("cudaMalloc");
        assert_eq!(name("CHECK(cudaMalloc((void **)&d_a, n));").unwrap(), "d_a");
        assert_eq!(name("cudaMalloc(&(m->rows[i]), n);").unwrap(), "m->rows[i]");
        assert_eq!(name("cudaMalloc(pointer, n & 3);"), None);
        assert_eq!(name("cudaMalloc(&a, 4), cudaMalloc(&b, 4);"), None);
        let rust = statement(Language::Rust, "let mut sums: Buffer = zeroed(4)?;");
        assert_eq!(rust.variable("cuMemAlloc_v2").unwrap(), "sums");
    }

    #[test]
    fn a_result_is_dropped_only_by_a_bare_call() {
        let drops = |text| statement(Language::C, text).drops_result("cudaFree");
        assert!(drops("x = 1;\n  cudaFree(a);") && drops("if (a) cudaFree(a);"));
        assert!(!drops("CHECK(cudaFree(a));") && !drops("status =\n  cudaFree(a);"));
        assert!(!drops("if (cudaFree(a)) return;") && !drops("return cudaFree(a);"));
    }
}
