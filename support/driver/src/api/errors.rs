//! Error codes as text. These answer with no driver open too, since `cust` asks whenever one of
//! its errors is printed.

use std::ffi::{CStr, c_char};

use cust_raw::CUresult;

use crate::failure::name_and_text;
use crate::session;

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetErrorName(code: CUresult, name: *mut *const c_char) -> CUresult {
    // SAFETY: the caller's pointer is null or writable.
    let name: Option<&mut *const c_char> = unsafe { name.as_mut() };
    describe("cuGetErrorName", code, name_and_text(code).0, name)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetErrorString(code: CUresult, text: *mut *const c_char) -> CUresult {
    // SAFETY: the caller's pointer is null or writable.
    let text: Option<&mut *const c_char> = unsafe { text.as_mut() };
    describe("cuGetErrorString", code, name_and_text(code).1, text)
}

fn describe(
    function: &str,
    code: CUresult,
    ours: &'static CStr,
    out: Option<&mut *const c_char>,
) -> CUresult {
    let theirs: Option<&CStr> =
        session::nvidia().and_then(|nvidia| nvidia.0.error_text(function, code as u32));
    out.map_or(
        CUresult::CUDA_ERROR_INVALID_VALUE,
        |out: &mut *const c_char| {
            *out = theirs.unwrap_or(ours).as_ptr();
            CUresult::CUDA_SUCCESS
        },
    )
}
