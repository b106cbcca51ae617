//! Loaded PTX and its kernels.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use cust_raw::CUfunction_attribute::*;
use cust_raw::CUresult;
use warpwise_emulator::{Kernel, LoadError};

use super::models::{MAX_SHARED_ON_REQUEST, MAX_SHARED_PER_BLOCK, MAX_THREADS_PER_BLOCK};
use super::{Context, Emulator, Model};
use crate::failure::{Blame, Failure, Result};

const DYNAMIC_SHARED: u32 = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as u32;
const CARVEOUT: u32 = CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT as u32;

pub struct Module {
    code: warpwise_emulator::Module,
    architecture: u32,
    functions: HashMap<String, u64>,
}

#[derive(Clone)]
pub struct Function {
    pub(super) kernel: Kernel,
    pub(super) max_dynamic_shared: u32,
    /// 75 for `.target sm_75`. CUB chooses its tuning by it.
    architecture: u32,
    /// The threads of its last launch, if that was over in a moment.
    pub(super) brief: Rc<Cell<u64>>,
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::NotFound { .. } => Self::new(CUresult::CUDA_ERROR_NOT_FOUND, error),
            LoadError::Unsupported { .. } => {
                Self::new(CUresult::CUDA_ERROR_INVALID_PTX, error).blaming(Blame::Emulator)
            }
            _ => Self::new(CUresult::CUDA_ERROR_INVALID_PTX, error),
        }
    }
}

impl Function {
    pub fn max_threads(&self) -> u32 {
        let own_limit = self.kernel.signature().max_threads;
        own_limit.unwrap_or(u32::MAX).min(MAX_THREADS_PER_BLOCK)
    }

    pub fn attribute(&self, attribute: u32) -> Result<i32> {
        const THREADS: u32 = CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK as u32;
        const SHARED: u32 = CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES as u32;
        const LOCAL: u32 = CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES as u32;
        const PTX: u32 = CU_FUNC_ATTRIBUTE_PTX_VERSION as u32;
        const BINARY: u32 = CU_FUNC_ATTRIBUTE_BINARY_VERSION as u32;
        let value: u32 = match attribute {
            THREADS => self.max_threads(),
            SHARED => self.kernel.static_shared_bytes(),
            DYNAMIC_SHARED => self.max_dynamic_shared,
            LOCAL => self.kernel.local_bytes(),
            PTX | BINARY => self.architecture,
            // The others describe machine code, and the emulator makes none.
            _ if attribute <= CARVEOUT => 0,
            _ => return Err(unknown_attribute(attribute)),
        };
        Ok(value as i32)
    }

    pub fn set_attribute(&mut self, attribute: u32, value: i32) -> Result {
        let room: u32 = MAX_SHARED_ON_REQUEST.saturating_sub(self.kernel.static_shared_bytes());
        match attribute {
            DYNAMIC_SHARED if value as u32 <= room => self.max_dynamic_shared = value as u32,
            DYNAMIC_SHARED => {
                let reason: String = format!("the device has room for {room} bytes, not {value}");
                return Err(Failure::invalid_value(reason));
            }
            CARVEOUT => {}
            _ => return Err(unknown_attribute(attribute)),
        }
        Ok(())
    }
}

fn unknown_attribute(attribute: u32) -> Failure {
    Failure::not_emulated(&format!("a kernel's attribute {attribute}"))
}

impl Emulator {
    /// How many blocks of this launch one multiprocessor holds at once.
    pub fn resident_blocks(&mut self, function: u64, threads: u32, shared: usize) -> Result<u32> {
        let model: &Model = self.model(self.current_device()?)?;
        let function: &Function = self.context()?.functions.get(function)?;
        if threads > function.max_threads() || shared > function.max_dynamic_shared as usize {
            return Ok(0);
        }
        Ok(model.resident_blocks(
            threads,
            function.kernel.static_shared_bytes() + shared as u32,
        ))
    }

    /// The grid and the block that keep the most threads on the device. A `limit` of 0 is none.
    pub fn fullest_launch(
        &mut self,
        function: u64,
        shared: usize,
        limit: u32,
    ) -> Result<(u32, u32)> {
        let most: u32 = self.context()?.functions.get(function)?.max_threads();
        let most: u32 = if limit == 0 { most } else { most.min(limit) };
        let mut best: (u32, u32) = (0, 0);
        for threads in (32..most).step_by(32).chain([most]) {
            let blocks: u32 = self.resident_blocks(function, threads, shared)?;
            if blocks * threads >= best.0 * best.1 {
                best = (blocks, threads);
            }
        }
        Ok((
            best.0 * self.model(self.current_device()?)?.multiprocessors,
            best.1,
        ))
    }
}

impl Context {
    pub fn load(&mut self, ptx: &str) -> Result<u64> {
        let target: &str = ptx.split_once(".target sm_").unwrap_or_default().1;
        let digits: Option<&str> = target.split(|c: char| !c.is_ascii_digit()).next();
        Ok(self.modules.insert(Module {
            code: self.device.load(ptx)?,
            architecture: digits.unwrap_or_default().parse().unwrap_or_default(),
            functions: HashMap::new(),
        }))
    }

    pub fn unload(&mut self, module: u64) -> Result {
        let module = self.modules.remove(module)?;
        for function in module.functions.into_values() {
            self.functions.remove(function)?;
        }
        self.device.unload(&module.code);
        Ok(())
    }

    pub fn look_up(&mut self, module: u64, name: &str) -> Result<u64> {
        let module = self.modules.get(module)?;
        if let Some(&function) = module.functions.get(name) {
            return Ok(function);
        }
        let kernel = module.code.kernel(name)?;
        let function: u64 = self.functions.insert(Function {
            max_dynamic_shared: MAX_SHARED_PER_BLOCK.saturating_sub(kernel.static_shared_bytes()),
            architecture: module.architecture,
            brief: Rc::default(),
            kernel,
        });
        module.functions.insert(name.to_owned(), function);
        Ok(function)
    }

    /// The address and size of a `.global` or `.const` variable.
    pub fn global(&mut self, module: u64, name: &str) -> Result<(u64, u64)> {
        self.modules.get(module)?.code.global(name).ok_or_else(|| {
            let reason = format!("the module has no variable `{name}`");
            Failure::new(CUresult::CUDA_ERROR_NOT_FOUND, reason)
        })
    }
}
