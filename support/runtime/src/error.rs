//! The runtime's error codes. Where the driver has the same error, it has the same number.

use std::ffi::CStr;

use warpwise_driver::internal::Failure;

pub type Result<T = ()> = std::result::Result<T, Error>;

pub const INVALID_CONFIGURATION: u32 = 9;
pub const INVALID_PITCH: u32 = 12;
pub const INVALID_SYMBOL: u32 = 13;
pub const INVALID_CHANNELS: u32 = 20;
pub const INVALID_DIRECTION: u32 = 21;
pub const INVALID_FILTER: u32 = 26;
pub const INVALID_NORMALISING: u32 = 27;
pub const INVALID_FUNCTION: u32 = 98;
pub const NOT_READY: u32 = 600;

/// The number, the name and the text of those that can come up here. Programs print them.
#[rustfmt::skip]
const ERRORS: &[(u32, &CStr, &CStr)] = &[
    (0, c"cudaSuccess", c"no error"),
    (1, c"cudaErrorInvalidValue", c"invalid argument"),
    (2, c"cudaErrorMemoryAllocation", c"out of memory"),
    (3, c"cudaErrorInitializationError", c"initialization error"),
    (9, c"cudaErrorInvalidConfiguration", c"invalid configuration argument"),
    (12, c"cudaErrorInvalidPitchValue", c"invalid pitch argument"),
    (13, c"cudaErrorInvalidSymbol", c"invalid device symbol"),
    (20, c"cudaErrorInvalidChannelDescriptor", c"invalid channel descriptor"),
    (21, c"cudaErrorInvalidMemcpyDirection", c"invalid copy direction for memcpy"),
    (26, c"cudaErrorInvalidFilterSetting", c"linear filtering not supported for non-float type"),
    (27, c"cudaErrorInvalidNormSetting", c"read as normalized float not supported for data type"),
    (98, c"cudaErrorInvalidDeviceFunction", c"invalid device function"),
    (100, c"cudaErrorNoDevice", c"no CUDA-capable device is detected"),
    (101, c"cudaErrorInvalidDevice", c"invalid device ordinal"),
    (201, c"cudaErrorDeviceUninitialized", c"invalid device context"),
    (215, c"cudaErrorUnsupportedLimit", c"limit is not supported on this architecture"),
    (218, c"cudaErrorInvalidPtx", c"a PTX JIT compilation failed"),
    (400, c"cudaErrorInvalidResourceHandle", c"invalid resource handle"),
    (500, c"cudaErrorSymbolNotFound", c"named symbol not found"),
    (600, c"cudaErrorNotReady", c"device not ready"),
    (700, c"cudaErrorIllegalAddress", c"an illegal memory access was encountered"),
    (701, c"cudaErrorLaunchOutOfResources", c"too many resources requested for launch"),
    (702, c"cudaErrorLaunchTimeout", c"the launch timed out and was terminated"),
    (709, c"cudaErrorContextIsDestroyed", c"context is destroyed"),
    (710, c"cudaErrorAssert", c"device-side assert triggered"),
    (712, c"cudaErrorHostMemoryAlreadyRegistered", c"part or all of the requested memory range is already mapped"),
    (713, c"cudaErrorHostMemoryNotRegistered", c"pointer does not correspond to a registered memory region"),
    (716, c"cudaErrorMisalignedAddress", c"misaligned address"),
    (719, c"cudaErrorLaunchFailure", c"unspecified launch failure"),
    (720, c"cudaErrorCooperativeLaunchTooLarge", c"too many blocks in cooperative launch"),
    (800, c"cudaErrorNotPermitted", c"operation not permitted"),
    (801, c"cudaErrorNotSupported", c"operation not supported"),
    (999, c"cudaErrorUnknown", c"unknown error"),
];

pub struct Error {
    pub code: u32,
    pub failure: Failure,
}

impl Error {
    pub(crate) fn new(code: u32, reason: impl ToString) -> Self {
        let failure: Failure = Failure::invalid_value(reason);
        Self { code, failure }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let code: u32 = failure.code as u32;
        Self { code, failure }
    }
}

pub fn name_and_text(code: u32) -> (&'static CStr, &'static CStr) {
    const UNKNOWN: &CStr = c"unrecognized error code";
    match ERRORS
        .iter()
        .find(|error: &&(u32, &CStr, &CStr)| error.0 == code)
    {
        Some(&(_, name, text)) => (name, text),
        None => (UNKNOWN, UNKNOWN),
    }
}
