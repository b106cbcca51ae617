//! Errors, the one device, and new streams and events.

use std::mem;

use warpwise_driver::internal::{Model, To};

use crate::error::{Result, name_and_text};
use crate::properties::properties;
use crate::state::Runtime;

warpwise_driver::functions! { runtime: Runtime => Result;
    // Even a kernel's fault is cleared here, though every later call gives it anew.
    fn cudaGetLastError() {
        let code: u32 = mem::take(runtime.last_error());
        runtime.give(code)
    }
    fn cudaPeekAtLastError() {
        let code: u32 = *runtime.last_error();
        runtime.give(code)
    }
    fn cudaGetErrorName(code: u32) { runtime.give(runtime.host().keep(name_and_text(code).0)) }
    fn cudaGetErrorString(code: u32) { runtime.give(runtime.host().keep(name_and_text(code).1)) }

    fn cudaRuntimeGetVersion(version: To<u32>) { Ok(version.put(runtime.version)?) }
    fn cudaGetDeviceProperties(into: u64, device: i32) { describe(runtime, into, device) }
    fn cudaGetDeviceProperties_v2(into: u64, device: i32) { describe(runtime, into, device) }
    fn cudaSetDevice(device: i32) { Ok(runtime.emulator.model(device).map(drop)?) }
    fn cudaChooseDevice(device: To<i32>) { Ok(device.put(0)?) }
    fn cudaSetValidDevices(first: To<i32>, count: i32) {
        if count > 0 {
            runtime.emulator.model(first.get()?)?;
        }
        Ok(())
    }
    fn cudaDeviceCanAccessPeer(can: To<i32>, device: i32, peer: i32) {
        runtime.emulator.model(device).and(runtime.emulator.model(peer))?;
        Ok(can.put(0)?)
    }
    fn cudaDeviceReset() { reset(runtime) }
    fn cudaThreadExit() { reset(runtime) }
    // No profiler is attached.
    fn cudaProfilerStart() { Ok(()) }
    fn cudaProfilerStop() { Ok(()) }

    fn cudaStreamCreate(stream: To<u64>) { Ok(stream.put(runtime.context()?.order.create(0)?)?) }
    fn cudaEventCreate(event: To<u64>) { Ok(event.put(runtime.emulator.create_event(0)?)?) }
}

fn describe(runtime: &Runtime, into: u64, device: i32) -> Result {
    let model: &Model = runtime.emulator.model(device)?;
    let all: Vec<u8> = properties(
        model,
        runtime.emulator.memory_bytes(device)?,
        runtime.version,
    );
    Ok(runtime.host().write(into, &all)?)
}

fn reset(runtime: &mut Runtime) -> Result {
    runtime.registry.modules.clear();
    Ok(runtime.emulator.reset(0)?)
}
