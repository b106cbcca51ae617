//! Host memory that the device can reach: pinned, registered or managed.

use std::rc::Rc;

use cust_raw::{CU_MEMHOSTALLOC_DEVICEMAP, CUresult};

use super::memory::is_on_device;
use super::{Context, Kind};
use crate::failure::{Failure, Result};
use crate::host::Host;

/// Portable, mapped and write-combined.
const PINNED_FLAGS: u32 = 7;

pub struct Pinned {
    pub kind: Kind,
    pub bytes: usize,
    flags: u32,
    /// Has the host's address, unless the memory is registered or a module's variable.
    pub mirror: Option<u64>,
    /// What the mirror held when it was last loaded or stored.
    pub snapshot: Vec<u8>,
    /// Whether kernels may have changed it since.
    pub is_loaded: bool,
    _pages: Option<Pages>,
}

struct Pages(Rc<dyn Host>, u64, usize);

impl Drop for Pages {
    fn drop(&mut self) {
        self.0.free(self.1, self.2);
    }
}

impl Context {
    fn pin(&mut self, start: u64, kind: Kind, bytes: usize, flags: u32) {
        let pages = || Pages(Rc::clone(&self.host), start, bytes);
        let pinned: Pinned = Pinned {
            kind,
            bytes,
            flags,
            mirror: None,
            snapshot: Vec::new(),
            is_loaded: false,
            _pages: (kind != Kind::Registered).then(pages),
        };
        self.pinned.insert(start, pinned);
    }

    fn new_pages(&mut self, kind: Kind, bytes: usize, flags: u32) -> Result<u64> {
        let start: u64 = self.host.allocate(bytes).ok_or_else(|| {
            let reason: String = format!("the host has no room for {bytes} more bytes");
            Failure::new(CUresult::CUDA_ERROR_OUT_OF_MEMORY, reason)
        })?;
        self.pin(start, kind, bytes, flags);
        Ok(start)
    }

    pub(super) fn allocate_pinned(&mut self, kind: Kind, bytes: usize, flags: u32) -> Result<u64> {
        if flags & !PINNED_FLAGS != 0 {
            return Err(Failure::invalid_value(format!("unknown flags {flags:#x}")));
        }
        let start: u64 = self.new_pages(kind, bytes, flags)?;
        // Other pinned memory is mostly for copies, so it gets a mirror only if a kernel is given it.
        if kind == Kind::Managed || flags & CU_MEMHOSTALLOC_DEVICEMAP != 0 {
            self.for_kernels(start)
                .inspect_err(|_| _ = self.pinned.remove(&start))?;
        }
        Ok(start)
    }

    /// Makes a module's variable the mirror of new managed memory, and gives that.
    pub fn manage(&mut self, (variable, bytes): (u64, u64)) -> Result<u64> {
        let start: u64 = self.new_pages(Kind::Managed, bytes as usize, 0)?;
        let initial = |into: &mut [u8]| Ok(self.device.read(variable, into)?);
        self.host.write_with(start, bytes as usize, &initial)?;
        (self.pinned.entry(start)).and_modify(|new: &mut Pinned| new.mirror = Some(variable));
        Ok(start)
    }

    pub fn register(&mut self, start: u64, bytes: usize, flags: u32) -> Result {
        if start == 0 || bytes == 0 || is_on_device(start.saturating_add(bytes as u64)) {
            return Err(Failure::invalid_value("this is no host memory"));
        }
        let last: Option<(&u64, &Pinned)> = self.pinned.range(..start + bytes as u64).next_back();
        if last.is_some_and(|(other, pinned): (&u64, &Pinned)| other + pinned.bytes as u64 > start)
        {
            let code: CUresult = CUresult::CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
            return Err(Failure::new(code, "some of this memory is pinned already"));
        }
        self.pin(start, Kind::Registered, bytes, flags);
        Ok(())
    }

    pub fn unregister(&mut self, start: u64) -> Result {
        if self.kind_of(start) != Kind::Registered {
            let code: CUresult = CUresult::CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
            return Err(Failure::new(code, "this memory is not registered"));
        }
        self.free_pinned(start)
    }

    pub(super) fn free_pinned(&mut self, start: u64) -> Result {
        let mirror: Option<u64> = self.pinned.remove(&start).ok_or_else(not_pinned)?.mirror;
        Ok(mirror.map_or(Ok(()), |mirror: u64| self.device.free(mirror))?)
    }

    /// With its start.
    pub(super) fn pinned_around(&self, address: u64) -> Option<(u64, &Pinned)> {
        let (&start, pinned): (&u64, &Pinned) = self.pinned.range(..=address).next_back()?;
        (address - start < pinned.bytes as u64).then_some((start, pinned))
    }

    pub fn pinned_flags(&self, pointer: u64) -> Result<u32> {
        Ok(self.pinned_around(pointer).ok_or_else(not_pinned)?.1.flags)
    }

    pub fn mapped_address(&mut self, pointer: u64, flags: u32) -> Result<u64> {
        self.pinned_flags(pointer)?;
        match flags {
            0 => self.for_kernels(pointer),
            _ => Err(Failure::invalid_value("the flags must be 0")),
        }
    }
}

fn not_pinned() -> Failure {
    Failure::invalid_value("this pointer is not to page-locked memory")
}
