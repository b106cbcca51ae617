//! Catching what kernels print.

use std::io;

use crate::session::with_emulator;

pub fn of_emulator<T>(work: impl FnOnce() -> T) -> (T, Option<Vec<u8>>) {
    with_emulator(|emulator| emulator.observer.captured = Some(Vec::new()));
    let result: T = work();
    let text: Option<Vec<u8>> =
        with_emulator(|emulator| emulator.observer.captured.take()).flatten();
    (result, text)
}

/// The driver prints through the C library, behind the back of Rust's `stdout`.
#[cfg(unix)]
pub fn of_gpu<T>(work: impl FnOnce() -> T) -> io::Result<(T, Option<Vec<u8>>)> {
    let mut redirect: gag::BufferRedirect = gag::BufferRedirect::stdout()?;
    let (result, mut text): (T, Vec<u8>) = (work(), Vec::new());
    // SAFETY: a null stream asks to flush every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    io::Read::read_to_end(&mut redirect, &mut text)?;
    Ok((result, Some(text)))
}

/// On Windows a library may keep the handle that standard output had when it was loaded, so replacing
/// the process's need not catch anything.
#[cfg(not(unix))]
pub fn of_gpu<T>(work: impl FnOnce() -> T) -> io::Result<(T, Option<Vec<u8>>)> {
    Ok((work(), None))
}
