//! Putting values on the device, and reading them back.

use std::ops::Range;

use anyhow::Result;
use cust::memory::DeviceBuffer;
use cust::module::Module;

use super::element::Element;
use super::value::{Array, Value};
use crate::report::grouped;
use warpwise::Gpu;
use warpwise::internal::Region;
use warpwise_emulator::Device;
use warpwise_harness::error::bad_input;
use warpwise_ptx::Type;

/// An array is filled in pieces of about this size, so that the host never holds all of it.
const PIECE_BYTES: usize = 1 << 20;

/// What a launch can change.
pub struct Memory<'a> {
    gpu: &'a Gpu,
    /// In C an empty buffer is a null pointer, as from `cudaMalloc`.
    is_for_rust: bool,
    buffers: Vec<(String, &'static Element, DeviceBuffer<u8>)>,
    symbols: Vec<(String, &'static Element, Region<'a>)>,
}

/// A buffer or a symbol, as it is after the launch.
pub struct Contents {
    pub name: String,
    pub element: &'static Element,
    /// In elements. `bytes` may hold only the first of them.
    pub len: usize,
    pub bytes: Vec<u8>,
    /// The runs of elements that nothing has written. Only the emulator knows of any.
    pub unwritten: Vec<Range<u64>>,
}

impl<'a> Memory<'a> {
    /// Refuses at once what the device could never hold.
    pub fn with_room_for<'v>(
        gpu: &'a Gpu,
        is_for_rust: bool,
        values: impl Iterator<Item = &'v Value>,
    ) -> Result<Self> {
        let (needed, limit) = (
            values.map(Value::array_bytes).sum::<u128>(),
            gpu.device().total_memory()?,
        );
        if needed > limit as u128 {
            let (needed, limit) = (grouped(needed), grouped(limit));
            let cure = if gpu.is_emulated() {
                " (see --budget memory_bytes=N)"
            } else {
                ""
            };
            return Err(bad_input!(
                "buffers of {needed} bytes are past the device's limit of {limit}{cure}"
            ));
        }
        Ok(Self {
            gpu,
            is_for_rust,
            buffers: Vec::new(),
            symbols: Vec::new(),
        })
    }

    /// The bytes that a kernel receives for `value`. An array becomes a pointer to a new buffer.
    pub fn place(&mut self, name: &str, value: &Value) -> Result<Vec<u8>> {
        match value {
            Value::Scalar(_, bytes) => Ok(bytes.clone()),
            Value::Array(array) => self.allocate(name, array),
            Value::Struct(fields) => {
                let mut bytes = Vec::new();
                for (number, field) in fields.iter().enumerate() {
                    bytes.resize(bytes.len().next_multiple_of(field.alignment()), 0);
                    bytes.extend(self.place(&format!("{name}.{number}"), field)?);
                }
                bytes.resize(bytes.len().next_multiple_of(value.alignment()), 0);
                Ok(bytes)
            }
        }
    }

    fn allocate(&mut self, name: &str, array: &Array) -> Result<Vec<u8>> {
        // SAFETY: it goes to no launcher.
        let buffer: DeviceBuffer<u8> = unsafe {
            self.gpu
                .named_buffer(name, array.bytes, array.element.bytes)
        }?;
        fill(Region::of_buffer(&buffer), &array.pattern)?;
        let start: u64 = buffer.as_device_ptr().as_raw();
        if let Some(ty) = Type::from_name(&array.element.name.replace('i', "s")) {
            (self.gpu.driver())
                .on_emulated_device(|device: &mut Device| _ = device.declare_numbers(start, ty));
        }
        let pointer: Vec<u8> = match array.offset {
            0 if self.is_for_rust => Region::of_buffer(&buffer).as_argument(),
            offset => (start + offset as u64).to_le_bytes().into(),
        };
        self.buffers.push((name.to_owned(), array.element, buffer));
        Ok(pointer)
    }

    /// Writes `value` at the start of the module's `variable`, which the user calls `name`.
    pub fn set_symbol(
        &mut self,
        module: &'a Module,
        variable: &str,
        name: &str,
        value: &Value,
    ) -> Result<()> {
        let (element, len, pattern) = match value {
            Value::Array(array) if array.offset > 0 => {
                return Err(bad_input!(
                    "the symbol {name} is given its contents, so +N has no meaning; for a pointer, put the buffer in {{}}"
                ));
            }
            Value::Array(array) => (array.element, array.bytes, array.pattern.clone()),
            Value::Scalar(element, bytes) => (*element, bytes.len(), bytes.clone()),
            Value::Struct(_) => {
                let bytes = self.place(name, value)?;
                (Element::BYTE, bytes.len(), bytes)
            }
        };
        let region = Region::of_variable(module, variable)?;
        if len > region.len() {
            let (room, len) = (grouped(region.len()), grouped(len));
            return Err(bad_input!(
                "the symbol {name} has {room} bytes, too few for {len}"
            ));
        }
        fill(region.first(len), &pattern)?;
        self.symbols
            .push((name.to_owned(), element, region.first(len)));
        Ok(())
    }

    /// Up to `most` elements of each buffer, and then of each symbol.
    pub fn read_back(&self, most: usize) -> Result<(Vec<Contents>, Vec<Contents>)> {
        let read = |name: &String, element: &'static Element, region: Region| {
            Ok(Contents {
                name: name.clone(),
                element,
                len: region.len() / element.bytes,
                bytes: region.first(most.saturating_mul(element.bytes)).read()?,
                unwritten: Vec::new(),
            })
        };
        let buffers = self.buffers.iter().map(|(name, element, buffer)| {
            let start: u64 = buffer.as_device_ptr().as_raw();
            let unwritten: Option<Vec<Range<u64>>> = (self.gpu.driver())
                .on_emulated_device(|device: &mut Device| device.unwritten_elements(start).ok())
                .flatten();
            read(name, element, Region::of_buffer(buffer)).map(|contents: Contents| Contents {
                unwritten: unwritten.unwrap_or_default(),
                ..contents
            })
        });
        let symbols =
            (self.symbols.iter()).map(|(name, element, region)| read(name, element, *region));
        Ok((
            buffers.collect::<Result<_>>()?,
            symbols.collect::<Result<_>>()?,
        ))
    }
}

/// With no pattern nothing is written, so the checker knows the memory to be uninitialised.
fn fill(region: Region, pattern: &[u8]) -> Result<()> {
    if pattern.is_empty() {
        return Ok(());
    }
    let piece = pattern.repeat(PIECE_BYTES.min(region.len()).div_ceil(pattern.len()).max(1));
    for offset in (0..region.len()).step_by(piece.len()) {
        region.write(offset, &piece[..piece.len().min(region.len() - offset)])?;
    }
    Ok(())
}
