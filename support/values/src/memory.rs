//! Putting values on the device, and reading them back.

use std::ops::Range;

use anyhow::Result;
use cust::memory::DeviceBuffer;
use cust::module::Module;

use warpwise::Gpu;
use warpwise::internal::Region;
use warpwise_emulator::Device;
use warpwise_emulator::trace::{Buffer, Trace};
use warpwise_harness::error::bad_input;
use warpwise_ptx::Type;
use warpwise_words::grouped;

use crate::array::Array;
use crate::contents::Contents;
use crate::element::Element;
use crate::value::Value;

/// An array is filled this many elements at a time, so that the host never holds all of it.
const PIECE: usize = 1 << 18;

/// What a launch can change.
pub struct Memory<'a> {
    gpu: &'a Gpu,
    /// In C an empty buffer is a null pointer, as from `cudaMalloc`.
    is_for_rust: bool,
    buffers: Vec<(Label, DeviceBuffer<u8>)>,
    symbols: Vec<(Label, Region<'a>)>,
}

/// What is needed to make sense of a stretch of memory.
struct Label {
    name: String,
    element: &'static Element,
    shape: Vec<usize>,
}

impl Label {
    fn new(name: &str, array: &Array) -> Self {
        Self {
            name: name.to_owned(),
            element: array.element,
            shape: array.shape.clone(),
        }
    }

    fn read(&self, region: Region, most: usize) -> Result<Contents> {
        Ok(Contents {
            name: self.name.clone(),
            element: self.element,
            shape: self.shape.clone(),
            len: region.len() / self.element.bytes,
            bytes: region
                .first(most.saturating_mul(self.element.bytes))
                .read()?,
            unwritten: Vec::new(),
        })
    }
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
                .named_buffer(name, array.size_in_bytes(), array.element.bytes)
        }?;
        fill(Region::of_buffer(&buffer), array)?;
        let start: u64 = buffer.as_device_ptr().as_raw();
        // Compilers move a 16-bit float about as an integer.
        if array.element.name != "f16"
            && let Some(ty) = Type::from_name(&array.element.name.replace('i', "s"))
        {
            (self.gpu.driver())
                .on_emulated_device(|device: &mut Device| _ = device.declare_numbers(start, ty));
        }
        let pointer: Vec<u8> = match array.offset {
            0 if self.is_for_rust => Region::of_buffer(&buffer).as_argument(),
            offset => (start + offset as u64).to_le_bytes().into(),
        };
        self.buffers.push((Label::new(name, array), buffer));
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
        let array: &Array = match value {
            Value::Array(array) if array.offset > 0 => {
                return Err(bad_input!(
                    "the symbol {name} is given its contents, so +N has no meaning; for a pointer, put the buffer in {{}}"
                ));
            }
            Value::Array(array) => array,
            Value::Scalar(element, bytes) => &Array::listed(element, bytes.clone()),
            Value::Struct(_) => &Array::listed(Element::BYTE, self.place(name, value)?),
        };
        let len: usize = array.size_in_bytes();
        let region = Region::of_variable(module, variable)?;
        if len > region.len() {
            let (room, len) = (grouped(region.len()), grouped(len));
            return Err(bad_input!(
                "the symbol {name} has {room} bytes, too few for {len}"
            ));
        }
        fill(region.first(len), array)?;
        self.symbols
            .push((Label::new(name, array), region.first(len)));
        Ok(())
    }

    /// Tells `trace` which buffers hold 16-bit floats, as the emulator was not told.
    pub fn mark_halves(&self, trace: &mut Trace) {
        for (label, buffer) in &self.buffers {
            let start: u64 = buffer.as_device_ptr().as_raw();
            if label.element.name == "f16"
                && let Some(traced) =
                    (trace.buffers.iter_mut()).find(|traced: &&mut Buffer| traced.address == start)
            {
                traced.number_type = Some(Type::Float(16));
            }
        }
    }

    /// Up to `most` elements of each buffer, and then of each symbol.
    pub fn read_back(&self, most: usize) -> Result<(Vec<Contents>, Vec<Contents>)> {
        let buffers = self
            .buffers
            .iter()
            .map(|(label, buffer): &(Label, DeviceBuffer<u8>)| {
                let start: u64 = buffer.as_device_ptr().as_raw();
                let unwritten: Option<Vec<Range<u64>>> = (self.gpu.driver())
                    .on_emulated_device(|device: &mut Device| device.unwritten_elements(start).ok())
                    .flatten();
                label
                    .read(Region::of_buffer(buffer), most)
                    .map(|contents: Contents| Contents {
                        unwritten: unwritten.unwrap_or_default(),
                        ..contents
                    })
            });
        let symbols = (self.symbols.iter())
            .map(|(label, region): &(Label, Region)| label.read(*region, most));
        Ok((
            buffers.collect::<Result<_>>()?,
            symbols.collect::<Result<_>>()?,
        ))
    }
}

/// Nothing is written for an uninitialised array, so the checker knows it to be so.
fn fill(region: Region, array: &Array) -> Result<()> {
    for start in (0..array.len).step_by(PIECE) {
        let Some(piece) = array.bytes_of(start..array.len.min(start + PIECE)) else {
            break;
        };
        region.write(start * array.element.bytes, &piece)?;
    }
    Ok(())
}
