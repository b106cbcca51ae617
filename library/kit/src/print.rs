//! What `print!` and `println!` expand to.

#![allow(missing_docs, reason = "it is not public")]

use core::fmt;

pub fn print(text: fmt::Arguments<'_>) {
    cfg_select! {
        target_os = "cuda" => { cuda_std::print!("{}", text); }
        _ => { _ = text; }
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
