//! What only a program in another process calls: `cust` does not link to these, or finds them in
//! a form of their own.

use std::ffi::{CStr, c_int, c_uint};

use cust_raw::{CUdevice, CUresult};

use super::Pointer;
use crate::arguments::{Char, To};
use crate::emulated::{Emulator, Kind};
use crate::failure::{Failure, Result, known_code, name_and_text};

crate::functions! { emulator: Emulator => Result;
    fn cuGetErrorName(code: c_uint, name: To<u64>) { name.put(emulator.host().keep(texts(code)?.0)) }
    fn cuGetErrorString(code: c_uint, text: To<u64>) { text.put(emulator.host().keep(texts(code)?.1)) }

    // The options tune a compiler, and the emulator has none.
    fn cuModuleLoadDataEx(module: To<u64>, image: To<Char>) {
        module.put(emulator.load_image(image.address)?)
    }
    fn cuCtxCreate_v3(context: To<u64>, _limits: Pointer, _count: c_int, flags: c_uint, device: CUdevice) {
        context.put(emulator.create_context(device, flags)?)
    }
    fn cuCtxCreate_v4(context: To<u64>, _limits: Pointer, flags: c_uint, device: CUdevice) {
        context.put(emulator.create_context(device, flags)?)
    }
    fn cuCtxSetFlags(flags: c_uint) { emulator.set_flags(emulator.current_device()?, flags) }
    fn cuEventElapsedTime_v2(milliseconds: To<f32>, start: Pointer, end: Pointer) {
        milliseconds.put(emulator.milliseconds_between(start, end)?)
    }
    fn cuMemAdvise_v2(address: u64) { emulator.context()?.require(address, Kind::Managed) }
    fn cuMemPrefetchAsync_v2(address: u64) { emulator.context()?.require(address, Kind::Managed) }
    fn cuStreamIsCapturing(_stream: Pointer, status: To<c_uint>) { status.put(0) }

    fn warpwiseNameBuffer(address: u64, name: Pointer, length: usize, element_bytes: u32) {
        let name: String = String::from_utf8_lossy(&emulator.host().read(name, length)?).into();
        // A pointer to no buffer needs no name; a kernel that uses it is reported.
        _ = emulator.context()?.device.name_buffer(address, &name, element_bytes);
        Ok(())
    }
}

fn texts(number: u32) -> Result<(&'static CStr, &'static CStr)> {
    let code: Option<CUresult> = known_code(number);
    (code.map(name_and_text)).ok_or_else(|| Failure::invalid_value("there is no such error"))
}
