//! Running cases, through the same calls on either device.

use std::process::Command;

use anyhow::{Result, anyhow};
use cust::CudaApiVersion;
use cust::memory::{DeviceBuffer, DeviceCopy};
use warpwise::internal::{TextureObject, Watched};
use warpwise::{Error, Gpu, Kernels, Launch, Ptx};
use warpwise_emulator::Budgets;
use warpwise_nvidia::DeviceChoice;

use crate::case::{Case, Outcome, Row, Texels};
use crate::image::Texture;

const DYNAMIC_SHARED_BYTES: u32 = 256;

/// Read as floats, these include both kinds of NaN, an infinity, subnormal numbers and -0.
const TEXTURE_WORDS: [u32; 16] = [
    0x3F80_0000,
    0x7FC1_2345,
    0xFF80_0001,
    0x7F80_0000,
    0x0000_0001,
    0x807F_FFFF,
    0x8000_0000,
    0xFFFF_FFFF,
    0x4049_0FDB,
    0x7F7F_FFFF,
    10,
    11,
    12,
    13,
    14,
    15,
];

pub struct Bench {
    pub gpu: Gpu,
}

impl Bench {
    pub fn gpu() -> Result<Self> {
        Self::on(DeviceChoice::Gpu(0)).map_err(|why| anyhow!("this needs a real GPU, but {why}"))
    }

    pub fn emulator() -> Result<Self> {
        Self::on(DeviceChoice::Emulator)
    }

    fn on(choice: DeviceChoice) -> Result<Self> {
        let gpu: Gpu = Gpu::choose(choice, Budgets::default())?;
        Ok(Self { gpu })
    }

    /// The device and its driver, for the head of a recording.
    pub fn describe(&self) -> Result<String> {
        let (name, cuda): (String, CudaApiVersion) =
            (self.gpu.device().name()?, CudaApiVersion::get()?);
        let release = driver_release().unwrap_or("of unknown release".into());
        Ok(format!(
            "{name}, driver {release}, CUDA {}.{}",
            cuda.major(),
            cuda.minor()
        ))
    }

    pub fn run(&self, case: &Case) -> Result<Outcome, Error> {
        let kernels: Kernels = self.load(&case.ptx)?;
        let inputs: DeviceBuffer<Row> = DeviceBuffer::from_slice(&case.inputs)?;
        let outputs: DeviceBuffer<Row> =
            DeviceBuffer::from_slice(&vec![Row::default(); case.inputs.len()])?;
        let words: DeviceBuffer<u32> = DeviceBuffer::from_slice(&TEXTURE_WORDS)?;
        let create = |Texels {
                          format,
                          channels,
                          image,
                      }: Texels| match image {
            Some(image) => image.create(format, channels),
            None => TextureObject::new(
                address(&words),
                size_of_val(&TEXTURE_WORDS),
                format,
                channels,
            )
            .map(Texture::from),
        };
        let texture: Option<Texture> = case.texels.map(create).transpose()?;
        let handle: u64 = texture
            .as_ref()
            .map_or(0, |texture: &Texture| texture.object.handle);
        let arguments: [Vec<u8>; 3] = [address(&inputs), address(&outputs), handle].map(bytes);

        let [grid, block] = [case.shape.grid, case.shape.block].map(<(u32, u32, u32)>::from);
        let launch: Launch = kernels
            .launch(grid, block)
            .shared_bytes(DYNAMIC_SHARED_BYTES);
        // SAFETY: every case's kernel takes these three, and each buffer has a row for each thread.
        let watched: Watched = unsafe { self.gpu.watch(launch, case.kernel, &arguments) }?;
        watched.fault.map_or(Ok(()), Err)?;

        let rows: Vec<Row> = outputs.as_host_vec()?;
        let columns = case.results.iter().enumerate();
        Ok(Outcome {
            columns: columns
                .map(|(column, kind)| rows.iter().map(|row| row[column] & kind.mask()).collect())
                .collect(),
            printed: watched.printed.escape_debug().to_string(),
        })
    }

    /// Launches one warp of `ptx`'s `kernel`, which takes a buffer and stays within its first `len` bytes.
    pub(crate) fn run_warp(&self, ptx: &str, kernel: &str, len: usize) -> Result<(), Error> {
        let kernels: Kernels = self.load(ptx)?;
        let buffer: DeviceBuffer<u8> = DeviceBuffer::from_slice(&vec![0; len])?;
        // SAFETY: the kernel takes one buffer, and this one is as long as it needs.
        unsafe {
            kernels
                .launch(1, 32)
                .with_bytes(kernel, &[bytes(address(&buffer))])
        }
    }

    fn load(&self, ptx: &str) -> Result<Kernels, Error> {
        let modules: [&str; 1] = [ptx];
        // SAFETY: no launcher is called on it.
        self.gpu.load(unsafe { Ptx::new(&modules) })
    }
}

fn address<T: DeviceCopy>(buffer: &DeviceBuffer<T>) -> u64 {
    buffer.as_device_ptr().as_raw()
}

fn bytes(argument: u64) -> Vec<u8> {
    argument.to_le_bytes().into()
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
