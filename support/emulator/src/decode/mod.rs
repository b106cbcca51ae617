//! What `isa` decodes an instruction with: its modifiers and operands, the names in scope, and the
//! code so far. Nothing here knows any opcode.

mod decoder;
mod frame;
mod linker;
mod operands;

pub use decoder::Decoder;
pub use frame::{Binding, Frame, LabelId};
pub use linker::Linker;
pub use operands::Address;

/// The error says why an instruction or a declaration is refused.
pub type Decoded<T = ()> = Result<T, String>;
