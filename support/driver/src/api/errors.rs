//! Error codes as text. These answer with no driver open too, since `cust` asks whenever one of
//! its errors is printed.

use std::ffi::{CStr, c_char};

use cust_raw::CUresult;

use super::Out;
use crate::failure::name_and_text;
use crate::session;

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetErrorName(code: CUresult, name: Out<*const c_char>) -> CUresult {
    describe("cuGetErrorName", code, name_and_text(code).0, name)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetErrorString(code: CUresult, text: Out<*const c_char>) -> CUresult {
    describe("cuGetErrorString", code, name_and_text(code).1, text)
}

fn describe(
    function: &str,
    code: CUresult,
    ours: &'static CStr,
    out: Out<*const c_char>,
) -> CUresult {
    let theirs: Option<&CStr> =
        session::nvidia().and_then(|nvidia| nvidia.0.error_text(function, code as u32));
    match out.put(theirs.unwrap_or(ours).as_ptr()) {
        Ok(()) => CUresult::CUDA_SUCCESS,
        Err(failure) => failure.code,
    }
}
