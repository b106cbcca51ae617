//! The program's connection to `warpwise`.

use std::cell::Cell;
use std::os::unix::net::UnixStream;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{env, io, process};

use crate::wire::{FRAMES, Message, Request, SOCKET_VARIABLE, WORDS};
use crate::{c, errands, traps};

/// The same numbers in the driver and in the runtime.
const NOT_INITIALIZED: u64 = 3;
const NOT_PERMITTED: u64 = 800;

/// With the process that it belongs to.
static LINK: LazyLock<(u32, Mutex<UnixStream>)> = LazyLock::new(|| match connect() {
    Ok(socket) => (process::id(), Mutex::new(socket)),
    Err(error) => {
        eprintln!("error: this library works only under `warpwise exec`: {error}");
        c::_exit(2)
    }
});

thread_local! {
    /// `warpwise` does one thing at a time, so a thread that it waits for cannot ask it anything.
    pub static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

fn connect() -> io::Result<UnixStream> {
    let path: std::ffi::OsString = env::var_os(SOCKET_VARIABLE).ok_or(io::ErrorKind::NotFound)?;
    let requests: UnixStream = UnixStream::connect(&path)?;
    errands::start(UnixStream::connect(&path)?)?;
    traps::catch();
    Ok(requests)
}

/// Allocates nothing after the first time, so it works in a signal's handler and on a ruined heap.
pub fn ask(function: u64, words: [u64; WORDS], stack: [u64; FRAMES]) -> u64 {
    // As with NVIDIA's library, the child of a `fork` cannot go on with its parent's device.
    if LINK.0 != process::id() {
        return NOT_INITIALIZED;
    }
    if IS_BUSY.replace(true) {
        return NOT_PERMITTED;
    }
    let request: Request = Request {
        function,
        thread: c::pthread_self(),
        words,
        stack,
    };
    let socket: MutexGuard<UnixStream> = LINK.1.lock().unwrap_or_else(PoisonError::into_inner);
    let answer: io::Result<u64> = request.send(&socket).and_then(|()| u64::receive(&socket));
    IS_BUSY.set(false);
    answer.unwrap_or_else(|_| c::_exit(1))
}

/// The open calls. A return address may belong to the next line, so each is a byte before that.
pub fn stack() -> [u64; FRAMES] {
    let mut stack: [u64; FRAMES] = [0; FRAMES];
    // SAFETY: there is room for that many.
    unsafe { c::backtrace(stack.as_mut_ptr(), FRAMES as i32) };
    stack.map(|address: u64| address.saturating_sub(1))
}
