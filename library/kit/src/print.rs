//! What `print!` and `println!` expand to.

#![allow(missing_docs, reason = "it is not public")]

use alloc::vec::Vec;
use core::fmt::{self, Write};

/// A format for `printf` that prints the text as it is.
struct Escaped(Vec<u8>);

impl Write for Escaped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // A byte at a time, so that the vector is full whenever it moves. Otherwise compute-sanitizer
        // sees a copy of unwritten bytes.
        for byte in text.bytes() {
            self.0.push(byte);
            if byte == b'%' {
                self.0.push(byte);
            }
        }
        Ok(())
    }
}

pub fn print(text: fmt::Arguments<'_>) {
    let mut format: Escaped = Escaped(Vec::new());
    _ = format.write_fmt(text);
    format.0.push(0);
    #[cfg(target_os = "cuda")]
    // SAFETY: the format ends in a zero, and asks for no arguments.
    unsafe {
        cuda_std::io::vprintf(format.0.as_ptr(), core::ptr::null());
    }
}

/// Formatting takes a variable's address, after which the build could no longer prove that all
/// threads agree on it. So `Shown(&x).value()` is a copy where it can be, and else the reference.
#[derive(Debug)]
pub struct Shown<'a, T: ?Sized>(pub &'a T);

impl<T: Copy> Shown<'_, T> {
    #[inline(always)]
    pub fn value(self) -> T {
        *self.0
    }
}

pub trait ByReference<'a, T: ?Sized> {
    fn value(self) -> &'a T;
}

impl<'a, T: ?Sized> ByReference<'a, T> for Shown<'a, T> {
    #[inline(always)]
    fn value(self) -> &'a T {
        self.0
    }
}
