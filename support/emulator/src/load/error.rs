use warpwise_ptx::ParseError;

use crate::{Location, MemoryError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error("the module has no kernel named `{name}`")]
    NotFound { name: String },
    /// `what` is an instruction with its modifiers, or the name of a variable or a function.
    #[error("the emulator cannot run `{what}` at {}: {reason}", both_lines(.location))]
    Unsupported {
        what: String,
        reason: String,
        location: Location,
    },
}

impl LoadError {
    pub(crate) fn unsupported(what: &str, ptx_line: u32, reason: impl Into<String>) -> Self {
        let location = Location {
            ptx_line,
            source: None,
        };
        Self::Unsupported {
            what: what.into(),
            reason: reason.into(),
            location,
        }
    }
}

fn both_lines(location: &Location) -> String {
    match &location.source {
        Some(source) => format!("PTX line {} ({source})", location.ptx_line),
        None => location.to_string(),
    }
}
