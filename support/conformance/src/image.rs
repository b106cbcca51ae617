//! Textures full of random texels, made through the same calls on either device.

use std::{mem, ptr};

use cust::memory::DeviceBuffer;
use cust::sys::CUarray_format::{self, *};
use cust::sys::{
    self, CUDA_ARRAY3D_DESCRIPTOR, CUDA_MEMCPY3D, CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC,
    CUaddress_mode, CUarray, CUfilter_mode, CUmemorytype, CUresourcetype,
};
use warpwise::Error;
use warpwise::internal::{TextureObject, status};

use crate::random::Random;

/// No format holds the first two. The last lies between two steps of each normalised one.
const BORDER: [f32; 4] = [-0.7, 70_000.3, 0.3, 0.5];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Linear,
    Pitched,
    Array,
    Layers,
}

#[derive(Clone, Copy)]
pub struct Image {
    pub storage: Storage,
    /// With 0 for an axis that it lacks.
    pub extent: [usize; 3],
    pub modes: [CUaddress_mode; 3],
    pub filter: CUfilter_mode,
    /// Those of `CUDA_TEXTURE_DESC`.
    pub flags: u32,
    /// Whether floats include zeros, subnormal numbers, infinities and NaNs.
    pub has_edges: bool,
}

/// An object, and then what it reads: fields drop in order.
pub struct Texture {
    pub object: TextureObject,
    _memory: Option<(DeviceBuffer<u8>, Array)>,
}

/// Null if there is none.
struct Array(CUarray);

impl Drop for Array {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the driver gave this handle, and nothing else destroys it.
            unsafe { sys::cuArrayDestroy(self.0) };
        }
    }
}

impl From<TextureObject> for Texture {
    fn from(object: TextureObject) -> Self {
        Self {
            object,
            _memory: None,
        }
    }
}

impl Image {
    /// For a case's fingerprint.
    pub fn words(self) -> Vec<u32> {
        let rest: [u32; 4] = [
            self.storage as u32,
            self.filter as u32,
            self.flags,
            self.has_edges.into(),
        ];
        let extent: [u32; 3] = self.extent.map(|length: usize| length as u32);
        let modes: [u32; 3] = self.modes.map(|mode: CUaddress_mode| mode as u32);
        [&rest[..], &extent, &modes, &BORDER.map(f32::to_bits)].concat()
    }

    pub fn create(self, format: CUarray_format, channels: u32) -> Result<Texture, Error> {
        let [width, height, depth]: [usize; 3] = self.extent.map(|length: usize| length.max(1));
        let row_bytes: usize = width * channels as usize * bytes_of(format);
        let pitch: usize = row_bytes.next_multiple_of(32);
        let buffer: DeviceBuffer<u8> =
            DeviceBuffer::from_slice(&self.texels(format, pitch * height * depth))?;
        let (address, mut array): (u64, Array) =
            (buffer.as_device_ptr().as_raw(), Array(ptr::null_mut()));

        // SAFETY: every field, enums too, has a value of zero, which is the driver's default.
        let (mut resource, mut sampling): (CUDA_RESOURCE_DESC, CUDA_TEXTURE_DESC) =
            unsafe { mem::zeroed() };
        (sampling.addressMode, sampling.filterMode) = (self.modes, self.filter);
        (sampling.flags, sampling.borderColor) = (self.flags, BORDER);
        match self.storage {
            Storage::Linear => {
                resource.resType = CUresourcetype::CU_RESOURCE_TYPE_LINEAR;
                (resource.res.linear.devPtr, resource.res.linear.sizeInBytes) =
                    (address, row_bytes);
                (resource.res.linear.format, resource.res.linear.numChannels) = (format, channels);
            }
            Storage::Pitched => {
                resource.resType = CUresourcetype::CU_RESOURCE_TYPE_PITCH2D;
                (
                    resource.res.pitch2D.devPtr,
                    resource.res.pitch2D.pitchInBytes,
                ) = (address, pitch);
                (
                    resource.res.pitch2D.format,
                    resource.res.pitch2D.numChannels,
                ) = (format, channels);
                (resource.res.pitch2D.width, resource.res.pitch2D.height) = (width, height);
            }
            Storage::Array | Storage::Layers => {
                let shape: CUDA_ARRAY3D_DESCRIPTOR = CUDA_ARRAY3D_DESCRIPTOR {
                    Width: self.extent[0],
                    Height: self.extent[1],
                    Depth: self.extent[2],
                    Format: format,
                    NumChannels: channels,
                    Flags: sys::CUDA_ARRAY3D_LAYERED * u32::from(self.storage == Storage::Layers),
                };
                // SAFETY: both point at whole values.
                status(unsafe { sys::cuArray3DCreate_v2(&mut array.0, &shape) })?;
                fill(&array, &buffer, pitch, [row_bytes, height, depth])?;
                resource.res.array.hArray = array.0;
            }
        }
        let mut handle: u64 = 0;
        // SAFETY: the descriptors are whole, and the view may be null.
        status(unsafe { sys::cuTexObjectCreate(&mut handle, &resource, &sampling, ptr::null()) })?;
        Ok(Texture {
            object: TextureObject { handle },
            _memory: Some((buffer, array)),
        })
    }

