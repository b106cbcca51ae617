//! For programs that launch anyone's kernel, and so know its parameters only as bytes.

#![allow(
    missing_docs,
    missing_debug_implementations,
    reason = "it is not public"
)]

use cust::error::{CudaError, CudaResult};
use cust::memory::DeviceBuffer;
use warpwise_driver::Observations;
use warpwise_ptx::Signature;

use crate::contract::{Contract, Parameter};
use crate::error::{Error, Result};
use crate::gpu::Gpu;
use crate::kernels::Kernels;
use crate::launch::Launch;

/// What came of a launch that was not refused.
pub struct Watched {
    pub printed: String,
    /// On the emulator, a fault is also the last of the findings.
    pub fault: Option<CudaError>,
    pub seen: Observations,
}

#[doc(hidden)]
impl Gpu {
    /// A buffer that findings call `name`. The checker knows which of its bytes nobody has written.
    ///
    /// # Safety
    /// No launcher gets it before it is written: a safe kernel counts on that.
    pub unsafe fn named_buffer(
        &self,
        name: &str,
        bytes: usize,
        element_bytes: usize,
    ) -> Result<DeviceBuffer<u8>> {
        // SAFETY: any bits are a byte, and the host reads them only by copying them back.
        let buffer: DeviceBuffer<u8> = unsafe { DeviceBuffer::uninitialized(bytes) }?;
        let address: u64 = buffer.as_device_ptr().as_raw();
        (self.driver()).name_buffer(address, name, element_bytes as u32);
        Ok(buffer)
    }

    /// Launches and waits. An `Err` means that the kernel never started.
    ///
    /// # Safety
    /// As for `Launch::with_bytes`, and `launch` is in the default stream.
    pub unsafe fn watch(
        &self,
        launch: Launch<'_>,
        kernel: &str,
        arguments: &[Vec<u8>],
    ) -> Result<Watched> {
        let run = || -> Result<CudaResult<()>> {
            // SAFETY: the caller's promise.
            unsafe { launch.no_wait().with_bytes(kernel, arguments) }?;
            Ok(self.default_stream().synchronize())
        };
        let (finished, printed): (Result<CudaResult<()>>, Option<String>) = (self
            .driver()
            .capture_printing(run))
        .map_err(|why| Error::Refused(format!("cannot catch what {kernel} prints: {why}")))?;
        Ok(Watched {
            printed: printed.unwrap_or_default(),
            fault: finished?.err(),
            seen: self.driver().take_observations(),
        })
    }
}

#[doc(hidden)]
impl Kernels {
    pub fn signature(&self, kernel: &str) -> Result<&Signature> {
        Ok(&self.entry(kernel)?.signature)
    }

    /// Of a safe kernel, a name for each parameter that it has in the PTX.
    pub fn parameter_names(&self, kernel: &str) -> Option<Vec<String>> {
        let names = |one: &Parameter| {
            let rows: bool = one.role.has_rows();
            let parts: [(&str, bool); 4] = [
                ("", one.is_passed()),
                (".len()", one.has_len()),
                (".width", rows),
                (".height", rows),
            ];
            parts.map(|(part, is_there)| is_there.then(|| format!("{}{part}", one.name)))
        };
        let contract: &Contract = self.entry(kernel).ok()?.contract.as_ref()?;
        Some(
            contract
                .parameters
                .iter()
                .flat_map(names)
                .flatten()
                .collect(),
        )
    }
}
