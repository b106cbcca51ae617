//! What passes between the library in the program and `warpwise`. There are two sockets: on one the
//! program makes requests, and on the other it is sent errands. Each is answered with one word.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::slice;

/// Names the socket to connect to, twice.
pub const SOCKET_VARIABLE: &str = "WARPWISE_SOCKET";

/// Six in registers, and then the stack's.
pub const WORDS: usize = 18;
pub const FRAMES: usize = 32;

/// In place of a function's number. The words are the address, the processor's error code and its
/// registers. Unless the answer is one of the two below, the program crashes.
pub const TRAP: u64 = u64::MAX;
pub const GO_ON: u64 = 1;
/// Go on for one instruction, and then send `STEPPED` in place of a function's number.
pub const STEP: u64 = 2;
pub const STEPPED: u64 = u64::MAX - 1;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Request {
    /// Its place in `exports.txt`.
    pub function: u64,
    pub thread: u64,
    pub words: [u64; WORDS],
    /// An address within each open call, the innermost first, and then zeros.
    pub stack: [u64; FRAMES],
}

/// One of the constants below, and its arguments.
pub type Errand = [u64; 5];

/// An address, a size, and a process and its descriptor of the file to map there.
pub const MAP: u64 = 0;
/// An address and a size.
pub const UNMAP: u64 = 1;
/// An address, a size and `PROT_*`.
pub const PROTECT: u64 = 2;
/// A function and three arguments.
pub const CALL: u64 = 3;
/// A size, and that many bytes follow.
pub const PRINT: u64 = 4;
/// As `PRINT`. The answer is their address.
pub const KEEP: u64 = 5;
/// A status. There is no answer.
pub const EXIT: u64 = 6;

/// # Safety
/// It is nothing but words.
pub unsafe trait Message: Copy + Default {
    fn send(&self, mut socket: &UnixStream) -> io::Result<()> {
        // SAFETY: words have no padding.
        socket.write_all(unsafe {
            slice::from_raw_parts((&raw const *self).cast(), size_of::<Self>())
        })
    }

    fn receive(mut socket: &UnixStream) -> io::Result<Self> {
        let mut message: Self = Self::default();
        // SAFETY: any bytes make words.
        socket.read_exact(unsafe {
            slice::from_raw_parts_mut((&raw mut message).cast(), size_of::<Self>())
        })?;
        Ok(message)
    }
}

// SAFETY: it is a word.
unsafe impl Message for u64 {}
// SAFETY: it is an array of words.
unsafe impl Message for Errand {}
// SAFETY: its fields are words, in C's layout.
unsafe impl Message for Request {}
