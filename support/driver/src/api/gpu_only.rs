//! The rest of what `cust` links to. These reach a real driver, and the emulator refuses them by
//! name. They must all exist, because some linkers resolve even the calls that they then discard.

use std::ffi::{c_int, c_uint};

use cust_raw::*;

use super::Pointer;

macro_rules! gpu_only {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {
        entry_points! { _emulator; $(
            fn $name($($argument: $type),*) {
                Err(crate::failure::Failure::not_emulated(stringify!($name)))
            }
        )* }
    };
}

gpu_only! {
    cuCtxGetSharedMemConfig(a: Pointer);
    cuDestroyExternalMemory(a: CUexternalMemory);
    cuExternalMemoryGetMappedBuffer(a: Pointer, b: CUexternalMemory, c: Pointer);
    cuGraphAddKernelNode(a: Pointer, b: CUgraph, c: Pointer, d: usize, e: Pointer);
    cuGraphCreate(a: Pointer, b: c_uint);
    cuGraphDebugDotPrint(a: CUgraph, b: Pointer, c: c_uint);
    cuGraphDestroy(a: CUgraph);
    cuGraphGetEdges(a: CUgraph, b: Pointer, c: Pointer, d: Pointer);
    cuGraphGetNodes(a: CUgraph, b: Pointer, c: Pointer);
    cuGraphKernelNodeGetParams(a: CUgraphNode, b: Pointer);
    cuGraphNodeGetType(a: CUgraphNode, b: Pointer);
    cuImportExternalMemory(a: Pointer, b: Pointer);
    cuLinkAddData_v2(a: CUlinkState, b: c_uint, c: Pointer, d: usize, e: Pointer, f: c_uint, g: Pointer, h: Pointer);
    cuLinkComplete(a: CUlinkState, b: Pointer, c: Pointer);
    cuLinkCreate_v2(a: c_uint, b: Pointer, c: Pointer, d: Pointer);
    cuLinkDestroy(a: CUlinkState);
    cuOccupancyAvailableDynamicSMemPerBlock(a: Pointer, b: CUfunction, c: c_int, d: c_int);
    cuSurfObjectCreate(a: Pointer, b: Pointer);
    cuSurfObjectDestroy(a: CUsurfObject);
    cuSurfObjectGetResourceDesc(a: Pointer, b: CUsurfObject);
}
