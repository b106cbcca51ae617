//! What a `trap` stands for, where the PTX says so.

use crate::registers::{Condition, Source};

/// Checks on one line share a trap, so it may stand for several panics. A bare trap has none.
#[derive(Default)]
pub struct Trap {
    pub panics: Vec<Panic>,
}

pub struct Panic {
    pub condition: Condition,
    pub message: Vec<Term>,
}

/// As [`warpwise_ptx::Term`], with the registers looked up.
pub enum Term {
    Text(String),
    Number(u64),
    Register(Source),
    Predicate(Condition),
    Call(String, Vec<Term>),
}
