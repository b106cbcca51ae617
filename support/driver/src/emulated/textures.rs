//! Texture objects.

use cust_raw::CUresourcetype::{
    CU_RESOURCE_TYPE_ARRAY, CU_RESOURCE_TYPE_LINEAR, CU_RESOURCE_TYPE_PITCH2D,
};
use cust_raw::{CU_TRSF_NORMALIZED_COORDINATES, CU_TRSF_READ_AS_INTEGER, CU_TRSF_SRGB};
use warpwise_emulator::AddressMode::{Border, Clamp, Mirror, Wrap};
use warpwise_emulator::{AddressMode, Geometry, Sampling, TexelFormat, Texture};

use super::Context;
use super::arrays::texel_format;
use super::texture_limits::{ALIGNMENT, MAX_PITCHED, MAX_TEXELS, PITCH_ALIGNMENT, fits};
use crate::failure::{Failure, Result};

/// The start of a `CUDA_RESOURCE_DESC`: the kind, an address or an array, the format with the number
/// of channels above it, and either a size in bytes or a width, a height and a pitch.
pub type Resource = [u64; 6];
/// The start of a `CUDA_TEXTURE_DESC`.
pub type Sampler = [u32; 14];

impl Context {
    pub fn create_texture(
        &mut self,
        resource: Resource,
        sampler: Sampler,
        has_view: bool,
    ) -> Result<u64> {
        if has_view {
            return Err(Failure::not_emulated("a texture with a view"));
        }
        let mut texture: Texture = self.texture_over(resource)?;
        texture.sampling = sampling_of(sampler)?;
        if texture.geometry != Geometry::Linear
            && texture.sampling.is_filtered
            && !texture.gives_floats()
        {
            return Err(Failure::not_emulated(
                "filtering texels that are read as integers",
            ));
        }
        let handle: u64 = self.device.create_texture(texture)?;
        self.resources.insert(handle, resource);
        Ok(handle)
    }

    pub fn destroy_texture(&mut self, handle: u64) -> Result {
        self.resources.remove(&handle);
        if handle != 0 {
            self.device.destroy_texture(handle)?;
        }
        Ok(())
    }

    pub fn resource_of(&self, handle: u64) -> Result<Resource> {
        (self.resources.get(&handle).copied()).ok_or_else(|| Failure::invalid_handle("texture"))
    }

    fn texture_over(
        &mut self,
        [kind, memory, format, width, height, pitch]: Resource,
    ) -> Result<Texture> {
        const ARRAY: u32 = CU_RESOURCE_TYPE_ARRAY as u32;
        const LINEAR: u32 = CU_RESOURCE_TYPE_LINEAR as u32;
        const PITCHED: u32 = CU_RESOURCE_TYPE_PITCH2D as u32;
        match kind as u32 {
            ARRAY => return Ok(self.arrays.get(memory)?.texture),
            LINEAR | PITCHED => {}
            _ => return Err(Failure::not_emulated("textures with mipmaps")),
        }
        let format: TexelFormat = texel_format(format as u32, (format >> 32) as u32)?;
        let (address, texel): (u64, u64) = (self.for_kernels(memory)?, format.bytes().into());
        let problem: String = if !address.is_multiple_of(ALIGNMENT.into()) {
            format!("a texture's address must divide by {ALIGNMENT}")
        } else if kind as u32 == LINEAR && width / texel > MAX_TEXELS.into() {
            format!("a linear texture holds at most {MAX_TEXELS} texels")
        } else if kind as u32 == LINEAR {
            return Ok(Texture::linear(address, width, format));
        } else if width.min(height) == 0 || !fits([width, height, pitch], MAX_PITCHED) {
            format!("no texture has {width} by {height} texels at a pitch of {pitch}")
        } else if pitch < width * texel || !pitch.is_multiple_of(PITCH_ALIGNMENT.into()) {
            format!("a texture's pitch must hold a row, and divide by {PITCH_ALIGNMENT}")
        } else {
            return Ok(Texture {
                geometry: Geometry::Plane,
                size: [width as u32, height as u32, 1],
                pitch,
                ..Texture::linear(address, 0, format)
            });
        };
        Err(Failure::invalid_value(problem))
    }
}

fn sampling_of([x, y, z, filter, flags, .., red, green, blue, alpha]: Sampler) -> Result<Sampling> {
    const MODES: [AddressMode; 4] = [Wrap, Clamp, Mirror, Border];
    if flags & CU_TRSF_SRGB != 0 {
        return Err(Failure::not_emulated("sRGB textures"));
    } else if x.max(y).max(z) as usize >= MODES.len() || filter > 1 {
        return Err(Failure::invalid_value(
            "there is no such address mode or filter",
        ));
    }
    Ok(Sampling {
        modes: [x, y, z].map(|mode: u32| MODES[mode as usize]),
        is_filtered: filter == 1,
        normalises_coordinates: flags & CU_TRSF_NORMALIZED_COORDINATES != 0,
        normalises_values: flags & CU_TRSF_READ_AS_INTEGER == 0,
        border: [red, green, blue, alpha],
    })
}
