//! The learner's text, for quoting in a verdict.

use std::path::Path;

use warpwise_emulator::{Finding, Location};
use warpwise_findings::{Place, name_shared_array, render};
use warpwise_source::Function;
use warpwise_words::one_line;

use crate::answer::Answer;
use crate::set::{Kind, Language};

pub struct Source<'a>(pub &'a Answer<'a>);

impl Source<'_> {
    pub fn render(&self, mut finding: Finding) -> String {
        name_shared_array(&mut finding, |location| self.place(location));
        render(&finding, |location| self.place(location), false)
    }

    pub fn quote(&self, location: &Location) -> String {
        let place = self.place(location);
        let code = place.code().unwrap_or_default().trim();
        one_line(&format!("{}:{}  {code}", place.file, place.line))
    }

    /// The kernel as the starter has it, without its body.
    pub fn declaration(&self) -> String {
        let before: &str = match (self.0.language, self.0.exercise.kind) {
            (Language::C, _) => "extern \"C\" __global__",
            (Language::Rust, Kind::SafeKernel) => "#[kernel]\n    pub",
            (Language::Rust, _) => "#[kernel]\n    pub unsafe",
        };
        format!("{before} {}", self.shipped_signature())
    }

    /// PTX shows only the widths of parameters, so two that have changed places pass for the same.
    pub fn remark_on_signature(&self) -> String {
        let shipped: String = self.shipped_signature();
        match self.signature_in(&self.0.text) {
            Some(own) if own != shipped && self.0.exercise.kind != Kind::SafeKernel => format!(
                "\n\nnote: the parameters are no longer as shipped, and the arguments still come in this order:\n    {shipped}"
            ),
            _ => String::new(),
        }
    }

    fn shipped_signature(&self) -> String {
        let starter: &str = &self.0.exercise.version(self.0.language).starter;
        self.signature_in(starter).unwrap_or_default()
    }

    /// `fn name(a: A, b: B)`, on one line.
    fn signature_in(&self, text: &str) -> Option<String> {
        let (language, start): (warpwise_source::Language, &str) = match self.0.language {
            Language::Rust => (warpwise_source::Language::Rust, "fn"),
            Language::C => (warpwise_source::Language::C, "void"),
        };
        let kernel: &str = &self.0.exercise.kernel();
        let function: Function = Function::find(text, language, kernel)?;
        Some(format!("{start} {kernel}({})", function.parameters))
    }

    pub fn place(&self, location: &Location) -> Place<'_> {
        match &location.source {
            Some(source) if Path::new(&*source.file).file_name() == self.0.file.file_name() => {
                Place {
                    file: self.0.path(),
                    line: source.line as usize,
                    text: Some(self.0.text.trim_start_matches('\u{feff}').into()),
                }
            }
            Some(source) => Place {
                file: source.file.to_string(),
                line: source.line as usize,
                text: None,
            },
            None => Place {
                file: "PTX".into(),
                line: location.ptx_line as usize,
                text: None,
            },
        }
    }
}
