//! Defines the `cu*` functions that `cust` links to, and sends each call to NVIDIA's driver or to
//! the emulator. A program that links this crate needs no toolkit to build and no driver to start.
//!
//! Open a [`Driver`], then use plain `cust` on the same thread. The handle carries what `cust`
//! cannot: the choice of device, the reasons behind error codes, findings and counters.

mod api;
mod arguments;
mod emulated;
mod failure;
mod host;
mod nvidia;
mod printing;
mod session;
mod this_process;

use std::io;
use std::marker::PhantomData;
use std::rc::Rc;

use warpwise_emulator::trace::Plan;
use warpwise_emulator::{Budgets, Device, Tools};
use warpwise_nvidia::Unavailable;

#[doc(hidden)]
pub use arguments::Argument;
pub use emulated::Observations;
pub use session::last_failure;

use emulated::{Emulator, Tracer};
use nvidia::Nvidia;
use session::Backend;
use this_process::ThisProcess;

/// The emulated driver itself, for the runtime library and for serving another process.
pub mod internal {
    pub use cust_raw::{CUdevice_attribute, CUresult};

    pub use crate::api::functions;
    pub use crate::arguments::{Char, Target, To};
    pub use crate::emulated::*;
    pub use crate::failure::{Blame, Failure, Result, name_and_text};
    pub use crate::host::{Allowed, Call, Callback, Host, PAGE, Site};
}

/// This thread's connection to a driver. `cust` calls fail as not initialised without one.
/// It must outlive every `cust` object, and replaces any that the thread opened before.
pub struct Driver {
    emulated: bool,
    same_thread: PhantomData<*const ()>,
}

impl Driver {
    /// Opens NVIDIA's driver, which then has at least one GPU.
    pub fn nvidia() -> Result<Self, Unavailable> {
        Ok(Self::open(Backend::Nvidia(Nvidia::open()?)))
    }

    pub fn emulator(budgets: Budgets) -> Self {
        // SAFETY: this emulator gets host addresses only through the `cu*` functions.
        let host: Rc<ThisProcess> = Rc::new(unsafe { ThisProcess::new() });
        Self::open(Backend::Emulator(Box::new(Emulator::new(budgets, host))))
    }

    fn open(backend: Backend) -> Self {
        let emulated = matches!(backend, Backend::Emulator(_));
        session::open(backend);
        Self {
            emulated,
            same_thread: PhantomData,
        }
    }

    pub fn is_emulator(&self) -> bool {
        self.emulated
    }

    /// Chooses what the emulator watches for in later launches. Gives the choice before.
    pub fn use_tools(&self, tools: Tools) -> Tools {
        session::with_emulator(|emulator| std::mem::replace(&mut emulator.observer.tools, tools))
            .unwrap_or_default()
    }

    /// Has the emulator trace one of the launches from now on, which are counted afresh.
    pub fn trace(&self, plan: Option<Plan>) {
        session::with_emulator(|emulator: &mut Emulator| {
            emulator.observer.tracer = plan.map(Tracer::new)
        });
    }

    /// What the emulator has seen since the last call. Always empty on a real GPU.
    pub fn take_observations(&self) -> Observations {
        session::with_emulator(|emulator| std::mem::take(&mut emulator.observer.seen))
            .unwrap_or_default()
    }

    /// The kernels launched on the emulator so far, each named once. Always empty on a real GPU.
    pub fn launched_kernels(&self) -> Vec<String> {
        session::with_emulator(|emulator| emulator.observer.launched.clone()).unwrap_or_default()
    }

    /// Tells the emulator what to call the buffer at `address` in its findings.
    pub fn name_buffer(&self, address: u64, name: &str, element_bytes: u32) {
        // A trace of a launch that is still held back must have the names that it was given.
        session::with_emulator(|emulator: &mut Emulator| {
            if emulator.observer.tracer.is_some() {
                emulator.catch_up();
            }
        });
        // A pointer to no buffer needs no name; a kernel that uses it is reported.
        self.on_emulated_device(|device: &mut Device| {
            _ = device.name_buffer(address, name, element_bytes);
        });
        if let Some(nvidia) = session::nvidia() {
            nvidia.name_buffer(address, name, element_bytes);
        }
    }

    /// For what only the emulated device can be told or asked. `None` on a real GPU.
    pub fn on_emulated_device<T>(&self, act: impl FnOnce(&mut Device) -> T) -> Option<T> {
        session::with_emulator(|emulator| Some(act(&mut emulator.context().ok()?.device)))?
    }

    /// Has the emulator report the blocks done, and the blocks in all, while a kernel runs.
    pub fn on_progress(&self, report: impl Fn(u64, u64) + Sync + 'static) {
        session::with_emulator(|emulator| emulator.observer.progress = Some(Box::new(report)));
    }

    /// Runs `work`, and returns what kernels printed meanwhile instead of letting it reach
    /// standard output. A kernel's text arrives only when the host waits for it, so `work` must.
    ///
    /// With a GPU on Windows there is no text, and it goes to standard output after all.
    pub fn capture_printing<T>(&self, work: impl FnOnce() -> T) -> io::Result<(T, Option<String>)> {
        let (result, text): (T, Option<Vec<u8>>) = match self.emulated {
            true => printing::of_emulator(work),
            false => printing::of_gpu(work)?,
        };
        Ok((
            result,
            text.map(|text: Vec<u8>| String::from_utf8_lossy(&text).into()),
        ))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        session::close();
    }
}
