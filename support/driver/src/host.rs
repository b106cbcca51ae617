//! The program that calls the driver. The emulator reaches it only through [`Host`], so it may as
//! well be another process.

use std::borrow::Cow;
use std::ffi::CStr;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use warpwise_emulator::{HostLabel, SourceLine};

use crate::failure::Result;

pub const PAGE: u64 = 4096;

pub trait Host {
    fn read(&self, address: u64, bytes: usize) -> Result<Cow<'_, [u8]>>;

    /// `fill` sets all the bytes.
    fn write_with(&self, address: u64, bytes: usize, fill: &dyn Fn(&mut [u8]) -> Result) -> Result;

    fn write(&self, address: u64, from: &[u8]) -> Result {
        self.write_with(address, from.len(), &|into: &mut [u8]| {
            into.copy_from_slice(from);
            Ok(())
        })
    }

    /// A C string, without its NUL.
    fn text(&self, address: u64) -> Result<Vec<u8>>;

    /// A path of the program's, as one that can be opened here.
    fn path_of(&self, path: &str) -> PathBuf {
        path.into()
    }

    /// An address at which the program can read `text` for as long as it runs.
    fn keep(&self, text: &'static CStr) -> u64;

    /// Zeroed memory that starts a page.
    fn allocate(&self, bytes: usize) -> Option<u64>;

    fn free(&self, address: u64, bytes: usize);

    fn call_back(&self, callback: Callback);

    /// To the program's standard output.
    fn print(&self, text: &[u8]);

    /// Makes the program trap on what these pages of `allocate` do not allow, if it can.
    fn protect(&self, _pages: Range<u64>, _allowed: Allowed) {}
}

#[derive(Clone, Copy)]
pub enum Allowed {
    Nothing,
    Reading,
    Everything,
}

/// A function of the program, for a stream to call.
#[derive(Clone, Copy)]
pub struct Callback {
    pub function: u64,
    pub data: u64,
    /// If there is one, it and a status go before `data`.
    pub stream: Option<u64>,
}

/// Where the program calls the driver, as far as that is known.
#[derive(Default, PartialEq, Eq)]
pub struct Site {
    pub function: &'static str,
    pub source: Option<SourceLine>,
    /// What the source calls the memory, if this allocates some.
    pub variable: Option<String>,
}

pub type Call = Rc<Site>;

impl Site {
    /// `action` continues a sentence that starts with "the host".
    pub fn label(&self, action: impl Into<String>) -> HostLabel {
        HostLabel {
            function: self.function,
            source: self.source.clone(),
            action: action.into(),
        }
    }
}
