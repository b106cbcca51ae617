//! How large a texture can be, in texels along each axis. These are an H200's limits.

use cust_raw::CUdevice_attribute::{self, *};
use warpwise_emulator::Geometry;

/// Every allocation starts at a multiple of this.
pub const ALIGNMENT: u32 = 256;
pub const PITCH_ALIGNMENT: u32 = 32;

pub const MAX_TEXELS: u32 = 1 << 27;
/// The last is the pitch, in bytes.
pub const MAX_PITCHED: [u32; 3] = [131_072, 65_000, 2_097_120];
const PLANE: [u32; 3] = [131_072, 65_536, 1];
const VOLUME: [u32; 3] = [16_384; 3];
const DEEP_VOLUME: [u32; 3] = [8192, 8192, 32_768];
const LAYERS: [u32; 3] = [32_768, 32_768, 2048];

pub fn fits(size: [u64; 3], limit: [u32; 3]) -> bool {
    (0..3).all(|axis: usize| size[axis] <= limit[axis].into())
}

pub fn array_fits(size: [u64; 3], geometry: Geometry) -> bool {
    match geometry {
        Geometry::Volume => fits(size, VOLUME) || fits(size, DEEP_VOLUME),
        Geometry::LayeredLine | Geometry::LayeredPlane => fits(size, LAYERS),
        _ => fits(size, PLANE),
    }
}

/// `None` if the attribute is not about textures that the emulator has.
#[rustfmt::skip]
pub fn attribute(attribute: CUdevice_attribute) -> Option<u32> {
    Some(match attribute {
        CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT => ALIGNMENT,
        CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT => PITCH_ALIGNMENT,
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH => MAX_TEXELS,
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH => MAX_PITCHED[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT => MAX_PITCHED[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH => MAX_PITCHED[2],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH | CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH => PLANE[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT => PLANE[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH => VOLUME[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT => VOLUME[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH => VOLUME[2],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH => LAYERS[0],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT => LAYERS[1],
        CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS
        | CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS => LAYERS[2],
        _ => return None,
    })
}
