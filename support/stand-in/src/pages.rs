//! Memory that both processes have mapped. It is protected on the program's side only.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::fd::FromRawFd;
use std::{ptr, slice};

pub struct Pages {
    start: *mut u8,
    bytes: usize,
}

impl Pages {
    /// With the file for the program to map.
    pub fn new(bytes: usize) -> Option<(Self, File)> {
        // SAFETY: the name is a C string, and a descriptor that it gives is ours alone.
        let file: File = unsafe {
            let descriptor: i32 = libc::memfd_create(c"pinned".as_ptr(), libc::MFD_CLOEXEC);
            (descriptor >= 0).then(|| File::from_raw_fd(descriptor))?
        };
        file.set_len(bytes as u64).ok()?;
        let access: i32 = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: it maps new pages.
        let start: *mut libc::c_void = unsafe {
            libc::mmap(
                ptr::null_mut(),
                bytes,
                access,
                libc::MAP_SHARED,
                file.as_raw_fd(),
                0,
            )
        };
        (start != libc::MAP_FAILED).then(|| {
            (
                Self {
                    start: start.cast(),
                    bytes,
                },
                file,
            )
        })
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: they are mapped while this lives. If the program writes them meanwhile, that is its
        // own race: they are only ever copied here.
        unsafe { slice::from_raw_parts_mut(self.start, self.bytes) }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `new` mapped them, and nothing borrows them.
        unsafe { libc::munmap(self.start.cast(), self.bytes) };
    }
}
