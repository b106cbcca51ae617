//! The exported `cu*` functions. Each entry gives a function's C signature, by which it is
//! forwarded to NVIDIA's driver, and what the emulator does instead.
//!
//! Their callers promise what the CUDA Driver API manual asks of every argument.

use std::ffi::c_void;

use crate::emulated::Emulator;
use crate::failure::Result;

macro_rules! entry_points {
    ($emulator:ident; $($(#[after $before:ident])? fn $name:ident($($argument:ident: $type:ty),*) $emulated:block)*) => {
        $crate::functions! { $emulator: $crate::emulated::Emulator => $crate::failure::Result;
            $(fn $name($($argument: $type),*) $emulated)*
        }

        /// Their places in `FUNCTIONS`.
        #[allow(non_camel_case_types, clippy::enum_variant_names)]
        enum Place { $($name),* }

        $(#[unsafe(no_mangle)]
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
                Backend::Emulator(emulator) => FUNCTIONS[Place::$name as usize].1(
                    emulator,
                    &[$($crate::arguments::Argument::word($argument)),*],
                ),
            })
        })*
    };
}

mod copies;
mod devices;
mod errors;
mod gpu_only;
mod memory;
mod modules;
mod stand_in;
mod streams;
mod textures;

/// Any pointer that is not followed here.
type Pointer = *mut c_void;

type Body = fn(&mut Emulator, &[u64]) -> Result;

/// The name of each function that the emulator has, and what it does with the words of its arguments.
pub fn functions() -> impl Iterator<Item = (&'static str, Body)> {
    let all: [&[(&str, Body)]; 7] = [
        copies::FUNCTIONS,
        devices::FUNCTIONS,
        memory::FUNCTIONS,
        modules::FUNCTIONS,
        stand_in::FUNCTIONS,
        streams::FUNCTIONS,
        textures::FUNCTIONS,
    ];
    all.into_iter().flatten().copied()
}
