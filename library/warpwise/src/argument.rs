//! What a launcher passes. Unlike bare bytes, these know how long their buffers really are.

#![allow(missing_docs, reason = "it is not public")]

use std::ops::Range;

use bytemuck::{NoUninit, Pod};
use cust::memory::{DeviceBox, DeviceCopy, DeviceSlice};
use warpwise_words::{counted, grouped};

use crate::contract::{Contract, Given, Parameter};
use crate::texture::Texture;

#[derive(Debug)]
pub struct Argument<'a> {
    /// Of a value, or of a texture's handle.
    bytes: &'a [u8],
    pub(crate) memory: Given,
}

impl<'a> Argument<'a> {
    pub fn value<T: NoUninit>(value: &'a T) -> Self {
        Self {
            bytes: bytemuck::bytes_of(value),
            memory: Given::default(),
        }
    }

    pub fn one<T: Pod + DeviceCopy>(value: &DeviceBox<T>) -> Self {
        Self::at(value.as_device_ptr().as_raw(), 1, [0; 2])
    }

    pub fn slice<T: Pod + DeviceCopy>(slice: &DeviceSlice<T>) -> Self {
        Self::rows(slice, 0, 0)
    }

    pub fn rows<T: Pod + DeviceCopy>(slice: &DeviceSlice<T>, width: u32, height: u32) -> Self {
        Self::at(slice.as_device_ptr().as_raw(), slice.len(), [width, height])
    }

    pub fn texture(texture: &'a Texture) -> Self {
        Self {
            bytes: bytemuck::bytes_of(&texture.object.handle),
            ..Self::slice(&texture.floats)
        }
    }

    fn at(address: u64, len: usize, size: [u32; 2]) -> Self {
        let len: u64 = len as u64;
        Self {
            bytes: &[],
            memory: Given { address, len, size },
        }
    }

    /// The device's addresses that it covers. Of a value, none.
    pub(crate) fn extent(&self, parameter: &Parameter) -> Range<u64> {
        let Given { address, len, .. } = self.memory;
        address..address.saturating_add(len.saturating_mul(parameter.element_bytes as u64))
    }

    /// Adds the bytes of each parameter that it has in the PTX.
    pub(crate) fn flatten(
        &self,
        parameter: &Parameter,
        into: &mut Vec<Vec<u8>>,
    ) -> Result<(), String> {
        let Given { address, len, size } = self.memory;
        if !parameter.is_buffer() {
            into.extend(parameter.is_passed().then(|| self.bytes.to_vec()));
            return Ok(());
        }
        if let Some(wanted) = parameter.fixed_len.filter(|&wanted: &u64| wanted != len) {
            let (name, len): (&str, String) = (&parameter.name, counted(len, "element"));
            return Err(format!(
                "`{name}` has {len}, but must have {}",
                grouped(wanted)
            ));
        }
        into.push(address.to_le_bytes().into());
        into.extend(parameter.has_len().then(|| len.to_le_bytes().into()));
        if parameter.role.has_rows() {
            into.extend(size.map(|side: u32| side.to_le_bytes().into()));
        }
        Ok(())
    }
}

/// An empty buffer has the address 0, which no reference may have. `flat` is as `flatten` leaves it.
pub(crate) fn replace_nulls(contract: &Contract, flat: &mut [Vec<u8>]) {
    let mut place: usize = 0;
    for parameter in contract
        .parameters
        .iter()
        .filter(|one: &&Parameter| one.is_passed())
    {
        if let Some(address) = flat.get_mut(place)
            && parameter.is_buffer()
            && *address == [0; 8]
        {
            *address = parameter.alignment.to_le_bytes().into();
        }
        place += 1 + usize::from(parameter.has_len()) + 2 * usize::from(parameter.role.has_rows());
    }
}
