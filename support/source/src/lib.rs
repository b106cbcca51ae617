//! Finds items, statements and parameters in the text of Rust and CUDA C.
//!
//! Once comments and strings are blanked, brackets are enough for that in both languages. So one
//! scanner serves both, with no parser for a user's project to compile.

mod code;
mod function;
mod item;
mod lines;
mod names;

pub use code::{Language, code_of, words};
pub use function::Function;
pub use item::Item;
pub use lines::Lines;
