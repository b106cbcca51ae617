//! The kernels and variables that nvcc's code announces before `main`. A program names each by the
//! address of its twin on the host.

use std::collections::HashMap;
use std::ops::Range;

use warpwise_driver::internal::{Blame, CUresult, Context, Emulator, Failure, Kind};

use crate::error::{Error, INVALID_SYMBOL, Result};

#[derive(Default)]
pub struct Registry {
    /// Each with the address of its fat binary, and its name there.
    pub kernels: HashMap<u64, (u64, String)>,
    pub variables: HashMap<u64, (u64, String)>,
    /// By their fat binaries. Each is loaded when it is first needed.
    pub modules: HashMap<u64, u64>,
}

fn module(modules: &mut HashMap<u64, u64>, emulator: &mut Emulator, image: u64) -> Result<u64> {
    if let Some(&module) = modules.get(&image) {
        return Ok(module);
    }
    let module: u64 =
        emulator
            .load_image(image)
            .map_err(|failure: Failure| match failure.code {
                // nvcc wrote it, so it is good PTX.
                CUresult::CUDA_ERROR_INVALID_PTX => failure.blaming(Blame::Emulator),
                _ => failure,
            })?;
    modules.insert(image, module);
    Ok(module)
}

impl Registry {
    pub fn function(&mut self, emulator: &mut Emulator, twin: u64) -> Result<u64> {
        let unknown = || Failure::new(CUresult::CUDA_ERROR_INVALID_HANDLE, "this is no kernel");
        let (image, name): &(u64, String) = self.kernels.get(&twin).ok_or_else(unknown)?;
        let module: u64 = module(&mut self.modules, emulator, *image)?;
        Ok(emulator.context()?.look_up(module, name)?)
    }

    /// Its address and its size.
    pub fn global(
        &mut self,
        emulator: &mut Emulator,
        image: u64,
        name: &str,
    ) -> Result<(u64, u64)> {
        let module: u64 = module(&mut self.modules, emulator, image)?;
        Ok(emulator.context()?.global(module, name)?)
    }

    /// Its address and its size.
    pub fn variable(&mut self, emulator: &mut Emulator, twin: u64) -> Result<(u64, u64)> {
        if let Some((image, name)) = self.variables.get(&twin).cloned() {
            return self.global(emulator, image, &name);
        }
        // A `__managed__` variable has no twin.
        let context: &mut Context = emulator.context()?;
        match (context.kind_of(twin), context.extent(twin)) {
            (Kind::Managed, Some(Range { start, end })) if start == twin => {
                Ok((start, end - start))
            }
            _ => Err(Error::new(
                INVALID_SYMBOL,
                "this is no `__device__` or `__constant__` variable: name it with no `&` and no quotes",
            )),
        }
    }
}
