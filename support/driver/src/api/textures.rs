//! Arrays and texture objects.

use cust_raw::{CUarray, CUtexObject};

use super::Pointer;
use crate::arguments::To;
use crate::emulated::{ArrayShape, Resource, Sampler};

entry_points! { emulator;
    fn cuArrayCreate_v2(array: To<u64>, description: To<[u64; 3]>) {
        let [width, height, format]: [u64; 3] = description.get()?;
        array.put(emulator.create_array(shape([width, height, 0, format, 0]))?)
    }
    fn cuArray3DCreate_v2(array: To<u64>, description: To<[u64; 5]>) {
        array.put(emulator.create_array(shape(description.get()?))?)
    }
    fn cuArray3DGetDescriptor_v2(description: To<[u64; 5]>, array: CUarray) {
        let ArrayShape { size: [x, y, z], format, channels, flags } = emulator.context()?.arrays.get(array)?.shape;
        description.put([x, y, z, u64::from(channels) << 32 | u64::from(format), flags.into()])
    }
    fn cuArrayDestroy(array: CUarray) { emulator.destroy_array(array) }

    fn cuTexObjectCreate(texture: To<CUtexObject>, resource: To<Resource>, sampler: To<Sampler>, view: Pointer) {
        texture.put(emulator.context()?.create_texture(resource.get()?, sampler.get()?, view != 0)?)
    }
    fn cuTexObjectGetResourceDesc(description: To<[u64; 18]>, texture: CUtexObject) {
        let mut whole: [u64; 18] = [0; 18];
        whole[..6].copy_from_slice(&emulator.context()?.resource_of(texture)?);
        description.put(whole)
    }
    #[after wait_before_freeing]
    fn cuTexObjectDestroy(texture: CUtexObject) { emulator.settled_context()?.destroy_texture(texture) }
}

/// From a `CUDA_ARRAY3D_DESCRIPTOR`.
fn shape([width, height, depth, format, flags]: [u64; 5]) -> ArrayShape {
    ArrayShape {
        size: [width, height, depth],
        format: format as u32,
        channels: (format >> 32) as u32,
        flags: flags as u32,
    }
}
