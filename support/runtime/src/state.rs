use std::collections::HashMap;
use std::rc::Rc;

use warpwise_driver::internal::{Context, Emulator, Host};

use crate::error::Result;
use crate::registry::Registry;

/// What the runtime keeps for one process.
pub struct Runtime {
    pub emulator: Emulator,
    /// Of the toolkit that built the program: 12,000 for 12.0.
    pub(crate) version: u32,
    pub(crate) registry: Registry,
    /// By thread.
    last_errors: HashMap<u64, u32>,
    /// Set by a function that returns anything but its status.
    pub(crate) returned: u64,
}

impl Runtime {
    pub fn new(emulator: Emulator, version: u32) -> Self {
        Self {
            emulator,
            version,
            registry: Registry::default(),
            last_errors: HashMap::new(),
            returned: 0,
        }
    }

    pub(crate) fn host(&self) -> &Rc<dyn Host> {
        self.emulator.host()
    }

    pub(crate) fn context(&mut self) -> Result<&mut Context> {
        Ok(self.emulator.context()?)
    }

    /// Unlike the driver, the runtime starts itself, and again after a reset.
    pub(crate) fn start(&mut self) -> Result {
        self.emulator.init(0)?;
        if self.emulator.current_handle() == 0 || !self.emulator.state(0)?.1 {
            let context: u64 = self.emulator.retain(0)?;
            self.emulator.set_current(context)?;
        }
        Ok(())
    }

    pub(crate) fn last_error(&mut self) -> &mut u32 {
        self.last_errors.entry(self.emulator.thread).or_default()
    }

    pub(crate) fn give(&mut self, value: impl Into<u64>) -> Result {
        self.returned = value.into();
        Ok(())
    }
}
