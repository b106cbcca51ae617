//! Running cases, through the same `cust` calls on either device.

use std::process::Command;

use anyhow::{Result, anyhow};
use cust::context::CurrentContext;
use cust::prelude::*;
use warpwise_driver::Driver;
use warpwise_emulator::Budgets;

use crate::case::{Case, Outcome, Row};
use crate::texture::Texture;

const DYNAMIC_SHARED_BYTES: u32 = 256;

pub struct Bench {
    // Fields drop in order, and the driver must be the last to go.
    stream: Stream,
    _context: Context,
    pub driver: Driver,
}

impl Bench {
    pub fn gpu() -> Result<Self> {
        Self::on(Driver::nvidia().map_err(|why| anyhow!("this needs a real GPU, but {why}"))?)
    }

    pub fn emulator() -> Result<Self> {
        Self::on(Driver::emulator(Budgets::default()))
    }

    fn on(driver: Driver) -> Result<Self> {
        Ok(Self {
            _context: cust::quick_init()?,
            stream: Stream::new(StreamFlags::DEFAULT, None)?,
            driver,
        })
    }

    /// The device and its driver, for the head of a recording.
    pub fn describe(&self) -> Result<String> {
        let (name, cuda) = (
            CurrentContext::get_device()?.name()?,
            cust::CudaApiVersion::get()?,
        );
        let release = driver_release().unwrap_or("of unknown release".into());
        Ok(format!(
            "{name}, driver {release}, CUDA {}.{}",
            cuda.major(),
            cuda.minor()
        ))
    }

    pub fn run(&self, case: &Case) -> Result<Outcome> {
        let (rows, printed) = self.driver.capture_printing(|| self.launch(case))?;
        let rows = rows.map_err(|error| self.explain(error))?;
        let columns = case.results.iter().enumerate();
        Ok(Outcome {
            columns: columns
                .map(|(column, kind)| rows.iter().map(|row| row[column] & kind.mask()).collect())
                .collect(),
            printed: printed.unwrap_or_default().escape_debug().to_string(),
        })
    }

    fn launch(&self, case: &Case) -> Result<Vec<Row>> {
        let module = Module::from_ptx(&case.ptx, &[])?;
        let kernel = module.get_function(case.kernel)?;
        let inputs = DeviceBuffer::from_slice(&case.inputs)?;
        let outputs = DeviceBuffer::from_slice(&vec![Row::default(); case.inputs.len()])?;
        let texture = case.texels.map(Texture::new).transpose()?;
        let handle = texture.as_ref().map_or(0, Texture::handle);
        let [grid, block] = [case.shape.grid, case.shape.block].map(<(u32, u32, u32)>::from);
        let stream = &self.stream;
        // SAFETY: every case's kernel takes these three, and each buffer has a row for each thread.
        unsafe {
            launch!(kernel<<<grid, block, DYNAMIC_SHARED_BYTES, stream>>>(
                inputs.as_device_ptr(), outputs.as_device_ptr(), handle
            ))?;
        }
        stream.synchronize()?;
        Ok(outputs.as_host_vec()?)
    }

    /// Launches one warp of `ptx`'s `kernel`, which takes a buffer and stays within its first `bytes`.
    pub(crate) fn run_warp(&self, ptx: &str, kernel: &str, bytes: usize) -> Result<()> {
        let run = || {
            let module = Module::from_ptx(ptx, &[])?;
            let (kernel, stream) = (module.get_function(kernel)?, &self.stream);
            let buffer = DeviceBuffer::from_slice(&vec![0u8; bytes])?;
            // SAFETY: the kernel takes one buffer, and this one is as long as it needs.
            unsafe { launch!(kernel<<<1, 32, 0, stream>>>(buffer.as_device_ptr()))? };
            Ok(stream.synchronize()?)
        };
        run().map_err(|error| self.explain(error))
    }

    /// `cust` keeps only an error's code, where the driver gave a reason.
    fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        let code: Option<&cust::error::CudaError> = error.downcast_ref();
        (code.and_then(|&code| warpwise_driver::last_failure(code as u32)))
            .map_or(error, |reason| anyhow!(reason))
    }
}

/// CUDA itself tells only which version of CUDA the driver supports.
fn driver_release() -> Option<String> {
    let query = ["--query-gpu=driver_version", "--format=csv,noheader"];
    let output = Command::new("nvidia-smi").args(query).output().ok()?;
    let text = String::from_utf8(output.stdout)
        .ok()
        .filter(|_| output.status.success())?;
    text.lines().next().map(str::to_owned)
}
