//! Loading PTX and launching its kernels.

use std::ffi::{c_int, c_uint, c_void};

use cust_raw::{CUdeviceptr, CUfunction, CUjit_option, CUmodule, CUresult, CUstream};

use super::Pointer;
use crate::arguments::{Argument, Char, To};
use crate::emulated::Shape;
use crate::failure::Failure;
use crate::session::{self, Backend};

entry_points! { emulator;
    fn cuModuleLoad(module: To<u64>, path: To<Char>) { module.put(emulator.load_file(&path.text()?)?) }
    fn cuModuleLoadData(module: To<u64>, image: Pointer) { module.put(emulator.load_image(image)?) }
    #[after wait_before_freeing]
    fn cuModuleUnload(module: CUmodule) { emulator.idle_context()?.unload(module) }
    fn cuModuleGetFunction(function: To<u64>, module: CUmodule, name: To<Char>) {
        function.put(emulator.context()?.look_up(module, &name.text()?)?)
    }
    fn cuModuleGetGlobal_v2(address: To<CUdeviceptr>, bytes: To<u64>, module: CUmodule, name: To<Char>) {
        let global: (u64, u64) = emulator.context()?.global(module, &name.text()?)?;
        address.offer(global.0)?;
        bytes.offer(global.1)
    }

    fn cuFuncGetAttribute(value: To<c_int>, attribute: c_uint, function: CUfunction) {
        value.put(emulator.context()?.functions.get(function)?.attribute(attribute)?)
    }
    fn cuFuncSetAttribute(function: CUfunction, attribute: c_uint, value: c_int) {
        emulator.context()?.functions.get(function)?.set_attribute(attribute, value)
    }
    // There are no caches to configure.
    fn cuFuncSetCacheConfig(function: CUfunction, config: c_uint) {
        emulator.context()?.functions.get(function).map(drop)
    }
    fn cuFuncSetSharedMemConfig(function: CUfunction, config: c_uint) {
        emulator.context()?.functions.get(function).map(drop)
    }

    fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: To<c_uint>, function: CUfunction, threads: c_uint, shared_bytes: usize
    ) {
        blocks.put(emulator.resident_blocks(function, threads, shared_bytes)?)
    }
    fn cuOccupancyMaxPotentialBlockSize(
        grid: To<c_uint>, block: To<c_uint>, function: CUfunction,
        shared_by_block: Pointer, shared_bytes: usize, limit: c_uint
    ) {
        if shared_by_block != 0 {
            return Err(Failure::not_emulated("a function that sizes shared memory for occupancy"));
        }
        let (blocks, threads): (u32, u32) = emulator.fullest_launch(function, shared_bytes, limit)?;
        grid.put(blocks)?;
        block.put(threads)
    }

    fn cuLaunchKernel(
        function: CUfunction, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
        block_x: c_uint, block_y: c_uint, block_z: c_uint, dynamic_shared_bytes: c_uint,
        stream: CUstream, params: Pointer, extra: Pointer
    ) {
        if extra != 0 {
            return Err(Failure::not_emulated("the `extra` argument of a launch"));
        }
        let (grid, block): ([u32; 3], [u32; 3]) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        emulator.launch(function, Shape { grid, block, dynamic_shared_bytes, is_cooperative: false }, params, stream)
    }
    fn cuLaunchCooperativeKernel(
        function: CUfunction, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
        block_x: c_uint, block_y: c_uint, block_z: c_uint, dynamic_shared_bytes: c_uint,
        stream: CUstream, params: Pointer
    ) {
        let (grid, block): ([u32; 3], [u32; 3]) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        emulator.launch(function, Shape { grid, block, dynamic_shared_bytes, is_cooperative: true }, params, stream)
    }
}

/// Apart from the others because the real call is changed, to get the compiler's log.
#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleLoadDataEx(
    module: *mut CUmodule,
    image: *const c_void,
    count: c_uint,
    options: *const CUjit_option,
    values: *const *mut c_void,
) -> CUresult {
    session::call(|backend| match backend {
        // SAFETY: the caller passes `count` options, as many values, and a module's image.
        Backend::Nvidia(nvidia) => unsafe {
            let (options, values) = (list(options, count as usize), list(values, count as usize));
            nvidia.load_module(module, image, options, values)
        },
        // The options tune a compiler, and the emulator has none.
        Backend::Emulator(emulator) => FUNCTIONS[Place::cuModuleLoadData as usize].1(
            emulator,
            &[module.word(), image.cast_mut().word()],
        ),
    })
}

/// # Safety
/// `first` points at `count` values, unless there are none.
unsafe fn list<T: Copy>(first: *const T, count: usize) -> Vec<T> {
    // SAFETY: each index is below `count`.
    (0..count).map(|i| unsafe { first.add(i).read() }).collect()
}
