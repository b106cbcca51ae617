//! Looking up what is in a loaded module.

use std::sync::{Arc, OnceLock};

use crate::load::{LoadError, Loaded, Symbol};
use crate::program::Program;
use crate::translate;

/// A loaded PTX module. Clones refer to the same one.
#[derive(Clone)]
pub struct Module {
    pub(crate) loaded: Arc<Loaded>,
    /// One for each of the module's functions.
    kernels: Arc<[OnceLock<Result<Kernel, LoadError>>]>,
}

/// A decoded kernel, ready to launch.
#[derive(Clone)]
pub struct Kernel {
    pub(crate) program: Arc<Program>,
    signature: Arc<warpwise_ptx::Signature>,
}

impl Kernel {
    pub fn signature(&self) -> &warpwise_ptx::Signature {
        &self.signature
    }

    pub fn static_shared_bytes(&self) -> u32 {
        self.program.static_shared_bytes()
    }

    /// One thread's local memory in the kernel itself, without the functions that it calls.
    pub fn local_bytes(&self) -> u32 {
        self.program.kernel.local_bytes
    }
}

impl Module {
    pub(crate) fn new(loaded: Loaded) -> Self {
        Self {
            kernels: vec![OnceLock::new(); loaded.syntax.functions.len()].into(),
            loaded: Arc::new(loaded),
        }
    }

    /// The address and size of a `.global` or `.const` variable.
    pub fn global(&self, name: &str) -> Option<(u64, u64)> {
        match *self.loaded.symbols.get(name)? {
            Symbol::Allocated { address, bytes, .. } => Some((address, bytes)),
            _ => None,
        }
    }

    /// Decodes a kernel and all that it calls, or says which instruction stands in the way.
    pub fn kernel(&self, name: &str) -> Result<Kernel, LoadError> {
        if let Some(&Symbol::Function(index)) = self.loaded.symbols.get(name)
            && let function = &self.loaded.syntax.functions[index as usize]
            && function.is_kernel
            && function.body.is_some()
        {
            let decode = || {
                Ok(Kernel {
                    program: Arc::new(translate::kernel(&self.loaded, index)?),
                    signature: Arc::new(function.signature()),
                })
            };
            return self.kernels[index as usize].get_or_init(decode).clone();
        }
        Err(LoadError::NotFound { name: name.into() })
    }
}
