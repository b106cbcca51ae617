//! What a safe kernel assumes of its launch. The kit's `#[kernel]` writes it as one line, into the
//! PTX and into the launcher:
//!
//! ```text
//! Contract of dot_shared in kernels::dot; dimensions 1; input a 4 4; per-block partials 4 4
//! ```
//!
//! A parameter's clause is its role, its name, and the size and alignment of an element.

mod terms;

use crate::error::{Result, refuse};
pub use terms::{Given, Shape};

#[derive(Default)]
pub struct Contract {
    pub text: String,
    pub kernel: String,
    pub parameters: Vec<Parameter>,
    dimensions: usize,
    block: Option<[u32; 3]>,
    is_one_block: bool,
    needs_whole_warps: bool,
    same_len: Vec<Vec<String>>,
}

pub struct Parameter {
    pub name: String,
    pub role: Role,
    pub element_bytes: usize,
    pub alignment: u64,
    /// For a reference to an array or to one value, which is passed without its length.
    pub fixed_len: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    Texels,
    Input,
    Matrix,
    /// Atomics and slots, and outputs that any grid can share out.
    Written,
    Exclusive,
    PerThread,
    PerBlock,
    PerPixel,
    PerTile([u32; 2]),
}

impl Contract {
    pub fn parse(text: &str) -> Result<Self> {
        let mut contract: Self = Self {
            text: text.to_owned(),
            ..Self::default()
        };
        for clause in text.split("; ") {
            if contract
                .add(&clause.split(' ').collect::<Vec<&str>>())
                .is_none()
            {
                return refuse!(
                    "a kernel's contract says {clause:?}, which this release does not know"
                );
            }
        }
        Ok(contract)
    }

    fn add(&mut self, words: &[&str]) -> Option<()> {
        match *words {
            ["Contract", "of", kernel, "in", _] => self.kernel = kernel.to_owned(),
            ["dimensions", count] => self.dimensions = count.parse().ok()?,
            ["block", x, y, z] => {
                self.block = Some([x.parse().ok()?, y.parse().ok()?, z.parse().ok()?])
            }
            ["one-block"] => self.is_one_block = true,
            ["whole-warps"] => self.needs_whole_warps = true,
            ["unsafe"] => {}
            ["same-len", ref names @ ..] => self
                .same_len
                .push(names.iter().map(|&name| name.to_owned()).collect()),
            [role, name, size, alignment, ref more @ ..] => {
                let role: Role = Role::parse(role, more)?;
                self.parameters.push(Parameter {
                    name: name.to_owned(),
                    role,
                    element_bytes: size.parse().ok()?,
                    alignment: alignment.parse().ok().filter(|&bytes: &u64| bytes > 0)?,
                    fixed_len: match more {
                        [len] => Some(len.parse().ok()?),
                        _ => None,
                    },
                });
            }
            _ => return None,
        }
        Some(())
    }
}

impl Role {
    fn parse(word: &str, more: &[&str]) -> Option<Self> {
        Some(match (word, more) {
            ("value", []) => Self::Value,
            ("texels", []) => Self::Texels,
            ("input", [] | [_]) => Self::Input,
            ("matrix", []) => Self::Matrix,
            ("updated", [] | [_]) | ("grid-stride", []) => Self::Written,
            ("exclusive", [] | [_]) => Self::Exclusive,
            ("per-thread", []) => Self::PerThread,
            ("per-block", []) => Self::PerBlock,
            ("per-pixel", []) => Self::PerPixel,
            ("per-tile", [width, height]) => {
                Self::PerTile([width.parse().ok()?, height.parse().ok()?])
            }
            _ => return None,
        })
    }

    pub fn is_written(self) -> bool {
        !matches!(
            self,
            Self::Value | Self::Texels | Self::Input | Self::Matrix
        )
    }

    pub fn has_rows(self) -> bool {
        matches!(self, Self::Matrix | Self::PerPixel | Self::PerTile(_))
    }
}

impl Parameter {
    pub fn is_buffer(&self) -> bool {
        !matches!(self.role, Role::Value | Role::Texels)
    }

    /// Whether its address is followed by its length.
    pub fn has_len(&self) -> bool {
        self.is_buffer() && self.fixed_len.is_none()
    }

    /// Rust passes nothing for a value of no size.
    pub fn is_passed(&self) -> bool {
        self.role != Role::Value || self.element_bytes > 0
    }
}
