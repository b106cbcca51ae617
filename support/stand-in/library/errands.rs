//! What only the program's own process can do for `warpwise`. A thread of its own does it, as
//! NVIDIA's driver makes callbacks on one.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::{mem, thread};

use crate::wire::{CALL, EXIT, Errand, KEEP, MAP, Message, PRINT, PROTECT, UNMAP};
use crate::{c, link};

pub fn start(socket: UnixStream) -> io::Result<()> {
    let serve = move || {
        link::IS_BUSY.set(true);
        let mut signals: c::Signals = [u64::MAX; 16];
        signals[0] &= !(1 << (c::SIGSEGV - 1) | 1 << (c::SIGBUS - 1));
        // SAFETY: it only keeps the program's signals from this thread.
        unsafe { c::pthread_sigmask(c::SIG_BLOCK, &signals, None) };
        while Errand::receive(&socket)
            .and_then(|errand: Errand| run(errand, &socket)?.send(&socket))
            .is_ok()
        {}
        // `warpwise` is gone, so the program must not linger.
        c::_exit(1)
    };
    thread::Builder::new().spawn(serve).map(drop)
}

fn run([kind, a, b, c, d]: Errand, mut socket: &UnixStream) -> io::Result<u64> {
    let mut bytes = || {
        let mut bytes: Vec<u8> = vec![0; a as usize];
        socket.read_exact(&mut bytes).map(|()| bytes)
    };
    // SAFETY: `warpwise` names only pages that it had mapped here, and callbacks that the program gave it.
    Ok(unsafe {
        match kind {
            MAP => match File::options()
                .read(true)
                .write(true)
                .open(format!("/proc/{c}/fd/{d}"))
            {
                Ok(file) => c::mmap(
                    a,
                    b,
                    c::READ_AND_WRITE,
                    c::SHARED_AND_JUST_THERE,
                    file.as_raw_fd(),
                    0,
                ),
                Err(_) => 0,
            },
            UNMAP => c::munmap(a, b) as u64,
            PROTECT => c::mprotect(a, b, c as i32) as u64,
            CALL => {
                mem::transmute::<u64, extern "C" fn(u64, u64, u64)>(a)(b, c, d);
                0
            }
            // Through C's buffer, to stay in order with what the host prints.
            PRINT => {
                c::fwrite(bytes()?.as_ptr(), 1, a as usize, c::stdout);
                c::fflush(c::stdout) as u64
            }
            KEEP => bytes()?.leak().as_ptr() as u64,
            EXIT => {
                c::fflush(c::stdout);
                c::_exit(a as i32)
            }
            _ => return Err(io::ErrorKind::InvalidData.into()),
        }
    })
}
