//! Running out of the host's memory is a refusal like any other: one line, and status 2.
//!
//! Rust would abort, and its hook for that is unstable. So the allocator itself ends the program,
//! which spares every lesson a fallible form of each `collect`.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, IsTerminal, StderrLock, Write};

struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

// SAFETY: `System` does all the work, and `or_refuse` never unwinds.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has promised the same.
        or_refuse(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller has promised the same.
        or_refuse(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller has promised the same.
        or_refuse(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller has promised the same.
        unsafe { System.dealloc(block, layout) }
    }
}

fn or_refuse(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        refuse(bytes);
    }
    block
}

/// Nothing here allocates.
#[cold]
fn refuse(bytes: usize) -> ! {
    // The lock is kept, so that only one thread speaks.
    let mut stderr: StderrLock = io::stderr().lock();
    let past_progress_bar: &str = if stderr.is_terminal() { "\n" } else { "" };
    _ = writeln!(
        stderr,
        "{past_progress_bar}error: this size does not fit the host's memory, which has no room for {bytes} more bytes"
    );
    // SAFETY: it has no conditions. `process::exit` would run destructors in the midst of an allocation.
    unsafe { libc::_exit(2) }
}
