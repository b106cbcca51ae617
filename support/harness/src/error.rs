//! The kinds of error that change what happens next.

/// The user asked for something impossible. This ends the program, with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

/// A `BadInput` error, with the arguments of `format!`.
#[macro_export]
macro_rules! bad_input {
    ($($message:tt)*) => {
        anyhow::Error::new($crate::error::BadInput(format!($($message)*)))
    };
}
pub use bad_input;

/// A variant cannot take this case. The run goes on, and reports the reason.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Skip(pub String);

pub fn skip_unless(possible: bool, reason: impl Into<String>) -> Result<(), Skip> {
    if possible {
        Ok(())
    } else {
        Err(Skip(reason.into()))
    }
}
