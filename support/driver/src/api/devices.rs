//! Devices and their contexts.

use std::ffi::{c_int, c_uint};

use cust_raw::{CUcontext, CUdevice};

use crate::arguments::{Char, To};
use crate::emulated::DRIVER_VERSION;

entry_points! { emulator;
    fn cuInit(flags: c_uint) { emulator.init(flags) }
    fn cuDriverGetVersion(version: To<c_int>) { version.put(DRIVER_VERSION) }

    fn cuDeviceGetCount(count: To<c_int>) { count.put(emulator.models()?.len() as c_int) }
    fn cuDeviceGet(device: To<CUdevice>, ordinal: c_int) {
        emulator.model(ordinal)?;
        device.put(ordinal)
    }
    fn cuDeviceGetName(name: To<Char>, capacity: c_int, device: CUdevice) {
        name.put_text(emulator.model(device)?.name, capacity)
    }
    fn cuDeviceGetAttribute(value: To<c_int>, attribute: c_uint, device: CUdevice) {
        value.put(emulator.model(device)?.numbered_attribute(attribute)?)
    }
    fn cuDeviceTotalMem_v2(bytes: To<u64>, device: CUdevice) { bytes.put(emulator.memory_bytes(device)?) }

    fn cuDevicePrimaryCtxRetain(context: To<u64>, device: CUdevice) { context.put(emulator.retain(device)?) }
    fn cuDevicePrimaryCtxRelease_v2(device: CUdevice) { emulator.release(device) }
    fn cuDevicePrimaryCtxReset_v2(device: CUdevice) { emulator.reset(device) }
    fn cuDevicePrimaryCtxSetFlags_v2(device: CUdevice, flags: c_uint) { emulator.set_flags(device, flags) }
    fn cuDevicePrimaryCtxGetState(device: CUdevice, flags: To<c_uint>, active: To<c_int>) {
        let state: (u32, bool) = emulator.state(device)?;
        flags.put(state.0)?;
        active.put(state.1.into())
    }

    fn cuCtxCreate_v2(context: To<u64>, flags: c_uint, device: CUdevice) {
        context.put(emulator.create_context(device, flags)?)
    }
    fn cuCtxDestroy_v2(context: CUcontext) { emulator.destroy_context(context) }
    fn cuCtxSetCurrent(context: CUcontext) { emulator.set_current(context) }
    fn cuCtxPushCurrent_v2(context: CUcontext) { emulator.push_current(context) }
    fn cuCtxPopCurrent_v2(context: To<u64>) { context.offer(emulator.pop_current()?) }
    fn cuCtxGetCurrent(context: To<u64>) { context.put(emulator.current_handle()) }
    fn cuCtxGetDevice(device: To<CUdevice>) { device.put(emulator.current_device()?) }
    fn cuCtxGetFlags(flags: To<c_uint>) { flags.put(emulator.state(emulator.current_device()?)?.0) }
    fn cuCtxGetApiVersion(context: CUcontext, version: To<c_int>) { version.put(DRIVER_VERSION) }
    fn cuCtxSynchronize() { emulator.synchronize() }

    fn cuCtxGetLimit(value: To<u64>, limit: c_uint) { value.put(*emulator.context()?.limit(limit)?) }
    fn cuCtxSetLimit(limit: c_uint, value: usize) { emulator.context()?.raise_limit(limit, value as u64) }

    // There are no caches to configure, and streams have one priority.
    fn cuCtxGetCacheConfig(config: To<c_uint>) { config.put(0) }
    fn cuCtxSetCacheConfig(config: c_uint) { emulator.context().map(drop) }
    fn cuCtxSetSharedMemConfig(config: c_uint) { emulator.context().map(drop) }
    fn cuCtxGetStreamPriorityRange(least: To<c_int>, greatest: To<c_int>) {
        least.offer(0)?;
        greatest.offer(0)
    }
}
