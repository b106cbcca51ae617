//! The program, as the emulated driver's host.

use std::borrow::Cow;
use std::cell::{Cell, RefCell, RefMut};
use std::collections::{BTreeMap, HashMap};
use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process;

use warpwise_driver::internal::{Allowed, Callback, Failure, Host, PAGE, Result};
use warpwise_emulator::{Finding, FindingKind};

use crate::pages::Pages;
use crate::wire::{CALL, EXIT, Errand, KEEP, MAP, Message, PRINT, PROTECT, UNMAP};

/// Where pinned memory goes: far from all else, so that a kernel's stray access is blamed on the
/// right buffer, and at addresses that are not soon used again.
const ARENA: Range<u64> = 0x2000_0000_0000..0x5000_0000_0000;
const GAP: u64 = 1 << 30;

pub struct Guest {
    process: i32,
    errands: UnixStream,
    /// By the program's address for them.
    shared: RefCell<BTreeMap<u64, Pages>>,
    next: Cell<u64>,
    /// Pinned memory takes none of the device's, but no more than this either.
    room: Cell<u64>,
    kept: RefCell<HashMap<&'static CStr, u64>>,
}

impl Guest {
    pub fn new(process: i32, errands: UnixStream, room: u64) -> Self {
        Self {
            process,
            errands,
            shared: RefCell::default(),
            next: Cell::new(ARENA.start),
            room: Cell::new(room),
            kept: RefCell::default(),
        }
    }

    /// Gives 0 if the program has ended.
    fn send(&self, errand: Errand, bytes: &[u8]) -> u64 {
        let sent: io::Result<()> = errand
            .send(&self.errands)
            .and_then(|()| (&self.errands).write_all(bytes));
        sent.and_then(|()| u64::receive(&self.errands)).unwrap_or(0)
    }

    pub fn end(&self, status: u64) {
        self.send([EXIT, status, 0, 0, 0], &[]);
    }

    /// `None` unless all these bytes are shared.
    fn in_shared<T>(
        &self,
        address: u64,
        bytes: usize,
        act: impl FnOnce(&mut [u8]) -> T,
    ) -> Option<T> {
        let mut shared: RefMut<BTreeMap<u64, Pages>> = self.shared.borrow_mut();
        let (start, pages): (&u64, &mut Pages) = shared.range_mut(..=address).next_back()?;
        Some(act(pages
            .bytes()
            .get_mut((address - start) as usize..)?
            .get_mut(..bytes)?))
    }

    /// Moves bytes to or from the program's own memory, and fails where it would have crashed.
    fn transfer(&self, address: u64, ours: &mut [u8], writes: bool) -> Result {
        let (mut done, here): (usize, u64) = (0, ours.as_mut_ptr() as u64);
        while done < ours.len() {
            let rest = |start: u64| libc::iovec {
                iov_base: start.wrapping_add(done as u64) as *mut libc::c_void,
                iov_len: ours.len() - done,
            };
            let call = if writes {
                libc::process_vm_writev
            } else {
                libc::process_vm_readv
            };
            // SAFETY: in this process it touches only the rest of `ours`.
            let moved: isize = unsafe { call(self.process, &rest(here), 1, &rest(address), 1, 0) };
            if moved <= 0 {
                return Err(unreachable(address, done, writes));
            }
            done += moved as usize;
        }
        Ok(())
    }
}

fn unreachable(address: u64, done: usize, writes: bool) -> Failure {
    let error: io::Error = io::Error::last_os_error();
    if matches!(error.raw_os_error(), Some(libc::EPERM | libc::ENOSYS)) {
        return Failure::not_emulated(&format!(
            "a system that keeps it out of the program's memory: {error}"
        ));
    }
    let verb: &str = if writes { "written" } else { "read" };
    Failure::mistake(match (address, done) {
        (0, _) => Finding::new(
            FindingKind::WrongPointer,
            "a pointer is null",
            "pass the address of a variable",
        ),
        (_, 0) => Finding::new(
            FindingKind::WrongPointer,
            format!("a pointer is to no host memory that can be {verb}"),
            "check that it is set, and is not to the device's memory",
        ),
        _ => Finding::new(
            FindingKind::OutOfBounds,
            format!("the host's memory ends after {done} bytes, and more are to be {verb}"),
            "give the host's allocation and this call the same size, in bytes",
        ),
    })
}

