//! The host of an emulator that is linked into the program that calls it.

use std::alloc::{self, Layout};
use std::borrow::Cow;
use std::ffi::{CStr, c_void};
use std::io::{self, Write};
use std::{mem, ptr, slice};

use crate::failure::{Failure, Result};
use crate::host::{Callback, Host, PAGE};

pub struct ThisProcess(());

impl ThisProcess {
    /// # Safety
    /// Every address that it is given is one that it allocated, or that a caller of a `cu*`
    /// function has vouched for as the manual asks.
    pub unsafe fn new() -> Self {
        Self(())
    }
}

fn pointer<T>(address: u64) -> Result<*mut T> {
    match address {
        0 => Err(Failure::invalid_value("a host pointer is null")),
        _ => Ok(ptr::with_exposed_provenance_mut(address as usize)),
    }
}

fn layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes.max(1), PAGE as usize).ok()
}

impl Host for ThisProcess {
    fn read(&self, address: u64, bytes: usize) -> Result<Cow<'_, [u8]>> {
        // SAFETY: see `new`.
        Ok(unsafe { slice::from_raw_parts(pointer(address)?, bytes) }.into())
    }

    fn write_with(&self, address: u64, bytes: usize, fill: &dyn Fn(&mut [u8]) -> Result) -> Result {
        // SAFETY: see `new`.
        fill(unsafe { slice::from_raw_parts_mut(pointer(address)?, bytes) })
    }

    fn text(&self, address: u64) -> Result<Vec<u8>> {
        // SAFETY: see `new`.
        Ok(unsafe { CStr::from_ptr(pointer(address)?) }
            .to_bytes()
            .into())
    }

    fn keep(&self, text: &'static CStr) -> u64 {
        text.as_ptr().expose_provenance() as u64
    }

    fn allocate(&self, bytes: usize) -> Option<u64> {
        // SAFETY: the size is not zero.
        let start: *mut u8 = unsafe { alloc::alloc_zeroed(layout(bytes)?) };
        (!start.is_null()).then(|| start.expose_provenance() as u64)
    }

    fn free(&self, address: u64, bytes: usize) {
        if let (Ok(start), Some(layout)) = (pointer(address), layout(bytes)) {
            // SAFETY: see `new`; `allocate` used the same layout.
            unsafe { alloc::dealloc(start, layout) };
        }
    }

    fn call_back(&self, callback: Callback) {
        type Pointer = *mut c_void;
        type Plain = unsafe extern "C" fn(Pointer);
        type WithStream = unsafe extern "C" fn(Pointer, u32, Pointer);
        let exposed = |address: u64| ptr::with_exposed_provenance_mut::<c_void>(address as usize);
        let (function, data): (Pointer, Pointer) =
            (exposed(callback.function), exposed(callback.data));
        // SAFETY: see `new`. These are the manual's two types of callback.
        unsafe {
            match callback.stream.map(exposed) {
                None => mem::transmute::<Pointer, Plain>(function)(data),
                Some(stream) => mem::transmute::<Pointer, WithStream>(function)(stream, 0, data),
            }
        }
    }

    fn print(&self, text: &[u8]) {
        // A closed pipe loses the text on a GPU too, without failing the launch.
        _ = io::stdout().write_all(text);
    }
}
