//! Allocating, copying and filling memory, and textures over it.

use std::ffi::{c_uint, c_void};

use cust_raw::{
    CUDA_MEMCPY2D, CUDA_RESOURCE_DESC, CUDA_RESOURCE_VIEW_DESC, CUDA_TEXTURE_DESC, CUdeviceptr,
    CUstream, CUtexObject,
};

use super::{In, Out};
use crate::emulated::Transfer;

entry_points! { emulator;
    fn cuMemAlloc_v2(address: Out<CUdeviceptr>, bytes: usize) {
        address.put(emulator.context()?.allocate(bytes)?)
    }
    fn cuMemAllocPitch_v2(
        address: Out<CUdeviceptr>, pitch: Out<usize>, row_bytes: usize, rows: usize, element: c_uint
    ) {
        let allocation = emulator.context()?.allocate_pitched(row_bytes, rows, element)?;
        address.put(allocation.0)?;
        pitch.put(allocation.1)
    }
    #[after wait_before_freeing]
    fn cuMemFree_v2(address: CUdeviceptr) { emulator.idle_context()?.free(address) }
    fn cuMemGetAddressRange_v2(start: Out<CUdeviceptr>, bytes: Out<usize>, address: CUdeviceptr) {
        let extent = emulator.context()?.extent_around(address)?;
        start.offer(extent.0);
        bytes.offer(extent.1 as usize);
        Ok(())
    }
    fn cuMemGetInfo_v2(free: Out<usize>, total: Out<usize>) {
        let bytes = emulator.memory_bytes(emulator.current_device()?)?;
        free.put(bytes.saturating_sub(emulator.context()?.device.bytes_in_use()) as usize)?;
        total.put(bytes as usize)
    }

    fn cuMemAllocHost_v2(pointer: Out<*mut c_void>, bytes: usize) {
        pointer.put(emulator.context()?.allocate_pinned(bytes, 0)?)
    }
    fn cuMemHostAlloc(pointer: Out<*mut c_void>, bytes: usize, flags: c_uint) {
        pointer.put(emulator.context()?.allocate_pinned(bytes, flags)?)
    }
    fn cuMemHostGetFlags(flags: Out<c_uint>, pointer: *mut c_void) {
        flags.put(emulator.context()?.pinned_flags(pointer)?)
    }
    fn cuMemHostGetDevicePointer_v2(address: Out<CUdeviceptr>, pointer: *mut c_void, flags: c_uint) {
        address.put(emulator.context()?.mapped_address(pointer, flags)?)
    }
    fn cuMemFreeHost(pointer: *mut c_void) { emulator.idle_context()?.free_pinned(pointer) }

    fn cuMemcpyHtoD_v2(to: CUdeviceptr, from: *const c_void, bytes: usize) {
        // SAFETY: the caller's `from` holds `bytes` bytes.
        emulator.copy(unsafe { Transfer::upload(to, from, bytes) }?)
    }
    fn cuMemcpyDtoH_v2(to: *mut c_void, from: CUdeviceptr, bytes: usize) {
        // SAFETY: the caller's `to` holds `bytes` bytes.
        emulator.copy(unsafe { Transfer::download(to, from, bytes) }?)
    }
    fn cuMemcpyDtoD_v2(to: CUdeviceptr, from: CUdeviceptr, bytes: usize) {
        emulator.copy(Transfer::within_device(to, from, bytes))
    }
    fn cuMemcpy2D_v2(request: In<CUDA_MEMCPY2D>) {
        // SAFETY: the caller's host pointers hold the rows that the request describes.
        emulator.copy(unsafe { Transfer::rectangle(request.get()?) }?)
    }
    fn cuMemcpyHtoDAsync_v2(to: CUdeviceptr, from: *const c_void, bytes: usize, stream: CUstream) {
        // SAFETY: the caller's `from` holds `bytes` bytes until the copy is done.
        emulator.copy_async(unsafe { Transfer::upload(to, from, bytes) }?, stream)
    }
    fn cuMemcpyDtoHAsync_v2(to: *mut c_void, from: CUdeviceptr, bytes: usize, stream: CUstream) {
        // SAFETY: the caller's `to` holds `bytes` bytes until the copy is done.
        emulator.copy_async(unsafe { Transfer::download(to, from, bytes) }?, stream)
    }
    fn cuMemcpyDtoDAsync_v2(to: CUdeviceptr, from: CUdeviceptr, bytes: usize, stream: CUstream) {
        emulator.copy_async(Transfer::within_device(to, from, bytes), stream)
    }

    fn cuMemsetD8_v2(address: CUdeviceptr, value: u8, count: usize) {
        emulator.idle_context()?.fill(address, &[value], count)
    }
    fn cuMemsetD16_v2(address: CUdeviceptr, value: u16, count: usize) {
        emulator.idle_context()?.fill(address, &value.to_le_bytes(), count)
    }
    fn cuMemsetD32_v2(address: CUdeviceptr, value: u32, count: usize) {
        emulator.idle_context()?.fill(address, &value.to_le_bytes(), count)
    }
    fn cuMemsetD8Async(address: CUdeviceptr, value: u8, count: usize, stream: CUstream) {
        emulator.enqueue(stream, move |context, _| context.fill(address, &[value], count))
    }
    fn cuMemsetD16Async(address: CUdeviceptr, value: u16, count: usize, stream: CUstream) {
        emulator.enqueue(stream, move |context, _| context.fill(address, &value.to_le_bytes(), count))
    }
    fn cuMemsetD32Async(address: CUdeviceptr, value: u32, count: usize, stream: CUstream) {
        emulator.enqueue(stream, move |context, _| context.fill(address, &value.to_le_bytes(), count))
    }

    fn cuTexObjectCreate(
        texture: Out<CUtexObject>, resource: In<CUDA_RESOURCE_DESC>,
        sampling: In<CUDA_TEXTURE_DESC>, view: In<CUDA_RESOURCE_VIEW_DESC>
    ) {
        let (resource, sampling, has_view) = (resource.get()?, sampling.get()?, view.get().is_ok());
        texture.put(emulator.context()?.create_texture(resource, sampling, has_view)?)
    }
    #[after wait_before_freeing]
    fn cuTexObjectDestroy(texture: CUtexObject) {
        Ok(emulator.idle_context()?.device.destroy_texture(texture)?)
    }
}
