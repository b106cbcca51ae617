//! What this needs of the C library on x86-64 Linux. It is compiled without cargo, so without crates.

use std::ffi::{c_int, c_void};

pub const SIGTRAP: c_int = 5;
pub const SIGBUS: c_int = 7;
pub const SIGSEGV: c_int = 11;
pub const SA_SIGINFO: c_int = 4;
pub const SIG_BLOCK: c_int = 0;
pub const READ_AND_WRITE: c_int = 3;
/// `MAP_SHARED | MAP_FIXED_NOREPLACE`
pub const SHARED_AND_JUST_THERE: c_int = 0x10_0001;

pub type Signals = [u64; 16];

#[derive(Default)]
#[repr(C)]
pub struct Action {
    pub handler: usize,
    pub mask: Signals,
    pub flags: c_int,
    pub restorer: usize,
}

/// The start of a `siginfo_t`.
#[repr(C)]
pub struct Cause {
    pub signal: c_int,
    pub errno: c_int,
    /// Above zero where the processor raised it.
    pub code: c_int,
    pub address: u64,
}

/// The start of a `ucontext_t`.
#[repr(C)]
pub struct Machine {
    pub header: [u64; 5],
    pub registers: [u64; 16],
    pub instruction: u64,
    pub flags: u64,
    pub segments: u64,
    pub error: u64,
}

unsafe extern "C" {
    pub static stdout: *mut c_void;
    pub fn backtrace(addresses: *mut u64, most: c_int) -> c_int;
    pub fn fflush(stream: *mut c_void) -> c_int;
    pub fn fwrite(from: *const u8, size: usize, count: usize, stream: *mut c_void) -> usize;
    pub fn mmap(
        at: u64,
        bytes: u64,
        protection: c_int,
        flags: c_int,
        file: c_int,
        offset: i64,
    ) -> u64;
    pub fn mprotect(at: u64, bytes: u64, protection: c_int) -> c_int;
    pub fn munmap(at: u64, bytes: u64) -> c_int;
    pub fn pthread_sigmask(how: c_int, signals: &Signals, before: Option<&mut Signals>) -> c_int;
    pub fn sigaction(signal: c_int, action: &Action, before: Option<&mut Action>) -> c_int;
    pub safe fn _exit(status: c_int) -> !;
    pub safe fn pthread_self() -> u64;
    pub safe fn raise(signal: c_int) -> c_int;
}
