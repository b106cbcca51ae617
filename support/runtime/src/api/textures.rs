//! Arrays and texture objects.

use warpwise_driver::internal::{ArrayShape, Resource, Sampler, To};

use crate::error::Result;
use crate::state::Runtime;

/// A `cudaChannelFormatDesc`: the bits of each channel, and whether they are signed, unsigned or floats.
type Channels = [u32; 5];

warpwise_driver::functions! { runtime: Runtime => Result;
    // Its result is too large for registers, so the caller passes a place for it.
    fn cudaCreateChannelDesc(into: To<Channels>, x: u32, y: u32, z: u32, w: u32, kind: u32) {
        into.put([x, y, z, w, kind])?;
        runtime.give(into.address)
    }
    fn cudaMallocArray(array: To<u64>, texel: To<Channels>, width: u64, height: u64, flags: u32) {
        Ok(array.put(runtime.emulator.create_array(shape(texel.get()?, [width, height, 0], flags))?)?)
    }
    fn cudaMalloc3DArray(
        array: To<u64>, texel: To<Channels>, flags: u32, _3: u64, _4: u64, _5: u64, width: u64, height: u64, depth: u64
    ) {
        Ok(array.put(runtime.emulator.create_array(shape(texel.get()?, [width, height, depth], flags))?)?)
    }
    fn cudaFreeArray(array: u64) { Ok(if array == 0 { Ok(()) } else { runtime.emulator.destroy_array(array) }?) }

    fn cudaCreateTextureObject(texture: To<u64>, resource: To<[u64; 8]>, sampler: To<[u32; 11]>, view: u64) {
        let (resource, sampler): (Resource, Sampler) = (resource_of(resource.get()?), sampler_of(sampler.get()?));
        Ok(texture.put(runtime.context()?.create_texture(resource, sampler, view != 0)?)?)
    }
}

fn shape([x, y, z, w, kind]: Channels, size: [u64; 3], flags: u32) -> ArrayShape {
    // The numbers of the driver's formats.
    let format: u32 = match (kind, x) {
        (0, 8 | 16 | 32) => x.ilog2() + 5,
        (1, 8 | 16 | 32) => x.ilog2() - 2,
        (2, 16 | 32) => x,
        _ => 0,
    };
    let channels: u32 = [x, y, z, w]
        .map(|bits: u32| u32::from(bits != 0))
        .iter()
        .sum();
    ArrayShape {
        size,
        format,
        channels,
        flags,
    }
}

/// From a `cudaResourceDesc`.
fn resource_of([kind, memory, xy, zw, numbers, width, height, pitch]: [u64; 8]) -> Resource {
    let texel: Channels = [xy, xy >> 32, zw, zw >> 32, numbers].map(|word: u64| word as u32);
    let ArrayShape {
        format, channels, ..
    }: ArrayShape = shape(texel, [0; 3], 0);
    [
        kind,
        memory,
        u64::from(channels) << 32 | u64::from(format),
        width,
        height,
        pitch,
    ]
}

/// From a `cudaTextureDesc`, three of whose fields are the driver's flags.
fn sampler_of([x, y, z, filter, read_mode, srgb, r, g, b, a, normalised]: [u32; 11]) -> Sampler {
    let flags: u32 =
        u32::from(read_mode == 0) | u32::from(normalised != 0) << 1 | u32::from(srgb != 0) << 4;
    [x, y, z, filter, flags, 0, 0, 0, 0, 0, r, g, b, a]
}
