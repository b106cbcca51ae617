//! The `cuda*` functions of the CUDA Runtime API manual, and those that nvcc's own code calls.
//! They work on the emulated driver, and reach the program only through its `Host`.

#![forbid(unsafe_code)]

mod api;
mod error;
mod properties;
mod registry;
mod state;

use std::collections::HashMap;
use std::ffi::CStr;
use std::sync::LazyLock;

use warpwise_driver::internal::{self as driver, Emulator, Failure};

pub use error::{Error, NOT_READY};
pub use state::Runtime;

#[derive(Clone, Copy)]
enum Body {
    Driver(fn(&mut Emulator, &[u64]) -> driver::Result),
    Runtime(api::Body),
}

static FUNCTIONS: LazyLock<HashMap<&str, Body>> = LazyLock::new(|| {
    let mut all: HashMap<&str, Body> = HashMap::new();
    for (name, body) in driver::functions() {
        all.insert(name, Body::Driver(body));
    }
    all.extend(api::ALIASES.map(|(alias, name): (&str, &str)| (alias, all[name])));
    for (name, body) in api::functions() {
        all.insert(name, Body::Runtime(body));
    }
    all
});

/// All of the driver and of the runtime that can be called.
pub fn functions() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.keys().copied()
}

/// The name of an error that this function of the driver or of the runtime gave.
pub fn error_name(function: &str, error: &Error) -> &'static CStr {
    match is_runtimes(function) {
        true => error::name_and_text(error.code).0,
        false => driver::name_and_text(error.failure.code).0,
    }
}

fn is_runtimes(function: &str) -> bool {
    function.starts_with("cuda") || function.starts_with("__")
}

impl Runtime {
    /// Calls a function of the driver or of the runtime on the words of its arguments. Gives what
    /// that returns, unless it fails.
    pub fn call(&mut self, function: &str, words: &[u64]) -> Result<u64, Error> {
        let body: Body =
            *(FUNCTIONS.get(function)).ok_or_else(|| Failure::not_emulated(function))?;
        if is_runtimes(function) {
            self.start()?;
        }
        let result: Result<(), Error> = match body {
            Body::Driver(body) => body(&mut self.emulator, words).map_err(Error::from),
            Body::Runtime(body) => body(self, words),
        };
        match &result {
            Err(error) if error.code != NOT_READY && is_runtimes(function) => {
                *self.last_error() = error.code;
            }
            _ => {}
        }
        result.map(|()| std::mem::take(&mut self.returned))
    }
}
