//! From a kernel's syntax to a [`Program`].

mod bypass;
mod function;
mod layout;
mod local_arrays;
mod reconverge;
mod source;

use crate::LoadError;
use crate::decode::Linker;
use crate::load::Loaded;
use crate::program::Program;

/// Decodes the kernel at `index` among the module's functions, and all that it can call.
pub fn kernel(module: &Loaded, index: u32) -> Result<Program, LoadError> {
    let mut linker = Linker::new(module);
    let kernel = function::decode(&mut linker, index)?;
    while let Some(callee) = linker.next_needed() {
        let function = function::decode(&mut linker, callee)?;
        linker.functions.insert(callee, function);
    }
    Ok(Program {
        signature: module.syntax.functions[index as usize].signature(),
        bypasses: bypass::find(&linker.code, &linker.origins),
        code: linker.code,
        origins: linker.origins,
        constants: linker.constants.into(),
        functions: linker.functions,
        kernel,
        shared: linker.shared,
        uses_heap: linker.uses_heap,
        uses_grid: linker.uses_grid,
    })
}
