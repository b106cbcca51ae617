//! Allocating memory.

use std::ffi::c_uint;

use cust_raw::{CUdevice, CUdeviceptr, CUstream};

use super::Pointer;
use crate::arguments::To;
use crate::emulated::Kind;

entry_points! { emulator;
    fn cuMemAlloc_v2(address: To<CUdeviceptr>, bytes: usize) {
        emulator.allocate(&address, Kind::Device, bytes, 0)
    }
    fn cuMemAllocAsync(address: To<CUdeviceptr>, bytes: usize, stream: CUstream) {
        emulator.stream(stream)?;
        emulator.allocate(&address, Kind::Device, bytes, 0)
    }
    fn cuMemAllocPitch_v2(
        address: To<CUdeviceptr>, pitch: To<usize>, row_bytes: usize, rows: usize, element: c_uint
    ) {
        pitch.put(emulator.allocate_pitched(&address, row_bytes, rows, element)?)
    }
    fn cuMemAllocManaged(address: To<CUdeviceptr>, bytes: usize, flags: c_uint) {
        emulator.allocate(&address, Kind::Managed, bytes, flags)
    }
    #[after wait_before_freeing]
    fn cuMemFree_v2(address: CUdeviceptr) { emulator.free(address, &[Kind::Device, Kind::Managed]) }
    fn cuMemFreeAsync(address: CUdeviceptr, stream: CUstream) { emulator.free_in(address, stream) }
    fn cuMemGetAddressRange_v2(start: To<CUdeviceptr>, bytes: To<u64>, address: CUdeviceptr) {
        let extent: (u64, u64) = emulator.context()?.extent_around(address)?;
        start.offer(extent.0)?;
        bytes.offer(extent.1)
    }
    fn cuMemGetInfo_v2(free: To<u64>, total: To<u64>) {
        let bytes: u64 = emulator.memory_bytes(emulator.current_device()?)?;
        free.put(bytes.saturating_sub(emulator.context()?.device.bytes_in_use()))?;
        total.put(bytes)
    }

    // Hints on where managed memory should lie, which change no result.
    fn cuMemAdvise(address: CUdeviceptr, bytes: usize, advice: c_uint, device: CUdevice) {
        emulator.context()?.require(address, Kind::Managed)
    }
    fn cuMemPrefetchAsync(address: CUdeviceptr, bytes: usize, device: CUdevice, stream: CUstream) {
        emulator.context()?.require(address, Kind::Managed)
    }
    fn cuStreamAttachMemAsync(stream: CUstream, address: CUdeviceptr, bytes: usize, flags: c_uint) {
        emulator.context()?.require(address, Kind::Managed)
    }

    fn cuMemAllocHost_v2(pointer: To<u64>, bytes: usize) { emulator.allocate(&pointer, Kind::Pinned, bytes, 0) }
    fn cuMemHostAlloc(pointer: To<u64>, bytes: usize, flags: c_uint) {
        emulator.allocate(&pointer, Kind::Pinned, bytes, flags)
    }
    fn cuMemFreeHost(pointer: Pointer) { emulator.free(pointer, &[Kind::Pinned]) }
    fn cuMemHostRegister_v2(pointer: Pointer, bytes: usize, flags: c_uint) {
        emulator.context()?.register(pointer, bytes, flags)
    }
    fn cuMemHostUnregister(pointer: Pointer) { emulator.idle_context()?.unregister(pointer) }
    fn cuMemHostGetFlags(flags: To<c_uint>, pointer: Pointer) {
        flags.put(emulator.context()?.pinned_flags(pointer)?)
    }
    fn cuMemHostGetDevicePointer_v2(address: To<CUdeviceptr>, pointer: Pointer, flags: c_uint) {
        address.put(emulator.context()?.mapped_address(pointer, flags)?)
    }
}
