//! Copying and filling memory.

use cust_raw::{CUarray, CUdeviceptr, CUstream};

use super::Pointer;
use crate::arguments::To;
use crate::emulated::Side::{Any, Device, Host};
use crate::emulated::{Fill, Transfer};

entry_points! { emulator;
    fn cuMemcpy(to: CUdeviceptr, from: CUdeviceptr, bytes: usize) {
        emulator.copy(Transfer::linear((to, Any), (from, Any), bytes), None)
    }
    fn cuMemcpyHtoD_v2(to: CUdeviceptr, from: Pointer, bytes: usize) {
        emulator.copy(Transfer::linear((to, Device), (from, Host), bytes), None)
    }
    fn cuMemcpyDtoH_v2(to: Pointer, from: CUdeviceptr, bytes: usize) {
        emulator.copy(Transfer::linear((to, Host), (from, Device), bytes), None)
    }
    fn cuMemcpyDtoD_v2(to: CUdeviceptr, from: CUdeviceptr, bytes: usize) {
        emulator.copy(Transfer::linear((to, Device), (from, Device), bytes), None)
    }
    fn cuMemcpy2D_v2(request: To<[usize; 16]>) { emulator.copy_2d(request.get()?, None) }
    fn cuMemcpy2DUnaligned_v2(request: To<[usize; 16]>) { emulator.copy_2d(request.get()?, None) }
    fn cuMemcpy3D_v2(request: To<[usize; 25]>) { emulator.copy_3d(request.get()?, None) }
    fn cuMemcpyHtoA_v2(array: CUarray, offset: usize, from: Pointer, bytes: usize) {
        let to: u64 = emulator.context()?.arrays.get(array)?.address_of(offset, 0)?;
        emulator.copy(Transfer::linear((to, Device), (from, Host), bytes), None)
    }
    fn cuMemcpyAtoH_v2(to: Pointer, array: CUarray, offset: usize, bytes: usize) {
        let from: u64 = emulator.context()?.arrays.get(array)?.address_of(offset, 0)?;
        emulator.copy(Transfer::linear((to, Host), (from, Device), bytes), None)
    }

    fn cuMemcpyAsync(to: CUdeviceptr, from: CUdeviceptr, bytes: usize, stream: CUstream) {
        emulator.copy(Transfer::linear((to, Any), (from, Any), bytes), Some(stream))
    }
    fn cuMemcpyHtoDAsync_v2(to: CUdeviceptr, from: Pointer, bytes: usize, stream: CUstream) {
        emulator.copy(Transfer::linear((to, Device), (from, Host), bytes), Some(stream))
    }
    fn cuMemcpyDtoHAsync_v2(to: Pointer, from: CUdeviceptr, bytes: usize, stream: CUstream) {
        emulator.copy(Transfer::linear((to, Host), (from, Device), bytes), Some(stream))
    }
    fn cuMemcpyDtoDAsync_v2(to: CUdeviceptr, from: CUdeviceptr, bytes: usize, stream: CUstream) {
        emulator.copy(Transfer::linear((to, Device), (from, Device), bytes), Some(stream))
    }
    fn cuMemcpy2DAsync_v2(request: To<[usize; 16]>, stream: CUstream) { emulator.copy_2d(request.get()?, Some(stream)) }
    fn cuMemcpy3DAsync_v2(request: To<[usize; 25]>, stream: CUstream) { emulator.copy_3d(request.get()?, Some(stream)) }

    fn cuMemsetD8_v2(address: CUdeviceptr, value: u8, count: usize) {
        emulator.fill(Fill::linear(address, &[value], count), None)
    }
    fn cuMemsetD16_v2(address: CUdeviceptr, value: u16, count: usize) {
        emulator.fill(Fill::linear(address, &value.to_le_bytes(), count), None)
    }
    fn cuMemsetD32_v2(address: CUdeviceptr, value: u32, count: usize) {
        emulator.fill(Fill::linear(address, &value.to_le_bytes(), count), None)
    }
    fn cuMemsetD2D8_v2(address: CUdeviceptr, pitch: usize, value: u8, width: usize, rows: usize) {
        emulator.fill(Fill::linear(address, &[value], width).repeated(rows, pitch), None)
    }

    fn cuMemsetD8Async(address: CUdeviceptr, value: u8, count: usize, stream: CUstream) {
        emulator.fill(Fill::linear(address, &[value], count), Some(stream))
    }
    fn cuMemsetD16Async(address: CUdeviceptr, value: u16, count: usize, stream: CUstream) {
        emulator.fill(Fill::linear(address, &value.to_le_bytes(), count), Some(stream))
    }
    fn cuMemsetD32Async(address: CUdeviceptr, value: u32, count: usize, stream: CUstream) {
        emulator.fill(Fill::linear(address, &value.to_le_bytes(), count), Some(stream))
    }
    fn cuMemsetD2D8Async(address: CUdeviceptr, pitch: usize, value: u8, width: usize, rows: usize, stream: CUstream) {
        emulator.fill(Fill::linear(address, &[value], width).repeated(rows, pitch), Some(stream))
    }
}
