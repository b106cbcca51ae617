//! Loading PTX and launching its kernels.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};

use cust_raw::{
    CUdeviceptr, CUfunction, CUfunction_attribute, CUjit_option, CUmodule, CUresult, CUstream,
};

use super::Out;
use crate::emulated::Shape;
use crate::failure::{Failure, Result};
use crate::session::{self, Backend};

entry_points! { emulator;
    #[after wait_before_freeing]
    fn cuModuleUnload(module: CUmodule) { emulator.idle_context()?.unload(module) }
    fn cuModuleGetFunction(function: Out<CUfunction>, module: CUmodule, name: *const c_char) {
        // SAFETY: the caller's `name` is a C string.
        function.put(emulator.context()?.look_up(module, unsafe { text(name) }?)?)
    }
    fn cuModuleGetGlobal_v2(
        address: Out<CUdeviceptr>, bytes: Out<usize>, module: CUmodule, name: *const c_char
    ) {
        // SAFETY: the caller's `name` is a C string.
        let global = emulator.context()?.global(module, unsafe { text(name) }?)?;
        address.offer(global.0);
        bytes.offer(global.1 as usize);
        Ok(())
    }
    fn cuFuncGetAttribute(value: Out<c_int>, attribute: CUfunction_attribute, function: CUfunction) {
        value.put(emulator.context()?.function(function)?.attribute(attribute)?)
    }
    fn cuLaunchKernel(
        function: CUfunction, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
        block_x: c_uint, block_y: c_uint, block_z: c_uint, dynamic_shared_bytes: c_uint,
        stream: CUstream, params: *mut *mut c_void, extra: *mut *mut c_void
    ) {
        if !extra.is_null() {
            return Err(Failure::not_emulated("the `extra` argument of a launch"));
        }
        let (grid, block) = ([grid_x, grid_y, grid_z], [block_x, block_y, block_z]);
        let function = emulator.context()?.function(function)?.clone();
        // SAFETY: the caller's `params` points at each of the kernel's parameters.
        let params = unsafe { copy_params(params, &function.param_sizes()) }?;
        emulator.launch(function, Shape { grid, block, dynamic_shared_bytes }, params, stream)
    }
}

/// Apart from the others because the real call is changed, to get the compiler's log.
#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleLoadDataEx(
    module: Out<CUmodule>,
    image: *const c_void,
    count: c_uint,
    options: *const CUjit_option,
    values: *const *mut c_void,
) -> CUresult {
    session::call(|backend| match backend {
        // SAFETY: the caller passes `count` options, as many values, and a module's image.
        Backend::Nvidia(nvidia) => unsafe {
            let (options, values) = (list(options, count as usize), list(values, count as usize));
            nvidia.load_module(module.0, image, options, values)
        },
        // The options tune a compiler, and the emulator has none.
        Backend::Emulator(emulator) => {
            // SAFETY: PTX ends in a NUL, and a binary image has one in its header.
            module.put(emulator.context()?.load(unsafe { text(image.cast()) }?)?)
        }
    })
}

/// # Safety
/// `pointer` is null, or a C string that outlives the result.
unsafe fn text<'a>(pointer: *const c_char) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(Failure::invalid_value("a string is null"));
    }
    // SAFETY: the caller promised a C string.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(Failure::invalid_value)
}

/// # Safety
/// `first` points at `count` values, unless there are none.
unsafe fn list<T: Copy>(first: *const T, count: usize) -> Vec<T> {
    // SAFETY: each index is below `count`.
    (0..count).map(|i| unsafe { first.add(i).read() }).collect()
}

/// A launch returns before its kernel runs, so it keeps copies of the arguments.
///
/// # Safety
/// `params` is null, or holds one pointer for each size, to a value of that size.
unsafe fn copy_params(params: *mut *mut c_void, sizes: &[usize]) -> Result<Vec<Vec<u8>>> {
    if params.is_null() && !sizes.is_empty() {
        return Err(Failure::invalid_value("the launch passes no arguments"));
    }
    // SAFETY: the caller promised a pointer for each size, and that many bytes behind it.
    let copy = |(i, &size)| unsafe { list(params.add(i).read().cast::<u8>(), size) };
    Ok(sizes.iter().enumerate().map(copy).collect())
}
