//! The functions. Their arguments are as x86-64 passes them: a `dim3` takes two words, and a larger
//! structure follows the six that go in registers.

mod channels;
mod copies;
mod devices;
mod kernels;
mod memory;
mod textures;

use crate::error::Result;
use crate::state::Runtime;

pub type Body = fn(&mut Runtime, &[u64]) -> Result;

/// Functions that take the same arguments as one of the driver's, and do the same.
pub const ALIASES: [(&str, &str); 47] = [
    ("cudaDeviceGetAttribute", "cuDeviceGetAttribute"),
    ("cudaDeviceGetCacheConfig", "cuCtxGetCacheConfig"),
    ("cudaDeviceGetLimit", "cuCtxGetLimit"),
    (
        "cudaDeviceGetStreamPriorityRange",
        "cuCtxGetStreamPriorityRange",
    ),
    ("cudaDeviceSetCacheConfig", "cuCtxSetCacheConfig"),
    ("cudaDeviceSetLimit", "cuCtxSetLimit"),
    ("cudaDeviceSetSharedMemConfig", "cuCtxSetSharedMemConfig"),
    ("cudaDeviceSynchronize", "cuCtxSynchronize"),
    ("cudaThreadSynchronize", "cuCtxSynchronize"),
    ("cudaDriverGetVersion", "cuDriverGetVersion"),
    ("cudaGetDevice", "cuCtxGetDevice"),
    ("cudaGetDeviceCount", "cuDeviceGetCount"),
    ("cudaGetDeviceFlags", "cuCtxGetFlags"),
    ("cudaSetDeviceFlags", "cuCtxSetFlags"),
    ("cudaDestroyTextureObject", "cuTexObjectDestroy"),
    ("cudaFree", "cuMemFree_v2"),
    ("cudaFreeAsync", "cuMemFreeAsync"),
    ("cudaFreeHost", "cuMemFreeHost"),
    ("cudaHostGetDevicePointer", "cuMemHostGetDevicePointer_v2"),
    ("cudaHostGetFlags", "cuMemHostGetFlags"),
    ("cudaHostRegister", "cuMemHostRegister_v2"),
    ("cudaHostUnregister", "cuMemHostUnregister"),
    ("cudaMemAdvise", "cuMemAdvise_v2"),
    ("cudaMemGetInfo", "cuMemGetInfo_v2"),
    ("cudaMemPrefetchAsync", "cuMemPrefetchAsync_v2"),
    ("cudaStreamAttachMemAsync", "cuStreamAttachMemAsync"),
    ("cudaMemset", "cuMemsetD8_v2"),
    ("cudaMemset2D", "cuMemsetD2D8_v2"),
    ("cudaMemset2DAsync", "cuMemsetD2D8Async"),
    ("cudaMemsetAsync", "cuMemsetD8Async"),
    ("cudaEventCreateWithFlags", "cuEventCreate"),
    ("cudaEventDestroy", "cuEventDestroy_v2"),
    ("cudaEventElapsedTime", "cuEventElapsedTime"),
    ("cudaEventQuery", "cuEventQuery"),
    ("cudaEventRecord", "cuEventRecord"),
    ("cudaEventSynchronize", "cuEventSynchronize"),
    ("cudaLaunchHostFunc", "cuLaunchHostFunc"),
    ("cudaStreamAddCallback", "cuStreamAddCallback"),
    ("cudaStreamCreateWithFlags", "cuStreamCreate"),
    ("cudaStreamCreateWithPriority", "cuStreamCreateWithPriority"),
    ("cudaStreamDestroy", "cuStreamDestroy_v2"),
    ("cudaStreamGetFlags", "cuStreamGetFlags"),
    ("cudaStreamGetPriority", "cuStreamGetPriority"),
    ("cudaStreamIsCapturing", "cuStreamIsCapturing"),
    ("cudaStreamQuery", "cuStreamQuery"),
    ("cudaStreamSynchronize", "cuStreamSynchronize"),
    ("cudaStreamWaitEvent", "cuStreamWaitEvent"),
];

pub fn functions() -> impl Iterator<Item = (&'static str, Body)> {
    let all: [&[(&str, Body)]; 5] = [
        copies::FUNCTIONS,
        devices::FUNCTIONS,
        kernels::FUNCTIONS,
        memory::FUNCTIONS,
        textures::FUNCTIONS,
    ];
    all.into_iter().flatten().copied()
}
