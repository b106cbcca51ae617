use std::ops::{Deref, DerefMut};
use std::{ptr, slice};

use bytemuck::Pod;
use cust::error::CudaResult;
use cust::memory::{DeviceCopy, DevicePointer, DeviceSlice};
use cust::sys;

use warpwise::internal::status;

/// Page-locked host memory, allocated with flags. `cust`'s own `LockedBuffer` takes none.
pub struct PinnedBuffer<T> {
    first: *mut T,
    len: usize,
}

impl<T: Pod + DeviceCopy> PinnedBuffer<T> {
    /// `flags` is any of `cust::sys::CU_MEMHOSTALLOC_*`.
    pub fn zeroed(len: usize, flags: u32) -> CudaResult<Self> {
        let mut first = ptr::null_mut();
        // The driver refuses to allocate nothing.
        let bytes = len.max(1).saturating_mul(size_of::<T>());
        // SAFETY: on success the driver gives that many writable bytes, aligned for any type.
        unsafe {
            status(sys::cuMemHostAlloc(&mut first, bytes, flags))?;
            first.cast::<u8>().write_bytes(0, bytes);
        }
        Ok(Self {
            first: first.cast(),
            len,
        })
    }

    /// This memory as kernels see it, if it was allocated with `DEVICEMAP`.
    ///
    /// # Safety
    /// The host leaves the buffer alone, and keeps it, until the device has finished with the slice.
    pub unsafe fn mapped(&mut self) -> CudaResult<DeviceSlice<T>> {
        let mut address: u64 = 0;
        // SAFETY: `first` came from `cuMemHostAlloc`, with `len` elements.
        unsafe {
            status(sys::cuMemHostGetDevicePointer_v2(
                &mut address,
                self.first.cast(),
                0,
            ))?;
            Ok(DeviceSlice::from_raw_parts(
                DevicePointer::from_raw(address),
                self.len,
            ))
        }
    }
}

impl<T> Deref for PinnedBuffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: we own `len` elements, and zeros are a value of a `Pod` type.
        unsafe { slice::from_raw_parts(self.first, self.len) }
    }
}

impl<T> DerefMut for PinnedBuffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { slice::from_raw_parts_mut(self.first, self.len) }
    }
}

impl<T> Drop for PinnedBuffer<T> {
    fn drop(&mut self) {
        // SAFETY: `first` came from `cuMemHostAlloc`, and nothing borrows it any more.
        unsafe { sys::cuMemFreeHost(self.first.cast()) };
    }
}
