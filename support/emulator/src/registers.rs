//! A warp's registers: a row of 32 values for each, and a mask for each predicate.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::lanes::{ALL, Mask, Row};

/// A register of the running function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

impl Register {
    /// The local address just past the function's variables, which lie below it.
    pub const FRAME_END: Self = Self(0);
    /// The call instruction that the function will return behind.
    pub const CALLER: Self = Self(1);
    /// How many registers every function starts with.
    pub const RESERVED: u32 = 2;
}

/// A predicate register of the running function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate(pub u32);

/// Where an operand's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Register(Register),
    /// A row of the program's constants.
    Constant(u32),
}

impl Source {
    pub const ZERO: Self = Self::Constant(0);

    pub fn register(self) -> Option<Register> {
        match self {
            Self::Register(register) => Some(register),
            Self::Constant(_) => None,
        }
    }
}

impl From<Register> for Source {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

/// A predicate, its opposite, or a constant truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    predicate: Option<Predicate>,
    flip: Mask,
}

impl Condition {
    pub const ALWAYS: Self = Self {
        predicate: None,
        flip: ALL,
    };

    pub fn predicate(self) -> Option<Predicate> {
        self.predicate
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self {
            flip: if negate { !self.flip } else { self.flip },
            ..self
        }
    }
}

impl From<Predicate> for Condition {
    fn from(predicate: Predicate) -> Self {
        Self {
            predicate: Some(predicate),
            flip: 0,
        }
    }
}

/// The registers of all open calls, stacked. Lanes in different functions may use the same rows,
/// since each touches only its own column.
pub struct Registers {
    rows: Vec<Row>,
    predicates: Vec<Mask>,
    constants: Arc<[Row]>,
    /// The row at which the running function's registers start.
    pub frame: u32,
}

impl Registers {
    pub fn new(constants: Arc<[Row]>) -> Self {
        Self {
            rows: Vec::new(),
            predicates: Vec::new(),
            constants,
            frame: 0,
        }
    }

    /// Zeroes everything, so that no result depends on which block ran here before.
    pub fn reset(&mut self, rows: u32) {
        self.rows.truncate(rows as usize);
        self.rows.fill(Row::splat(0));
        self.predicates.clear();
        self.frame = 0;
        self.grow_to(rows);
    }

    pub fn grow_to(&mut self, rows: u32) {
        let rows = self.rows.len().max(rows as usize);
        self.rows.resize(rows, Row::default());
        self.predicates.resize(rows, 0);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.rows)
    }

    #[inline(always)]
    pub fn read(&self, source: impl Into<Source>) -> &Row {
        match source.into() {
            Source::Register(Register(index)) => &self.rows[(self.frame + index) as usize],
            Source::Constant(index) => &self.constants[index as usize],
        }
    }

    /// A register of any open call.
    pub fn in_frame(&self, frame: u32, Register(index): Register) -> &Row {
        &self.rows[(frame + index) as usize]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, Register(index): Register) -> &mut Row {
        &mut self.rows[(self.frame + index) as usize]
    }

    #[inline(always)]
    pub fn write(&mut self, register: Register, values: &Row, lanes: Mask) {
        self.row_mut(register).assign(values, lanes);
    }

    #[inline(always)]
    pub fn test(&self, condition: Condition) -> Mask {
        let read = |Predicate(index)| self.predicates[(self.frame + index) as usize];
        condition.predicate.map_or(0, read) ^ condition.flip
    }

    #[inline(always)]
    pub fn set(&mut self, Predicate(index): Predicate, truths: Mask, lanes: Mask) {
        let predicate = &mut self.predicates[(self.frame + index) as usize];
        *predicate = truths & lanes | *predicate & !lanes;
    }
}

impl Hash for Registers {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rows.hash(state);
        self.predicates.hash(state);
    }
}
