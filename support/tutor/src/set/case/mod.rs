//! One run of an answer, and what must come of it.

mod reader;
mod written;

use serde::Deserialize;
use warpwise_values::{Array, Tolerance, Value};
use warpwise_words::counted;

use crate::goal::Goal;
pub(super) use reader::Reader;
pub(super) use written::Written;

pub struct Case {
    /// "20 elements, in 1 block of 32 threads"
    pub title: String,
    /// `FILE:LINE: `
    pub place: String,
    pub goals: Vec<Goal>,
    pub run: Run,
}

pub enum Run {
    Kernel(Launch),
    Program {
        arguments: Vec<String>,
        /// Lines that must be among those that it prints, in this order.
        prints: Vec<String>,
    },
}

pub struct Launch {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub arguments: Vec<Argument>,
    pub symbols: Vec<(String, Value)>,
    pub tolerance: Tolerance,
}

pub struct Argument {
    pub parameter: Parameter,
    pub value: Value,
    /// What an output must hold, where the case spells it out.
    pub expected: Option<Array>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    #[serde(default)]
    pub role: Role,
    /// The buffer's length follows it, in 64 bits.
    #[serde(default)]
    pub slice: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// It must be left as it is.
    #[default]
    Input,
    Output,
    /// An output whose elements may come in any order.
    Unordered,
    /// The judge does not look at it.
    Scratch,
}

impl Role {
    pub fn is_output(self) -> bool {
        matches!(self, Self::Output | Self::Unordered)
    }
}

impl Case {
    pub fn launch(&self) -> Option<&Launch> {
        match &self.run {
            Run::Kernel(launch) => Some(launch),
            Run::Program { .. } => None,
        }
    }

    /// Whether it needs nothing from the record.
    pub fn is_spelt_out(&self) -> bool {
        (self.launch()).is_none_or(|launch: &Launch| launch.recorded().next().is_none())
    }
}

impl Launch {
    /// The outputs whose values the case leaves to the record.
    pub fn recorded(&self) -> impl Iterator<Item = &Argument> {
        (self.arguments.iter())
            .filter(|one: &&Argument| one.parameter.role.is_output() && one.expected.is_none())
    }

    /// The size of each parameter as the PTX has them, where a slice is two.
    pub fn parameter_bytes(&self) -> impl Iterator<Item = usize> {
        self.arguments.iter().flat_map(|one: &Argument| {
            let len: Option<usize> = one.parameter.slice.then_some(size_of::<u64>());
            [one.value.parameter_bytes()].into_iter().chain(len)
        })
    }

    /// "1 block of 32 threads"
    fn shape(&self) -> String {
        let words = |sides: [u32; 3], noun: &str| match sides {
            [x, 1, 1] => counted(x.into(), noun),
            [x, y, 1] => format!("{x}x{y} {noun}s"),
            [x, y, z] => format!("{x}x{y}x{z} {noun}s"),
        };
        let (grid, block): (String, String) =
            (words(self.grid, "block"), words(self.block, "thread"));
        format!("{grid} of {block}")
    }
}

impl Argument {
    pub fn array(&self) -> Option<&Array> {
        match &self.value {
            Value::Array(array) => Some(array),
            _ => None,
        }
    }
}
