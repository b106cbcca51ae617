//! The exported `cu*` functions. Each entry gives a function's C signature, by which it is
//! forwarded to NVIDIA's driver, and what the emulator does instead.
//!
//! Their callers promise what the CUDA Driver API manual asks of every argument.

use crate::failure::{Failure, Result};

macro_rules! entry_points {
    ($emulator:ident; $($(#[after $before:ident])? fn $name:ident($($argument:ident: $type:ty),*) $emulated:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> cust_raw::CUresult {
            use $crate::session::{self, Backend};
            type Function = unsafe extern "C" fn($($type),*) -> u32;
            static REAL: std::sync::OnceLock<$crate::failure::Result<Function>> =
                std::sync::OnceLock::new();

            session::call(|backend| match backend {
                Backend::Nvidia(nvidia) => {
                    // SAFETY: the entry gives the signature that cuda.h does.
                    let real = REAL.get_or_init(|| unsafe { nvidia.function(stringify!($name)) });
                    $(nvidia.$before();)?
                    // SAFETY: our caller made the promises that the real function needs.
                    let number = unsafe { real.clone()?($($argument),*) };
                    nvidia.check(stringify!($name), number)
                }
                Backend::Emulator($emulator) => $emulated,
            })
        }
    )*};
}

mod devices;
mod errors;
mod gpu_only;
mod memory;
mod modules;
mod streams;

/// A pointer through which a function hands back a result. Only a C caller can make one.
#[repr(transparent)]
struct Out<T>(*mut T);

impl<T> Out<T> {
    fn put(self, value: T) -> Result {
        if self.0.is_null() {
            return Err(Failure::invalid_value("the pointer for a result is null"));
        }
        // SAFETY: the caller of the `cu*` function promised that it is null or writable.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// For a result that the caller may decline with a null pointer.
    fn offer(self, value: T) {
        _ = self.put(value);
    }
}

/// A pointer to a structure that describes the request. Only a C caller can make one.
#[repr(transparent)]
struct In<T>(*const T);

impl<T> In<T> {
    fn get(&self) -> Result<&T> {
        // SAFETY: the caller of the `cu*` function promised that it is null or readable.
        unsafe { self.0.as_ref() }.ok_or_else(|| Failure::invalid_value("a descriptor is null"))
    }
}
