//! Device memory whose type and size are known only when the program runs.

#![allow(
    missing_docs,
    clippy::len_without_is_empty,
    reason = "it is not public"
)]

use std::ffi::CString;
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr;

use cust::memory::DeviceBuffer;
use cust::module::Module;
use cust::sys::{self, CUmodule, CUresult};

use crate::error::{Error, Result, refuse, status};

/// Bytes on the device, borrowed from a buffer or a module.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    address: u64,
    len: usize,
    owner: PhantomData<&'a ()>,
}

impl<'a> Region<'a> {
    pub fn of_buffer(buffer: &'a DeviceBuffer<u8>) -> Self {
        Self {
            address: buffer.as_device_ptr().as_raw(),
            len: buffer.len(),
            owner: PhantomData,
        }
    }

    /// A `__constant__` or `__device__` variable. `cust` finds one only if given its type.
    pub fn of_variable(module: &'a Module, name: &str) -> Result<Self> {
        const { assert!(size_of::<Module>() == size_of::<CUmodule>()) };
        // SAFETY: in the one version of `cust` that we allow, a module is its handle and no more.
        let handle = unsafe { ptr::from_ref(module).cast::<CUmodule>().read() };
        let Ok(name) = CString::new(name) else {
            return refuse!("no variable is named {name:?}");
        };
        let (mut address, mut len): (u64, usize) = (0, 0);
        // SAFETY: the module is loaded, and the name is a C string.
        status(unsafe {
            sys::cuModuleGetGlobal_v2(&mut address, &mut len, handle, name.as_ptr())
        })?;
        Ok(Self {
            address,
            len,
            owner: PhantomData,
        })
    }

    /// What a kernel receives for a pointer to it. An empty buffer has the address 0, which no
    /// reference may have, so it gets the least that a buffer's alignment allows.
    pub fn as_argument(self) -> Vec<u8> {
        self.address.max(256).to_le_bytes().into()
    }

    pub fn len(self) -> usize {
        self.len
    }

    /// Its first `len` bytes, or all if it has fewer.
    pub fn first(self, len: usize) -> Self {
        let len = len.min(self.len);
        Self { len, ..self }
    }

    pub fn write(self, offset: usize, bytes: &[u8]) -> Result<()> {
        assert!(offset + bytes.len() <= self.len);
        if !bytes.is_empty() {
            let to = self.address + offset as u64;
            // SAFETY: the bytes fit in the region, as checked above.
            status(unsafe { sys::cuMemcpyHtoD_v2(to, bytes.as_ptr().cast(), bytes.len()) })?;
        }
        Ok(())
    }

    pub fn read(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::<u8>::new();
        (bytes.try_reserve_exact(self.len)).map_err(|why| Error::Refused(why.to_string()))?;
        bytes.resize(self.len, 0);
        if !bytes.is_empty() {
            let to = bytes.as_mut_ptr().cast();
            // SAFETY: `bytes` is as long as the region.
            status(unsafe { sys::cuMemcpyDtoH_v2(to, self.address, self.len) })?;
        }
        Ok(bytes)
    }
}

/// Whether one allocation holds all these `bytes`. `None` if the driver has other trouble, such as an
/// earlier kernel's fault, which its next call will report.
pub fn is_allocated(bytes: &Range<u64>) -> Option<bool> {
    let (mut start, mut len): (u64, usize) = (0, 0);
    // SAFETY: the driver only looks the address up, and both results are writable.
    match unsafe { sys::cuMemGetAddressRange_v2(&mut start, &mut len, bytes.start) } {
        CUresult::CUDA_SUCCESS => Some(bytes.end <= start + len as u64),
        CUresult::CUDA_ERROR_NOT_FOUND | CUresult::CUDA_ERROR_INVALID_VALUE => Some(false),
        _ => None,
    }
}
