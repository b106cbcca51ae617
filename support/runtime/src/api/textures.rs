//! Arrays and texture objects.

use warpwise_driver::internal::{ArrayShape, Resource, Sampler, To};

use super::channels::{Channels, channels_of, format_of, require_readable};
use crate::error::Result;
use crate::state::Runtime;

warpwise_driver::functions! { runtime: Runtime => Result;
    // Its result is too large for registers, so the caller passes a place for it.
    fn cudaCreateChannelDesc(into: To<Channels>, x: u32, y: u32, z: u32, w: u32, kind: u32) {
        into.put([x, y, z, w, kind])?;
        runtime.give(into.address)
    }
    fn cudaMallocArray(array: To<u64>, texel: To<Channels>, width: u64, height: u64, flags: u32) {
        Ok(array.put(runtime.emulator.create_array(shape(texel.get()?, [width, height, 0], flags)?)?)?)
    }
    fn cudaMalloc3DArray(
        array: To<u64>, texel: To<Channels>, flags: u32, _3: u64, _4: u64, _5: u64, width: u64, height: u64, depth: u64
    ) {
        Ok(array.put(runtime.emulator.create_array(shape(texel.get()?, [width, height, depth], flags)?)?)?)
    }
    fn cudaFreeArray(array: u64) { Ok(if array == 0 { Ok(()) } else { runtime.emulator.destroy_array(array) }?) }
    fn cudaArrayGetInfo(texel: To<Channels>, size: To<[u64; 3]>, flags: To<u32>, array: u64) {
        let shape: ArrayShape = runtime.context()?.arrays.get(array)?.shape;
        texel.offer(channels_of(shape.format, shape.channels))?;
        size.offer(shape.size)?;
        Ok(flags.offer(shape.flags)?)
    }
    fn cudaGetChannelDesc(texel: To<Channels>, array: u64) { Ok(texel.put(texel_of(runtime, array)?)?) }

    fn cudaCreateTextureObject(texture: To<u64>, resource: To<[u64; 8]>, sampler: To<[u32; 11]>, view: u64) {
        let (resource, texel): (Resource, Channels) = resource_of(runtime, resource.get()?)?;
        let sampler @ [_, _, _, filter, read_mode, ..]: [u32; 11] = sampler.get()?;
        require_readable(texel, filter == 1, read_mode == 1)?;
        Ok(texture.put(runtime.context()?.create_texture(resource, sampler_of(sampler), view != 0)?)?)
    }
}

fn shape(texel: Channels, size: [u64; 3], flags: u32) -> Result<ArrayShape> {
    let (format, channels): (u32, u32) = format_of(texel)?;
    Ok(ArrayShape {
        size,
        format,
        channels,
        flags,
    })
}

fn texel_of(runtime: &mut Runtime, array: u64) -> Result<Channels> {
    let shape: ArrayShape = runtime.context()?.arrays.get(array)?.shape;
    Ok(channels_of(shape.format, shape.channels))
}

/// From a `cudaResourceDesc`.
fn resource_of(runtime: &mut Runtime, words: [u64; 8]) -> Result<(Resource, Channels)> {
    const ARRAY: u32 = 0;
    const MIPMAPS: u32 = 1;
    let [kind, memory, xy, zw, numbers, width, height, pitch]: [u64; 8] = words;
    let texel: Channels = match kind as u32 {
        ARRAY | MIPMAPS => texel_of(runtime, memory)?,
        _ => [xy, xy >> 32, zw, zw >> 32, numbers].map(|word: u64| word as u32),
    };
    let (format, channels): (u32, u32) = format_of(texel)?;
    let format: u64 = u64::from(channels) << 32 | u64::from(format);
    Ok(([kind, memory, format, width, height, pitch], texel))
}

/// From a `cudaTextureDesc`, three of whose fields are the driver's flags.
fn sampler_of([x, y, z, filter, read_mode, srgb, r, g, b, a, normalised]: [u32; 11]) -> Sampler {
    let flags: u32 =
        u32::from(read_mode == 0) | u32::from(normalised != 0) << 1 | u32::from(srgb != 0) << 4;
    [x, y, z, filter, flags, 0, 0, 0, 0, 0, r, g, b, a]
}
