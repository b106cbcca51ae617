//! A kernel's arguments as text, which `docs/launch.md` describes. [`Value::parse`] reads one,
//! [`Memory`] puts it on the device and reads it back, and [`Contents::compare`] judges it.

mod array;
mod compare;
mod contents;
mod element;
mod expected;
mod fill;
mod float;
mod inputs;
mod memory;
mod picture;
mod save;
#[cfg(test)]
mod tests;
mod value;

pub use array::Array;
pub use compare::{Mismatch, Tolerance};
pub use contents::Contents;
pub use element::Element;
pub use expected::Expected;
pub use inputs::Inputs;
pub use memory::Memory;
pub use save::Format;
pub use value::Value;
