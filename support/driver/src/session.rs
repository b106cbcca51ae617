//! Which driver this thread talks to. The `cu*` functions take no handle, so they look here.

use std::cell::RefCell;

use cust_raw::CUresult;

use crate::emulated::Emulator;
use crate::failure::{Failure, Result};
use crate::nvidia::Nvidia;

pub enum Backend {
    Nvidia(Nvidia),
    Emulator(Box<Emulator>),
}

struct Session {
    backend: Backend,
    last_failure: Option<Failure>,
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

pub fn open(backend: Backend) {
    SESSION.set(Some(Session {
        backend,
        last_failure: None,
    }));
}

pub fn close() {
    _ = SESSION.try_with(RefCell::take);
}

/// Makes one driver call, and keeps the reason if it fails.
pub fn call(function: impl FnOnce(&mut Backend) -> Result) -> CUresult {
    // A buffer in another thread-local may be dropped after the session is gone.
    let answer = SESSION.try_with(|session| {
        // Borrowed already means a call from inside a stream's host function, which CUDA forbids.
        let Ok(mut session) = session.try_borrow_mut() else {
            return CUresult::CUDA_ERROR_NOT_PERMITTED;
        };
        let Some(session) = session.as_mut() else {
            return CUresult::CUDA_ERROR_NOT_INITIALIZED;
        };
        match function(&mut session.backend) {
            Ok(()) => CUresult::CUDA_SUCCESS,
            Err(failure) => session.last_failure.insert(failure).code,
        }
    });
    answer.unwrap_or(CUresult::CUDA_ERROR_DEINITIALIZED)
}

/// Why this thread's last failed call failed, if that was with `code`: in the driver's own words, and
/// with its compiler's log. `cust` keeps only a code, and turns many codes into `UnknownError`.
pub fn last_failure(code: u32) -> Option<String> {
    let failure: Failure =
        SESSION.with(|session| session.try_borrow().ok()?.as_ref()?.last_failure.clone())?;
    [failure.code, CUresult::CUDA_ERROR_UNKNOWN]
        .map(|one| one as u32)
        .contains(&code)
        .then_some(failure.reason)
}

pub fn with_emulator<T>(action: impl FnOnce(&mut Emulator) -> T) -> Option<T> {
    SESSION.with_borrow_mut(|session| match &mut session.as_mut()?.backend {
        Backend::Emulator(emulator) => Some(action(emulator)),
        Backend::Nvidia(_) => None,
    })
}

pub fn nvidia() -> Option<Nvidia> {
    SESSION.with(
        |session| match session.try_borrow().ok()?.as_ref()?.backend {
            Backend::Nvidia(nvidia) => Some(nvidia),
            Backend::Emulator(_) => None,
        },
    )
}
