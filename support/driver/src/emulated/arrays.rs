//! Arrays: memory for textures, which only copies can reach. Here their rows lie one after another.

use cust_raw::CUarray_format::*;
use cust_raw::{CUDA_ARRAY3D_LAYERED, CUDA_ARRAY3D_SURFACE_LDST, CUDA_ARRAY3D_TEXTURE_GATHER};
use warpwise_emulator::{
    Finding, FindingKind, Geometry, Sampling, TexelFormat, TexelKind, Texture,
};

use super::texture_limits::array_fits;
use super::{Context, Emulator, Kind, Rows, Side, Slices};
use crate::failure::{Failure, Result};
use crate::host::Call;

#[derive(Clone, Copy)]
pub struct ArrayShape {
    /// In texels. A side that it lacks is 0.
    pub size: [u64; 3],
    pub format: u32,
    pub channels: u32,
    pub flags: u32,
}

#[derive(Clone, Copy)]
pub struct Array {
    pub shape: ArrayShape,
    /// All of it, with no sampling chosen.
    pub texture: Texture,
}

pub(super) fn texel_format(format: u32, channels: u32) -> Result<TexelFormat> {
    const KINDS: [(u32, TexelKind); 8] = [
        (CU_AD_FORMAT_UNSIGNED_INT8 as u32, TexelKind::U8),
        (CU_AD_FORMAT_UNSIGNED_INT16 as u32, TexelKind::U16),
        (CU_AD_FORMAT_UNSIGNED_INT32 as u32, TexelKind::U32),
        (CU_AD_FORMAT_SIGNED_INT8 as u32, TexelKind::I8),
        (CU_AD_FORMAT_SIGNED_INT16 as u32, TexelKind::I16),
        (CU_AD_FORMAT_SIGNED_INT32 as u32, TexelKind::I32),
        (CU_AD_FORMAT_HALF as u32, TexelKind::F16),
        (CU_AD_FORMAT_FLOAT as u32, TexelKind::F32),
    ];
    match KINDS
        .iter()
        .find(|(number, _): &&(u32, TexelKind)| *number == format)
    {
        _ if !matches!(channels, 1 | 2 | 4) => {
            Err(Failure::invalid_value("a texel has 1, 2 or 4 channels"))
        }
        Some(&(_, kind)) => Ok(TexelFormat { kind, channels }),
        None => Err(Failure::not_emulated("texels of this format")),
    }
}

impl ArrayShape {
    fn geometry(&self) -> Result<Geometry> {
        if self.flags
            & !(CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_TEXTURE_GATHER)
            != 0
        {
            return Err(Failure::not_emulated("cube maps and sparse arrays"));
        }
        let [width, height, depth]: [u64; 3] = self.size;
        let geometry: Option<Geometry> =
            match (width, height, depth, self.flags & CUDA_ARRAY3D_LAYERED != 0) {
                (1.., 0, 0, false) => Some(Geometry::Line),
                (1.., 1.., 0, false) => Some(Geometry::Plane),
                (1.., 1.., 1.., false) => Some(Geometry::Volume),
                (1.., 0, 1.., true) => Some(Geometry::LayeredLine),
                (1.., 1.., 1.., true) => Some(Geometry::LayeredPlane),
                _ => None,
            };
        (geometry.filter(|&one: &Geometry| array_fits(self.size, one)))
            .ok_or_else(|| Failure::invalid_value(format!("no array has the size {:?}", self.size)))
    }
}

impl Emulator {
    pub fn create_array(&mut self, shape: ArrayShape) -> Result<u64> {
        let (call, format): (Call, TexelFormat) = (
            self.call.clone(),
            texel_format(shape.format, shape.channels)?,
        );
        let mut texture: Texture = Texture {
            address: 0,
            format,
            geometry: shape.geometry()?,
            size: shape.size.map(|side: u64| side.max(1) as u32),
            pitch: shape.size[0] * u64::from(format.bytes()),
            sampling: Sampling::default(),
        };
        let context: &mut Context = self.context()?;
        texture.address = context.device.allocate(texture.bytes())?;
        context.note_allocation(
            texture.address..texture.address + texture.bytes(),
            Kind::Device,
            call,
        );
        Ok(context.arrays.insert(Array { shape, texture }))
    }

    /// The handle stays, so that a later use is known for one of freed memory.
    pub fn destroy_array(&mut self, array: u64) -> Result {
        let address: u64 = self.context()?.arrays.get(array)?.texture.address;
        self.free(address, &[Kind::Device])
    }
}

impl Array {
    /// The part of this `size` at this `corner`, as one end of a copy. Widths are in bytes.
    pub fn part(&self, corner: [usize; 3], size: [usize; 3]) -> Result<Slices> {
        let Texture {
            address,
            pitch,
            size: [_, rows, depth],
            ..
        }: Texture = self.texture;
        let whole: [usize; 3] = [pitch as usize, rows as usize, depth as usize];
        if (0..3).any(|axis: usize| corner[axis].saturating_add(size[axis]) > whole[axis]) {
            return Err(Failure::mistake(Finding::new(
                FindingKind::OutOfBounds,
                format!("a copy of {size:?} from {corner:?} on runs past an array of {whole:?}"),
                "those are bytes, rows and slices: check the unit of each",
            )));
        }
        let rows: Rows = Rows {
            first: address,
            pitch: whole[0],
            side: Side::Device,
        };
        Ok(Slices {
            rows,
            height: whole[1],
        }
        .starting_at(corner))
    }

    /// The address of a byte of its first slice, for a copy that runs on from row to row.
    pub fn address_of(&self, column: usize, row: usize) -> Result<u64> {
        Ok(self.part([column, row, 0], [0, 1, 1])?.rows.first)
    }
}
