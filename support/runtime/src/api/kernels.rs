//! What nvcc's code announces, and launching it.

use warpwise_driver::internal::{Blame, Char, Failure, Function, Shape, To};

use crate::error::{Error, INVALID_CONFIGURATION, INVALID_FUNCTION, Result};
use crate::state::Runtime;

warpwise_driver::functions! { runtime: Runtime => Result;
    // The wrapper holds the address of the fat binary, which serves as its handle.
    fn __cudaRegisterFatBinary(wrapper: To<[u64; 2]>) { runtime.give(wrapper.get()?[1]) }
    fn __cudaRegisterFatBinaryEnd() { Ok(()) }
    // The program is ending, but its memory can still be looked at to explain a fault.
    fn __cudaUnregisterFatBinary() {
        runtime.emulator.catch_up();
        Ok(())
    }
    fn __cudaInitModule() { runtime.give(true) }
    fn __cudaRegisterFunction(image: u64, twin: u64, _address: u64, name: To<Char>) {
        runtime.registry.kernels.insert(twin, (image, name.text()?));
        Ok(())
    }
    fn __cudaRegisterVar(image: u64, twin: u64, _address: u64, name: To<Char>) {
        runtime.registry.variables.insert(twin, (image, name.text()?));
        Ok(())
    }
    fn __cudaRegisterManagedVar(image: u64, pointer: To<u64>, _address: u64, name: To<Char>) {
        let variable: (u64, u64) = runtime.registry.global(&mut runtime.emulator, image, &name.text()?)?;
        Ok(pointer.put(runtime.context()?.manage(variable)?)?)
    }
    fn __cudaGetKernel(kernel: To<u64>, twin: u64) { Ok(kernel.put(twin)?) }

    fn cudaLaunchKernel(
        twin: u64, grid: u64, grid_z: u32, block: u64, block_z: u32, params: u64, shared: u64, stream: u64
    ) {
        launch(runtime, twin, shape((grid, grid_z), (block, block_z), shared), params, stream)
    }
    fn __cudaLaunchKernel(
        twin: u64, grid: u64, grid_z: u32, block: u64, block_z: u32, params: u64, shared: u64, stream: u64
    ) {
        launch(runtime, twin, shape((grid, grid_z), (block, block_z), shared), params, stream)
    }
    fn cudaLaunchCooperativeKernel(
        twin: u64, grid: u64, grid_z: u32, block: u64, block_z: u32, params: u64, shared: u64, stream: u64
    ) {
        let shape: Shape = Shape { is_cooperative: true, ..shape((grid, grid_z), (block, block_z), shared) };
        launch(runtime, twin, shape, params, stream)
    }
    fn cudaLaunchKernelExC(config: To<[u32; 13]>, twin: u64, params: u64) {
        let [gx, gy, gz, bx, by, bz, shared, _, low, high, _, _, attributes]: [u32; 13] = config.get()?;
        if attributes != 0 {
            return Err(Failure::not_emulated("the attributes of a launch").into());
        }
        let shape: Shape = Shape { grid: [gx, gy, gz], block: [bx, by, bz], dynamic_shared_bytes: shared, is_cooperative: false };
        launch(runtime, twin, shape, params, u64::from(high) << 32 | u64::from(low))
    }

    fn cudaFuncGetAttributes(into: u64, twin: u64) {
        // The driver's attribute for each field, by its place in words. The first three are `size_t`.
        const FIELDS: [(usize, u32); 10] =
            [(0, 1), (2, 2), (4, 3), (6, 0), (7, 4), (8, 5), (9, 6), (10, 7), (11, 8), (12, 9)];
        let (function, mut words): (&Function, [i32; 36]) = (function(runtime, twin)?, [0; 36]);
        for (place, attribute) in FIELDS {
            words[place] = function.attribute(attribute)?;
        }
        Ok(runtime.host().write(into, words.map(i32::to_le_bytes).as_flattened())?)
    }
    fn cudaFuncSetAttribute(twin: u64, attribute: u32, value: i32) {
        Ok(function(runtime, twin)?.set_attribute(attribute, value)?)
    }
    // There are no caches to configure.
    fn cudaFuncSetCacheConfig(twin: u64) { function(runtime, twin).map(drop) }
    fn cudaFuncSetSharedMemConfig(twin: u64) { function(runtime, twin).map(drop) }
    fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks: To<u32>, twin: u64, threads: u32, shared: usize) {
        Ok(blocks.put(resident_blocks(runtime, twin, threads, shared)?)?)
    }
    fn cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks: To<u32>, twin: u64, threads: u32, shared: usize
    ) {
        Ok(blocks.put(resident_blocks(runtime, twin, threads, shared)?)?)
    }
}

fn shape(grid: (u64, u32), block: (u64, u32), shared: u64) -> Shape {
    let sides = |(xy, z): (u64, u32)| [xy as u32, (xy >> 32) as u32, z];
    Shape {
        grid: sides(grid),
        block: sides(block),
        dynamic_shared_bytes: shared.try_into().unwrap_or(u32::MAX),
        is_cooperative: false,
    }
}

fn launch(runtime: &mut Runtime, twin: u64, shape: Shape, params: u64, stream: u64) -> Result {
    // CUDA 12 has two codes of its own here, where 13 passes on the driver's.
    let is_12: bool = runtime.version < 13_000;
    if is_12 && !runtime.registry.kernels.contains_key(&twin) {
        return Err(Error::new(INVALID_FUNCTION, "this is no kernel"));
    }
    let function: u64 = runtime.registry.function(&mut runtime.emulator, twin)?;
    let launched: std::result::Result<(), Failure> =
        runtime.emulator.launch(function, shape, params, stream);
    launched.map_err(|failure: Failure| match failure.blame {
        Blame::Mistake(_) if is_12 && !shape.fits_device() => Error {
            code: INVALID_CONFIGURATION,
            failure,
        },
        _ => failure.into(),
    })
}

fn function(runtime: &mut Runtime, twin: u64) -> Result<&mut Function> {
    let function: u64 = runtime.registry.function(&mut runtime.emulator, twin)?;
    Ok(runtime.context()?.functions.get(function)?)
}

fn resident_blocks(runtime: &mut Runtime, twin: u64, threads: u32, shared: usize) -> Result<u32> {
    let function: u64 = runtime.registry.function(&mut runtime.emulator, twin)?;
    Ok(runtime
        .emulator
        .resident_blocks(function, threads, shared)?)
}
