//! Allocating memory, and asking about it.

use warpwise_driver::internal::{Context, Kind, Target, To};

use crate::error::Result;
use crate::state::Runtime;

/// The access size to ask of the driver, which makes no difference to the pitch.
const ELEMENT: u32 = 4;

warpwise_driver::functions! { runtime: Runtime => Result;
    fn cudaMalloc(pointer: To<u64>, bytes: usize) { allocate(runtime, &pointer, Kind::Device, bytes, 0) }
    fn cudaMallocAsync(pointer: To<u64>, bytes: usize, stream: u64) {
        runtime.emulator.stream(stream)?;
        allocate(runtime, &pointer, Kind::Device, bytes, 0)
    }
    fn cudaMallocHost(pointer: To<u64>, bytes: usize) { allocate(runtime, &pointer, Kind::Pinned, bytes, 0) }
    fn cudaHostAlloc(pointer: To<u64>, bytes: usize, flags: u32) {
        allocate(runtime, &pointer, Kind::Pinned, bytes, flags)
    }
    fn cudaMallocManaged(pointer: To<u64>, bytes: usize, flags: u32) {
        allocate(runtime, &pointer, Kind::Managed, bytes, flags)
    }
    fn cudaMallocPitch(pointer: To<u64>, pitch: To<usize>, row_bytes: usize, rows: usize) {
        Ok(pitch.put(allocate_pitched(runtime, &pointer, row_bytes, rows)?)?)
    }
    fn cudaMalloc3D(
        pitched: To<u64>, _1: u64, _2: u64, _3: u64, _4: u64, _5: u64, width: usize, height: usize, depth: usize
    ) {
        let pitch: usize = allocate_pitched(runtime, &pitched, width, height.saturating_mul(depth))?;
        let rest: [[u8; 8]; 3] = [pitch, width, height].map(usize::to_le_bytes);
        Ok(runtime.host().write(pitched.address + 8, rest.as_flattened())?)
    }

    fn cudaPointerGetAttributes(into: To<[u64; 3]>, pointer: u64) {
        const NO_DEVICE: u64 = (-2_i32 as u64) << 32;
        let context: &mut Context = runtime.context()?;
        // The type, with the device above it; the pointer for the device; that for the host.
        Ok(into.put(match context.kind_of(pointer) {
            _ if context.extent(pointer).is_none() => [NO_DEVICE, 0, pointer],
            Kind::Device => [2, pointer, 0],
            Kind::Managed => [3, pointer, pointer],
            _ => [1, context.mapped_address(pointer, 0)?, pointer],
        })?)
    }
    fn cudaGetSymbolAddress(pointer: To<u64>, twin: u64) {
        Ok(pointer.put(runtime.registry.variable(&mut runtime.emulator, twin)?.0)?)
    }
    fn cudaGetSymbolSize(bytes: To<u64>, twin: u64) {
        Ok(bytes.put(runtime.registry.variable(&mut runtime.emulator, twin)?.1)?)
    }
}

/// Unlike the driver, the runtime allocates nothing gladly.
fn allocate(
    runtime: &mut Runtime,
    pointer: &Target<u64>,
    kind: Kind,
    bytes: usize,
    flags: u32,
) -> Result {
    Ok(match bytes {
        0 => pointer.put(0),
        _ => runtime.emulator.allocate(pointer, kind, bytes, flags),
    }?)
}

fn allocate_pitched(
    runtime: &mut Runtime,
    pointer: &Target<u64>,
    row_bytes: usize,
    rows: usize,
) -> Result<usize> {
    Ok(match row_bytes.min(rows) {
        0 => pointer.put(0).map(|()| 0),
        _ => runtime
            .emulator
            .allocate_pitched(pointer, row_bytes, rows, ELEMENT),
    }?)
}
