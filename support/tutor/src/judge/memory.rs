//! A case's buffers on the device: filled before the launch, and compared after it.

use anyhow::Result;
use warpwise::Gpu;
use warpwise::cust::memory::DeviceBuffer;
use warpwise::internal::Region;
use warpwise_words::grouped;

use crate::case::{Buffer, Parameter};

pub struct Memory<'a> {
    /// The bytes of each parameter.
    pub arguments: Vec<Vec<u8>>,
    buffers: Vec<Placed<'a>>,
}

struct Placed<'a> {
    buffer: &'a Buffer,
    memory: DeviceBuffer<u8>,
    /// What it held at the launch, even if that was garbage.
    initial: Vec<u8>,
}

pub fn size_of_parameter(parameter: &Parameter) -> usize {
    match parameter {
        Parameter::Scalar(bytes) => bytes.len(),
        Parameter::Buffer(_) => size_of::<u64>(),
    }
}

impl<'a> Memory<'a> {
    pub fn fill(gpu: &Gpu, parameters: &'a [Parameter]) -> Result<Self> {
        let (mut arguments, mut buffers) = (Vec::new(), Vec::new());
        for parameter in parameters {
            match parameter {
                Parameter::Scalar(bytes) => arguments.push(bytes.clone()),
                Parameter::Buffer(buffer) => {
                    let placed = Placed::new(gpu, buffer)?;
                    arguments.push(Region::of_buffer(&placed.memory).as_argument());
                    buffers.push(placed);
                }
            }
        }
        Ok(Self { arguments, buffers })
    }

    /// The first element that is not as it should be, in words.
    pub fn first_wrong(&self) -> Result<Option<String>> {
        let each = self.buffers.iter().map(Placed::first_wrong);
        each.filter_map(Result::transpose).next().transpose()
    }
}

impl<'a> Placed<'a> {
    fn new(gpu: &Gpu, buffer: &'a Buffer) -> Result<Self> {
        let bytes: usize = buffer.len * buffer.element_bytes;
        // SAFETY: it goes to no launcher.
        let memory: DeviceBuffer<u8> =
            unsafe { gpu.named_buffer(buffer.name, bytes, buffer.element_bytes) }?;
        let region: Region = Region::of_buffer(&memory);
        region.write(0, buffer.before.as_deref().unwrap_or_default())?;
        // On a GPU, `compute-sanitizer` would blame the kernel for this reading of garbage.
        let initial: Vec<u8> = match gpu.is_emulated() {
            true => region.read()?,
            false => vec![0; bytes],
        };
        Ok(Self {
            buffer,
            initial,
            memory,
        })
    }

    fn first_wrong(&self) -> Result<Option<String>> {
        let &Buffer {
            name,
            len,
            element_bytes,
            show,
            ..
        } = self.buffer;
        let Some(expected) = &self.buffer.after else {
            return Ok(None);
        };
        let actual: Vec<u8> = Region::of_buffer(&self.memory).read()?;

        let span = |i: usize| i * element_bytes..(i + 1) * element_bytes;
        let wrong: Vec<_> = (0..len)
            .filter(|&i| actual[span(i)] != expected[span(i)])
            .collect();
        let Some(&first) = wrong.first() else {
            return Ok(None);
        };
        let (found, wanted) = (&actual[span(first)], show(&expected[span(first)]));
        let state = match (*found == self.initial[span(first)], &self.buffer.before) {
            (true, None) => "was never written".to_owned(),
            (true, Some(_)) => format!("is still {}", show(found)),
            (false, _) => format!("is {}", show(found)),
        };
        Ok(Some(match len {
            1 => format!("`{name}[0]` {state}, but should be {wanted}"),
            _ => format!(
                "`{name}[{first}]` {state}, but should be {wanted}\n  wrong elements: {} of {}",
                grouped(wrong.len()),
                grouped(len)
            ),
        }))
    }
}
