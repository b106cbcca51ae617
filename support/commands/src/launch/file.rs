//! A user's PTX file: its kernels and variables, under the names that their author gave them.

use std::path::{Display, Path};

use anyhow::Result;
use warpwise_ptx::{Function, Module, StateSpace, Statement, Type};

use super::names::{self, bare, plain_name};
use crate::sources::Sources;
use warpwise_harness::error::bad_input;
use warpwise_harness::input;
use warpwise_values::Value;

const MOST_BYTES: usize = 64 << 20;

pub struct PtxFile<'a> {
    pub path: &'a Path,
    pub text: String,
    syntax: Module,
}

impl<'a> PtxFile<'a> {
    pub fn read(path: &'a Path) -> Result<Self> {
        let text = input::read_text(path, MOST_BYTES)?;
        let syntax = warpwise_ptx::parse(&text)
            .map_err(|error| bad_input!("{} is not valid PTX: {error}", path.display()))?;
        Ok(Self { path, text, syntax })
    }

    pub fn sources(&self) -> Sources<'_> {
        Sources::NamedBy {
            path: self.path,
            ptx: &self.text,
        }
    }

    pub fn is_rust(&self) -> bool {
        (self.syntax.files.values()).any(|file: &String| file.ends_with(".rs"))
    }

    pub fn kernel(&self, name: &str) -> Result<&Function> {
        let kernels: Vec<_> = self
            .defined()
            .filter(|function| function.is_kernel)
            .collect();
        let symbols: Vec<_> = kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        Ok(kernels[self.find("kernel", name, &symbols)?])
    }

    /// The PTX name of a `__constant__` or `__device__` variable.
    pub fn variable(&self, name: &str) -> Result<&str> {
        let symbols: Vec<_> = (self.syntax.variables.iter())
            .filter(|variable| matches!(variable.space, StateSpace::Const | StateSpace::Global))
            .map(|variable| variable.name.as_str())
            .collect();
        Ok(symbols[self.find("symbol", name, &symbols)?])
    }

    /// The source's own names where it can be read, and otherwise `arg1`, `arg2` and so on.
    pub fn parameter_names(&self, kernel: &Function, count: usize) -> Vec<String> {
        let file = kernel
            .body
            .iter()
            .flatten()
            .find_map(|statement| match statement {
                Statement::Source { at, .. } => self.syntax.files.get(&at.file),
                _ => None,
            });
        let name = plain_name(&kernel.name);
        file.and_then(|file| self.sources().parameter_names(file, bare(&name), count))
            .unwrap_or_else(|| (1..=count).map(|number| format!("arg{number}")).collect())
    }

    fn defined(&self) -> impl Iterator<Item = &Function> {
        self.syntax
            .functions
            .iter()
            .filter(|function| function.body.is_some())
    }

    fn find(&self, what: &str, name: &str, symbols: &[&str]) -> Result<usize> {
        let path: Display = self.path.display();
        match names::matching(name, symbols)[..] {
            [only] => Ok(only),
            [] if symbols.is_empty() => Err(bad_input!("{path} has no {what}s")),
            [] => Err(bad_input!(
                "{path} has no {what} {name:?}; it has {}",
                names::nearest(name, symbols)
            )),
            ref several => Err(bad_input!(
                "{name:?} could be any of {}",
                names::listed(several, symbols)
            )),
        }
    }
}

/// An integer where a float belongs has the right width, so only the types can show the mistake.
/// Some compilers declare every parameter as plain bits, which take anything.
pub fn check_types(kernel: &Function, values: &[Value]) -> Result<()> {
    if kernel.params.len() != values.len() {
        return Ok(());
    }
    for (number, (param, value)) in (1..).zip(kernel.params.iter().zip(values)) {
        let (given, is_float) = match value {
            // A 16-bit float is passed as an integer.
            Value::Scalar(element, _) => (element.name, element.is_float() && element.bytes > 2),
            Value::Array(_) => ("a buffer", false),
            Value::Struct(_) => continue,
        };
        let wanted = match param.ty {
            Type::Float(bits @ (32 | 64)) if !is_float => format!("f{bits}"),
            Type::Signed(_) | Type::Unsigned(_) if is_float => "an integer or a buffer".to_owned(),
            _ => continue,
        };
        let name = &kernel.name;
        return Err(bad_input!(
            "cannot launch {name}: its parameter {number} is {wanted}, but the argument is {given}"
        ));
    }
    Ok(())
}