fn zeros(bytes: usize) -> Result<Vec<u8>> {
    let mut zeros: Vec<u8> = Vec::new();
    zeros
        .try_reserve_exact(bytes)
        .map_err(|_| Failure::invalid_value(format!("there is no room for {bytes} bytes")))?;
    zeros.resize(bytes, 0);
    Ok(zeros)
}

impl Host for Guest {
    fn read(&self, address: u64, bytes: usize) -> Result<Cow<'_, [u8]>> {
        if let Some(copy) = self.in_shared(address, bytes, |shared: &mut [u8]| shared.to_vec()) {
            return Ok(copy.into());
        }
        let mut copy: Vec<u8> = zeros(bytes)?;
        self.transfer(address, &mut copy, false)?;
        Ok(copy.into())
    }

    fn write_with(&self, address: u64, bytes: usize, fill: &dyn Fn(&mut [u8]) -> Result) -> Result {
        self.in_shared(address, bytes, fill).unwrap_or_else(|| {
            let mut copy: Vec<u8> = zeros(bytes)?;
            fill(&mut copy)?;
            self.transfer(address, &mut copy, true)
        })
    }

    fn text(&self, address: u64) -> Result<Vec<u8>> {
        let mut text: Vec<u8> = Vec::new();
        loop {
            // A page at a time, since the next may not be there.
            let next: u64 = address + text.len() as u64;
            let piece: Cow<[u8]> = self.read(next, (PAGE - next % PAGE) as usize)?;
            match CStr::from_bytes_until_nul(&piece) {
                Ok(end) => return Ok([&text, end.to_bytes()].concat()),
                Err(_) => text.extend_from_slice(&piece),
            }
        }
    }

    fn path_of(&self, path: &str) -> PathBuf {
        PathBuf::from(format!("/proc/{}/cwd", self.process)).join(path)
    }

    fn keep(&self, text: &'static CStr) -> u64 {
        let bytes: &[u8] = text.to_bytes_with_nul();
        let copy = || self.send([KEEP, bytes.len() as u64, 0, 0, 0], bytes);
        *self.kept.borrow_mut().entry(text).or_insert_with(copy)
    }

    fn allocate(&self, bytes: usize) -> Option<u64> {
        let room: u64 = self.room.get().checked_sub(bytes as u64)?;
        let (pages, file): (Pages, File) = Pages::new(bytes)?;
        let (size, descriptor): (u64, u64) = (bytes as u64, file.as_raw_fd() as u64);
        let mut places = (0..(ARENA.end - ARENA.start) / GAP).map(|_| {
            let next: u64 = (self.next.get() + size + GAP).next_multiple_of(GAP);
            self.next.replace(if ARENA.contains(&next) {
                next
            } else {
                ARENA.start
            })
        });
        let start: u64 = places.find(|&start: &u64| {
            self.send([MAP, start, size, process::id().into(), descriptor], &[]) == start
        })?;
        self.shared.borrow_mut().insert(start, pages);
        self.room.set(room);
        Some(start)
    }

    fn free(&self, address: u64, bytes: usize) {
        self.shared.borrow_mut().remove(&address);
        self.room.set(self.room.get() + bytes as u64);
        self.send([UNMAP, address, bytes as u64, 0, 0], &[]);
    }

    fn call_back(
        &self,
        Callback {
            function,
            data,
            stream,
        }: Callback,
    ) {
        let errand: Errand = match stream {
            Some(stream) => [CALL, function, stream, 0, data],
            None => [CALL, function, data, 0, 0],
        };
        self.send(errand, &[]);
    }

    fn print(&self, text: &[u8]) {
        self.send([PRINT, text.len() as u64, 0, 0, 0], text);
    }

    fn protect(&self, pages: Range<u64>, allowed: Allowed) {
        let access: i32 = match allowed {
            Allowed::Nothing => libc::PROT_NONE,
            Allowed::Reading => libc::PROT_READ,
            Allowed::Everything => libc::PROT_READ | libc::PROT_WRITE,
        };
        self.send(
            [
                PROTECT,
                pages.start,
                pages.end - pages.start,
                access as u64,
                0,
            ],
            &[],
        );
    }
}
