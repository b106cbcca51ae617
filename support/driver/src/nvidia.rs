//! Forwarding calls to NVIDIA's own driver.

use std::ffi::{CStr, c_uint, c_void};
use std::ptr;
use std::sync::OnceLock;

use cust_raw::{CUjit_option, CUmodule, CUresult, CUstream};
use warpwise_nvidia::{Driver, Unavailable};

use crate::failure::{Failure, Result, known_code};

#[derive(Clone, Copy)]
pub struct Nvidia(pub &'static Driver);

impl Nvidia {
    /// It then has at least one GPU.
    pub fn open() -> std::result::Result<Self, Unavailable> {
        let driver: &Driver = Driver::open()?;
        (driver.gpus.clone().map(|_| Self(driver))).map_err(Unavailable::Unusable)
    }

    /// # Safety
    /// `F` is the type of the driver's function `name`.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Result<F> {
        // SAFETY: the caller knows the type.
        let function: std::result::Result<F, String> = unsafe { self.0.function(name) };
        function.map_err(|reason: String| Failure::new(CUresult::CUDA_ERROR_NOT_SUPPORTED, reason))
    }

    /// Turns the number that `function` returned into a result.
    pub fn check(&self, function: &str, number: u32) -> Result {
        self.0.check((function, number)).map_err(|reason: String| {
            Failure::new(
                known_code(number).unwrap_or(CUresult::CUDA_ERROR_UNKNOWN),
                reason,
            )
        })
    }

    /// Waits for the default stream, in which all safe launches go. The manual says only that freeing
    /// a buffer *may* wait for the kernels that use it.
    pub fn wait_before_freeing(&self) {
        type Wait = unsafe extern "C" fn(CUstream) -> u32;
        // SAFETY: this is its type in cuda.h, and null is the default stream. If it fails, so does
        // the freeing.
        _ = unsafe {
            self.function::<Wait>("cuStreamSynchronize")
                .map(|wait| wait(ptr::null_mut()))
        };
    }

    /// Under `warpwise exec`, what stands in for NVIDIA's driver has a use for the name.
    pub fn name_buffer(&self, address: u64, name: &str, element_bytes: u32) {
        type Name = unsafe extern "C" fn(u64, *const u8, usize, u32) -> u32;
        static NAME: OnceLock<Result<Name>> = OnceLock::new();
        // SAFETY: this is its type in `api/stand_in.rs`, and it only reads the name.
        unsafe {
            if let Ok(function) = NAME.get_or_init(|| self.function("warpwiseNameBuffer")) {
                function(address, name.as_ptr(), name.len(), element_bytes);
            }
        }
    }

    /// `cuModuleLoadDataEx`, asking for the compiler's log too, which `cust` has no way to do.
    ///
    /// # Safety
    /// As for that function.
    pub unsafe fn load_module(
        &self,
        module: *mut CUmodule,
        image: *const c_void,
        mut options: Vec<CUjit_option>,
        mut values: Vec<*mut c_void>,
    ) -> Result {
        type Load = unsafe extern "C" fn(
            *mut CUmodule,
            *const c_void,
            c_uint,
            *mut CUjit_option,
            *mut *mut c_void,
        ) -> u32;
        const NAME: &str = "cuModuleLoadDataEx";

        let mut log = vec![0_u8; 16 * 1024];
        options.push(CUjit_option::CU_JIT_ERROR_LOG_BUFFER);
        values.push(log.as_mut_ptr().cast());
        options.push(CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
        values.push(ptr::without_provenance_mut(log.len()));

        let count = options.len() as c_uint;
        // SAFETY: this is the function's type in cuda.h, and the log outlives the call.
        let number = unsafe {
            let load = self.function::<Load>(NAME)?;
            load(
                module,
                image,
                count,
                options.as_mut_ptr(),
                values.as_mut_ptr(),
            )
        };
        self.check(NAME, number).map_err(|mut failure| {
            let log = CStr::from_bytes_until_nul(&log).unwrap_or_default();
            for line in log.to_string_lossy().lines() {
                failure.reason += &format!("\n  {line}");
            }
            failure
        })
    }
}
