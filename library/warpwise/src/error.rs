use std::fmt::{self, Display};

use cust::error::{CudaError, CudaResult};
use cust::sys::CUresult;

/// What went wrong. `?` turns one of `cust`'s errors into this, and adds the driver's own reason.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The request cannot be met, such as a launch that does not fit its kernel. Nothing was done.
    Refused(String),
    /// A call to the driver failed, or a kernel faulted. After a fault, every later call fails too.
    #[non_exhaustive]
    Driver {
        /// As `cust` has it.
        code: CudaError,
        /// In words. The emulator names the kernel's line and the thread.
        reason: String,
    },
}

/// The result of this crate's functions, and of every launcher.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An `Err` of a refusal, with the arguments of `format!`.
macro_rules! refuse {
    ($($reason:tt)*) => {
        Err($crate::error::Error::Refused(format!($($reason)*)))
    };
}
pub(crate) use refuse;

impl From<CudaError> for Error {
    fn from(code: CudaError) -> Self {
        let reason: Option<String> = warpwise_driver::last_failure(code as u32);
        Self::Driver {
            code,
            reason: reason.unwrap_or_else(|| code.to_string()),
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Refused(reason) | Self::Driver { reason, .. }) = self;
        f.write_str(reason)
    }
}

/// The same words, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// For a generic kernel that was not compiled for `argument`.
pub fn not_listed(kernel: &str, argument: &dyn Display) -> Error {
    Error::Refused(format!(
        "cannot launch {kernel} for {argument}: add that to the list in its `#[kernel(…)]`"
    ))
}

/// Turns the status of a `cust::sys` call into a result; `cust` keeps its own way private. Few codes
/// need telling apart, since [`Error`] gets the details from the driver.
pub fn status(status: CUresult) -> CudaResult<()> {
    match status {
        CUresult::CUDA_SUCCESS => Ok(()),
        CUresult::CUDA_ERROR_INVALID_VALUE => Err(CudaError::InvalidValue),
        CUresult::CUDA_ERROR_OUT_OF_MEMORY => Err(CudaError::OutOfMemory),
        _ => Err(CudaError::UnknownError),
    }
}