    fn texels(self, format: CUarray_format, bytes: usize) -> Vec<u8> {
        let (mut random, width): (Random, usize) = (Random::default(), bytes_of(format));
        let texel = |_: usize| {
            let bits: u64 = random.bits();
            let (fraction_bits, bias): (u32, u64) = match format {
                CU_AD_FORMAT_FLOAT => (23, 127),
                CU_AD_FORMAT_HALF => (10, 15),
                _ => return bits,
            };
            let (greatest, fraction): (u64, u64) = (2 * bias + 1, (1 << fraction_bits) - 1);
            let (exponent, kept): (u64, u64) = match self.has_edges {
                true => (
                    random.pick(&[0, 0, 0, 0, 1, 1, 2, bias, greatest - 1, greatest]),
                    random.pick(&[0, fraction]),
                ),
                false => (bias - 6 + random.bits() % 13, fraction),
            };
            (bits >> 63 << (8 * width - 1)) | (exponent << fraction_bits) | (bits & kept)
        };
        let all = (0..bytes / width).map(texel);
        all.flat_map(|bits: u64| bits.to_le_bytes().into_iter().take(width))
            .collect()
    }
}

fn bytes_of(format: CUarray_format) -> usize {
    match format {
        CU_AD_FORMAT_UNSIGNED_INT8 | CU_AD_FORMAT_SIGNED_INT8 => 1,
        CU_AD_FORMAT_UNSIGNED_INT16 | CU_AD_FORMAT_SIGNED_INT16 | CU_AD_FORMAT_HALF => 2,
        _ => 4,
    }
}

fn fill(
    array: &Array,
    from: &DeviceBuffer<u8>,
    pitch: usize,
    [row_bytes, rows, slices]: [usize; 3],
) -> Result<(), Error> {
    let copy: CUDA_MEMCPY3D = CUDA_MEMCPY3D {
        srcXInBytes: 0,
        srcY: 0,
        srcZ: 0,
        srcLOD: 0,
        srcMemoryType: CUmemorytype::CU_MEMORYTYPE_DEVICE,
        srcHost: ptr::null(),
        srcDevice: from.as_device_ptr().as_raw(),
        srcArray: ptr::null_mut(),
        reserved0: ptr::null_mut(),
        srcPitch: pitch,
        srcHeight: rows,
        dstXInBytes: 0,
        dstY: 0,
        dstZ: 0,
        dstLOD: 0,
        dstMemoryType: CUmemorytype::CU_MEMORYTYPE_ARRAY,
        dstHost: ptr::null_mut(),
        dstDevice: 0,
        dstArray: array.0,
        reserved1: ptr::null_mut(),
        dstPitch: 0,
        dstHeight: 0,
        WidthInBytes: row_bytes,
        Height: rows,
        Depth: slices,
    };
    // SAFETY: it names no memory of the host.
    Ok(status(unsafe { sys::cuMemcpy3D_v2(&copy) })?)
}
